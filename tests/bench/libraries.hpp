#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "tests/bench/job.hpp"
#include "tests/bench/stopwatch.hpp"

namespace bench {

/// A tensor or a number that a call gave.
struct Output {
  DType dtype;
  Ints sizes;
  Ints strides;
  std::shared_ptr<void> data;
};

/// A job that one library has run once, and is ready to run again.
struct Prepared {
  std::vector<Output> outputs;
  Repeat repeat;
};

/// LibTorch raised an error for the job.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The bytes of each of a job's inputs.
using Contents = std::vector<std::vector<std::byte>>;

Prepared prepare_on_engine(const Job& job, const Contents& contents, int threads);
Prepared prepare_on_libtorch(const Job& job, const Contents& contents, int threads);

/// Whether two outputs of one dtype and shape agree, up to a relative and absolute `tolerance`.
bool hold_same_values(const Output& first, const Output& second, double tolerance);

}  // namespace bench
