#pragma once

#include <optional>

#include "strided/layout.hpp"

// The output-layout rules: the strides that a new tensor gets.
namespace strided {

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
