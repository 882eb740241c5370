#pragma once

#include <cstddef>

#include "strided/array_ref.hpp"
#include "strided/scalar_type.hpp"

namespace strided::kernels {

/// Elements in memory. Strides count elements; one is ignored where the size is 1.
struct Strided {
  std::byte* data;
  IntArrayRef strides;
  ScalarType dtype;
};

/// What happens to each value on its way, after it is converted.
struct Flips {
  bool conj = false;
  bool neg = false;
};

/// Copies and converts. No size is 0, and `source` has no byte in common with `target`.
/// Where elements of `target` share a cell, the last in row-major order stays.
void copy(IntArrayRef sizes, const Strided& target, const Strided& source, Flips flips = {});

/// Writes the bytes of `element` to every element. No size is 0.
void fill(IntArrayRef sizes, const Strided& target, const void* element);

}  // namespace strided::kernels
