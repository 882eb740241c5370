#pragma once

#include <memory>
#include <string>
#include <vector>

#include "oracle/program/observer.hpp"
#include "oracle/program/trace.hpp"

namespace stridecheck {

/// The library under test.
class Subject {
 public:
  virtual ~Subject() = default;

  virtual std::string name() const = 0;

  /// Runs each step that the oracle ran, and applies its patch once it has been observed. There is
  /// an Observation for each step, up to one that crashed or hung.
  virtual std::vector<Observation> replay(const Trace& trace, Progress& progress) = 0;
};

/// A subject that runs in this process.
std::unique_ptr<Subject> make_subject(std::unique_ptr<Backend> backend);

}  // namespace stridecheck
