#pragma once

#include "strided/layout.hpp"

namespace strided {

/// The output-layout rule of elementwise ops. `inputs`, of which there are 1 to 3, broadcast to
/// `sizes`; where their orders in memory differ, the first wins.
DimVector elementwise_strides(IntArrayRef sizes, ArrayRef<const Layout*> inputs);

}  // namespace strided
