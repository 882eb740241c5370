#pragma once

#include <cstdint>

#include "layout/dense.hpp"
#include "strided/array_ref.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {

/// A dense run of up to this many elements is done with in less time than a Plan takes to make.
inline constexpr int64_t kShortRun = 1024;

/// The number of elements if they are that few and fill one block, in any order; otherwise 0.
inline int64_t short_block_length(IntArrayRef sizes, IntArrayRef strides) {
  const int64_t count = dense_length(sizes, strides);
  return count <= kShortRun ? count : 0;
}

inline int64_t count_of(IntArrayRef sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) count *= size;
  return count;
}

inline bool is_row_major(IntArrayRef sizes, IntArrayRef strides) {
  int64_t count = 1;
  for (size_t d = sizes.size(); d-- > 0; count *= sizes[d]) {
    if (strides[d] != count && sizes[d] != 1) return false;
  }
  return true;
}

/// As `short_block_length`, but only in row-major order.
inline int64_t short_run_length(IntArrayRef sizes, IntArrayRef strides) {
  const int64_t count = is_row_major(sizes, strides) ? count_of(sizes) : 0;
  return count <= kShortRun ? count : 0;
}

/// Whether each element lies as far from the first under both lists of strides.
inline bool lie_alike(IntArrayRef sizes, IntArrayRef first, IntArrayRef second) {
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (first[d] != second[d] && sizes[d] != 1) return false;
  }
  return true;
}

/// Whether all elements are in one cell.
inline bool is_uniform(IntArrayRef sizes, IntArrayRef strides) {
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (strides[d] != 0 && sizes[d] != 1) return false;
  }
  return true;
}

/// The sizes, but 1 along each dim that repeats its elements.
inline DimVector distinct_sizes(IntArrayRef sizes, IntArrayRef strides) {
  DimVector distinct(sizes);
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (strides[d] == 0) distinct[d] = 1;
  }
  return distinct;
}

}  // namespace strided::kernels
