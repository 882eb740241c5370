#pragma once

#include <cstdint>

#include "kernels/plan.hpp"

namespace strided::kernels {

/// Operands of this size would not stay in the cache.
inline constexpr int64_t kHugeBytes = int64_t{7} << 20;

/// Moves units of `unit` bytes from operand 1 to operand 0 in tiles that are long in both.
/// The plan has an axis or more, and the target's units do not share cells. `weight` is the number
/// of the plan's elements in a unit.
void permute(const Plan& plan, int64_t unit, int64_t weight);

}  // namespace strided::kernels
