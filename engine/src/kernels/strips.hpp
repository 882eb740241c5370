#pragma once

#include "kernels/map.hpp"

namespace strided::kernels {

/// Runs the loop along the plan's rows, on this thread, for operands that need no converting. Those
/// with steps pass through buffers in strips so short that the processor overlaps the passes, and
/// memory is read as steadily as by a single one.
void map_by_strips(const Plan& plan, ArrayRef<Mapped> operands, const Loop& loop);

}  // namespace strided::kernels
