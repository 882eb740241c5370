#pragma once

#include "kernels/elements.hpp"

// Running sums along a dim, with each line summed where it lies. No size is 0.
namespace strided::kernels {

/// Whether that beats bringing the lines side by side for vectors, if the sums are contiguous.
bool suits_one_pass(IntArrayRef sizes, size_t dim, const Strided& terms);

/// As `running_sums`. Both operands have one dtype.
void sum_in_one_pass(IntArrayRef sizes, size_t dim, const Strided& terms, const Strided& sums,
                     bool widens);

}  // namespace strided::kernels
