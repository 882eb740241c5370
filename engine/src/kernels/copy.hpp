#pragma once

#include "kernels/elements.hpp"

namespace strided::kernels {

/// Copies and converts. No size is 0, and `source` has no byte in common with `target`.
/// Where elements of `target` share a cell, the last in row-major order stays.
void copy(IntArrayRef sizes, const Strided& target, const Strided& source, Flips flips = {});

/// Writes the bytes of `element` to every element. No size is 0.
void fill(IntArrayRef sizes, const Strided& target, const void* element);

}  // namespace strided::kernels
