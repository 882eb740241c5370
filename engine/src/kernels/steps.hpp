#pragma once

#include <cstdint>

#include "kernels/plan.hpp"

// Between dense rows and rows whose elements lie `step` bytes apart, such as those of `x[::2]`.
namespace strided::kernels {

/// As `move_rows`. The dense rows are in a buffer, with a vector to spare after the last.
using RowMover = void (*)(const Block&, int64_t unit);

/// For a dense target.
RowMover gatherer_for(int64_t unit, int64_t step);
/// For a dense source. It leaves the gaps untouched.
RowMover scatterer_for(int64_t unit, int64_t step);

}  // namespace strided::kernels
