#pragma once

#include <algorithm>
#include <cstdint>

#include "core/require.hpp"

// Dims as callers write them, turned into positions.
namespace strided {

/// A dim of a tensor of this rank. Rank 0 accepts 0 and -1, as most ops do.
inline int64_t wrap_dim(int64_t dim, int64_t rank) {
  const int64_t bound = std::max<int64_t>(rank, 1);
  if (dim < -bound || dim >= bound) [[unlikely]] {
    fail<IndexError>("Dimension out of range (expected to be in range of [{}, {}], but got {})",
                     -bound, bound - 1, dim);
  }
  return dim < 0 ? dim + bound : dim;
}

/// The same, for callers that go on to read that dimension's size or stride.
inline int64_t existing_dim(int64_t dim, int64_t rank) {
  require<IndexError>(rank > 0, "Dimension specified as {} but tensor has no dimensions", dim);
  return wrap_dim(dim, rank);
}

/// Bit d is set if `dims` names dimension d. No dimension may be named twice.
inline uint64_t dim_set(IntArrayRef dims, int64_t rank) {
  require(rank <= 64, "only tensors with up to 64 dims are supported");
  uint64_t named = 0;
  for (const int64_t given : dims) {
    const int64_t dim = wrap_dim(given, rank);
    require((named >> dim & 1) == 0, "dim {} appears multiple times in the list of dims", dim);
    named |= uint64_t{1} << dim;
  }
  return named;
}

}  // namespace strided
