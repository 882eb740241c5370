#pragma once

#include <cstdint>

#include "kernels/plan.hpp"

// Moves from operand 1 to operand 0, where one of them holds 2 to 4 channels side by side.
namespace strided::kernels {

/// Fills dense rows from stepped ones, which may be one such channel. False, with nothing done, if
/// no vector has lanes of `unit` bytes.
bool try_gather_rows(const Block& block, int64_t unit);

/// Whether the other operand holds all of the channels, in planes.
bool swaps_channels(const Axis& inner, const Axis& outer, int64_t unit);

/// For a block that `swaps_channels`: moves it, and its likes along `repeats`.
void swap_channels(const Block& block, const Axis& repeats, int64_t unit);

}  // namespace strided::kernels
