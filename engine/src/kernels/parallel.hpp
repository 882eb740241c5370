#pragma once

#include <cstdint>

#include "kernels/function_ref.hpp"

namespace strided::kernels {

/// A thread pays for its start once it has this many bytes to read and write.
inline constexpr int64_t kBytesPerThread = int64_t{256} << 10;

/// How many threads suit `count` items that each take as long as moving `bytes_each` bytes.
int threads_for(int64_t count, int64_t bytes_each);

/// Calls `body(0)` to `body(parts - 1)`, each on a thread of its own if the build has OpenMP.
/// If some throw, the exception of the lowest part is thrown once all have ended.
void run_parts(int parts, FunctionRef<int> body);

/// Calls `body(begin, end)` on ranges that make up [0, count), one for each of `threads_for`.
void parallel_for(int64_t count, int64_t bytes_each, FunctionRef<int64_t, int64_t> body);

}  // namespace strided::kernels
