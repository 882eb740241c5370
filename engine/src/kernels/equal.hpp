#pragma once

#include "kernels/elements.hpp"

namespace strided::kernels {

/// Whether each pair of elements is equal. No size is 0, and the two are of one dtype.
bool equal(IntArrayRef sizes, const Strided& first, const Strided& second);

}  // namespace strided::kernels
