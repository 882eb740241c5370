#pragma once

#include "strided/layout.hpp"
#include "strided/scalar_type.hpp"

namespace strided {

/// The shape that both broadcast to.
DimVector broadcast_sizes(IntArrayRef first, IntArrayRef second);

/// Unchecked: the strides that read `source` as `sizes`, which it broadcasts to.
DimVector broadcast_strides(const Layout& source, IntArrayRef sizes);

/// The rule of `expand`. `dtype` appears only in an error message.
Layout expanded(const Layout& source, IntArrayRef sizes, ScalarType dtype);

}  // namespace strided
