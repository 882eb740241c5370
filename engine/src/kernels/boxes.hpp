#pragma once

#include "kernels/map.hpp"

namespace strided::kernels {

/// Is given the sizes of one box, and the operands of a `map` over it.
using BoxBody = FunctionRef<IntArrayRef, ArrayRef<Mapped>>;

/// For operands whose layouts differ in more ways than a tile's two axes can serve. Cuts the plan
/// into boxes that fit the cache, and copies each operand that has no long rows there through a
/// dense buffer, so that `body` sees only long rows. The output's elements do not share cells.
void for_each_box(const Plan& plan, ArrayRef<Mapped> operands, BoxBody body);

}  // namespace strided::kernels
