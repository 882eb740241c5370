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

}  // namespace strided::kernels
