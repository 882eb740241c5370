#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/program/observer.hpp"
#include "oracle/program/trace.hpp"

namespace stridecheck {

/// What a subject supports, by name. A list that is not given stands for everything.
struct Declaration {
  using Names = std::set<std::string, std::less<>>;

  /// Python's names, such as "view".
  std::optional<Names> ops;
  /// The overloads of those ops that it lacks, such as "view.dtype".
  Names except;
  std::optional<Names> dtypes;
  std::optional<Names> facets;

  bool has(const Op& op) const {
    return (!ops || ops->contains(op.name)) && !except.contains(op.overload);
  }
  bool has(DType dtype) const { return !dtypes || dtypes->contains(name_of(dtype)); }
  bool has_facet(std::string_view facet) const { return !facets || facets->contains(facet); }
  /// Whether it has the step's op, and every dtype that the step names or gives on the oracle.
  bool covers(const Step& step, const Record& record) const;
};

/// The error type with which a subject's Backend declines a call that it has no way to make.
inline constexpr std::string_view kUnsupported = "Unsupported";

/// What stands for a step that is outside what the subject supports.
inline Observation unsupported_step() {
  return {.outcome = Outcome::raised(std::string(kUnsupported), "")};
}

/// The library under test.
class Subject {
 public:
  virtual ~Subject() = default;

  virtual std::string name() const = 0;
  virtual Declaration declaration() const { return {}; }

  /// A worker's first call. No two workers that are alive have the same number.
  virtual void serve_worker(int /*worker*/) {}

  /// Runs each step that the oracle ran, and applies its patch once it has been observed. There is
  /// an Observation for each step, up to one that crashed or hung.
  virtual std::vector<Observation> replay(const Trace& trace, Progress& progress) = 0;
};

/// A subject that runs in this process.
std::unique_ptr<Subject> make_subject(std::unique_ptr<Backend> backend,
                                      Declaration declaration = {});

}  // namespace stridecheck
