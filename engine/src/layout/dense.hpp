#pragma once

#include <optional>

#include "strided/layout.hpp"

// The output-layout rules: the strides that a new tensor gets.
namespace strided {

/// The number of elements if they fill one block in some order, and otherwise 0.
inline int64_t dense_length(IntArrayRef sizes, IntArrayRef strides) {
  uint64_t count = 1;
  for (const int64_t size : sizes) count *= static_cast<uint64_t>(size);
  // Each pass takes the dims that continue the block so far, so row-major order needs only one.
  uint64_t filled = 1;
  for (uint64_t before = 0; filled < count && filled != before;) {
    before = filled;
    for (size_t d = sizes.size(); d-- > 0;) {
      if (static_cast<uint64_t>(strides[d]) == filled) filled *= static_cast<uint64_t>(sizes[d]);
    }
  }
  return filled == count ? static_cast<int64_t>(count) : 0;
}

DimVector contiguous_strides(IntArrayRef sizes);

/// Throws for a format that does not suit the rank, and for Preserve.
DimVector format_strides(IntArrayRef sizes, MemoryFormat format);

/// The dims from the fastest-varying to the slowest. The first of the `operands` (a list of strides
/// for each) that tells two dims apart orders them; where none does, they stay row-major.
DimVector stride_order(IntArrayRef sizes, ArrayRef<IntArrayRef> operands);

/// The strides of a copy of `source`. Preserve, the default, keeps them if they are dense, and
/// otherwise keeps their order.
DimVector copy_strides(const Layout& source, std::optional<MemoryFormat> format);

/// The format that the order of the strides resembles, dense or not.
MemoryFormat suggested_format(const Layout& layout);

}  // namespace strided
