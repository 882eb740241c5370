#pragma once

#include <atomic>
#include <cstdint>

#include "oracle/program/shared_memory.hpp"
#include "oracle/program/trace.hpp"
#include "properties/findings/report.hpp"
#include "properties/generators/vocabulary.hpp"

namespace stridecheck {

/// A run's counts, in shared memory so that none is lost with a worker. Each worker has a row.
class Tally {
 public:
  Tally(int workers, const Vocabulary& vocabulary);

  void count(int worker, const Trace& trace) const;
  int64_t programs() const;
  /// Fills in the report's counts and its coverage, but for the messages.
  void add_to(Report& report) const;

 private:
  void add(int worker, size_t column) const;
  int64_t total(size_t column) const;

  const Vocabulary& vocabulary_;
  int workers_;
  size_t columns_;
  Shared<std::atomic<int64_t>> counters_;
};

}  // namespace stridecheck
