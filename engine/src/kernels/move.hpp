#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/plan.hpp"
#include "kernels/tile.hpp"

// Moves bits from operand 1 to operand 0 in units: elements, or runs of them, of `unit` bytes.
// The two operands have no byte in common.
namespace strided::kernels {

inline constexpr int64_t kCacheLine = 64;

/// Starts to bring `count` units, `step` bytes apart, into the second-level cache.
inline void fetch_run(const std::byte* start, int64_t count, int64_t step) {
  const int64_t nbytes = count * step;
  const int64_t stride = step > 16 * kCacheLine ? step : kCacheLine;
  for (int64_t at = 0; at < nbytes; at += stride) __builtin_prefetch(start + at, 0, 2);
  if (stride == kCacheLine) __builtin_prefetch(start + nbytes - 1, 0, 2);
}

/// Row after row, each from its start.
void move_rows(const Block& block, int64_t unit);

/// In whatever order is fastest for a block that fits the cache. A unit is an element.
void move_block(const Block& block, int64_t unit);

/// Each patch is a row of the target, with units `step` apart, that lie at `offsets` in the source.
/// The first is 0.
void gather_units(const Tile& tile, IntArrayRef offsets, int64_t step, int64_t unit);

}  // namespace strided::kernels
