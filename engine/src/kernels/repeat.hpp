#pragma once

#include <cstdint>

#include "kernels/plan.hpp"

namespace strided::kernels {

/// Fills each row of operand 0, which is dense, with the one element that operand 1 has for it.
void repeat_along_rows(const Block& block, int64_t unit);

}  // namespace strided::kernels
