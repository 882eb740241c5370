#pragma once

#include "tests/bench/job.hpp"
#include "tests/bench/stopwatch.hpp"

namespace bench {

/// NumPy's copy of `source` into a dense array: a new one, or else one that it keeps. It is timed
/// within a Python process, which serves one such peer at a time.
Repeat repeat_numpy_copy(const Input& source, bool allocates);

}  // namespace bench
