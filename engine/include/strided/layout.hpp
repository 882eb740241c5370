#pragma once

#include <cstdint>

#include "strided/dim_vector.hpp"

namespace strided {

/// The order in which a dense tensor's dimensions lie in memory.
enum class MemoryFormat : uint8_t {
  Contiguous,      ///< Row-major.
  Preserve,        ///< As the operand, as far as a dense tensor can be.
  ChannelsLast,    ///< Rank 4, N C H W held as N H W C.
  ChannelsLast3d,  ///< Rank 5, N C D H W held as N D H W C.
};

/// Where a tensor's elements lie in its storage: element (i, j, ...) is at
/// `offset + i * strides[0] + j * strides[1] + ...`, counted in elements.
///
/// Every tensor's layout keeps these invariants:
///  1. There are as many strides as sizes, and no size, stride or offset is negative.
///  2. The product of the sizes fits an int64.
///  3. If no size is 0, every element lies within the storage. Strides that address nothing (those
///     of size-1 dimensions and of empty tensors) may be of any magnitude.
struct Layout {
  DimVector sizes;
  DimVector strides;
  int64_t offset = 0;

  int64_t rank() const { return static_cast<int64_t>(sizes.size()); }
  int64_t numel() const {
    // Unsigned, because the sizes ahead of a 0 may overflow.
    uint64_t count = 1;
    for (const int64_t size : sizes) count *= static_cast<uint64_t>(size);
    return static_cast<int64_t>(count);
  }

  /// Whether the elements fill one block in this format's order. Size-1 dimensions do not count.
  bool is_contiguous(MemoryFormat format = MemoryFormat::Contiguous) const;
  /// Whether the elements fill one block in some order.
  bool is_non_overlapping_and_dense() const;

  bool operator==(const Layout&) const = default;
};

}  // namespace strided
