#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/plan.hpp"

// Moves bits from operand 1 to operand 0 in units: elements, or runs of them, of `unit` bytes.
// The two operands have no byte in common.
namespace strided::kernels {

inline constexpr int64_t kCacheLine = 64;

/// From this size on, an operand is seldom all in the cache, and is worth fetching ahead.
inline constexpr int64_t kLargeBytes = int64_t{3} << 20;

/// Starts to bring `count` units, `step` bytes apart, into the second-level cache.
inline void fetch_run(const std::byte* start, int64_t count, int64_t step) {
  const int64_t nbytes = count * step;
  const int64_t stride = step > 16 * kCacheLine ? step : kCacheLine;
  for (int64_t at = 0; at < nbytes; at += stride) __builtin_prefetch(start + at, 0, 2);
  if (stride == kCacheLine) __builtin_prefetch(start + nbytes - 1, 0, 2);
}

/// Row after row, each from its start.
void move_rows(const Block& block, int64_t unit);

/// Whether one operand holds 2 to 4 channels side by side and the other holds them in planes.
bool swaps_channels(const Axis& inner, const Axis& outer, int64_t unit);

/// For a block that `swaps_channels`: moves it, and its likes along `repeats`.
void swap_channels(const Block& block, const Axis& repeats, int64_t unit);

/// In whatever order is fastest for a block that fits the cache.
void move_block(const Block& block, int64_t unit);

/// One direction of a Tile: evenly spaced in one operand and, as it may span several axes, listed
/// in the other.
struct Side {
  int64_t count;
  int64_t step;
  const int64_t* offsets;
};

/// Unit (row, column) goes from `source + columns.offsets[column] + row * rows.step`
/// to `target + rows.offsets[row] + column * columns.step`.
struct Tile {
  std::byte* target;
  const std::byte* source;
  Side columns;
  Side rows;
};

void move_tile(const Tile& tile, int64_t unit);

/// As memcpy. With `bypass_cache`, whole lines go straight to memory without being read first,
/// and the thread must call `finish_lines` before another reads them.
void move_lines(std::byte* target, const std::byte* source, int64_t nbytes, bool bypass_cache);
void finish_lines();

}  // namespace strided::kernels
