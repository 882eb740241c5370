#pragma once

#include <cstdint>

#include "strided/array_ref.hpp"

namespace strided::kernels {

/// The number of elements if they are few and lie in one row-major run, and otherwise 0.
/// Such a run is done with in less time than a Plan takes to make.
inline int64_t short_run_length(IntArrayRef sizes, IntArrayRef strides) {
  constexpr int64_t kMostElements = 1024;
  int64_t count = 1;
  for (size_t d = sizes.size(); d-- > 0;) {
    if (strides[d] != count && sizes[d] != 1) return 0;
    count *= sizes[d];
  }
  return count <= kMostElements ? count : 0;
}

}  // namespace strided::kernels
