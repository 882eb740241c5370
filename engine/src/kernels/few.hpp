#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/elements.hpp"

// Between a few elements of any layout and a dense run of them in row-major order. They are done
// with in less time than a Plan takes to make. No size is 0.
namespace strided::kernels {

inline constexpr int64_t kFewElements = 128;
/// They take this many, for callers whose other ways are slower to start.
inline constexpr int64_t kMostFewElements = 2048;

void gather_few(IntArrayRef sizes, const Strided& source, std::byte* run);
/// Where elements share a cell, the last stays.
void scatter_few(IntArrayRef sizes, const Strided& target, const std::byte* run);

}  // namespace strided::kernels
