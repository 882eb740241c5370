#pragma once

#include <cstddef>
#include <cstdint>

#include "strided/array_ref.hpp"

namespace strided::kernels {

/// A distance in each operand of a copy, in bytes.
struct Offsets {
  int64_t target;
  int64_t source;
};

/// In a list of offsets, in place of a cell that lies between the units to be moved.
inline constexpr int64_t kGap = -1;

/// How a copy meets the memory.
enum class Traffic : uint8_t {
  Cached,    ///< The operands are near at hand.
  Fetched,   ///< The next tile is fetched while this one moves.
  Streamed,  ///< So is its source, but the target is in whole lines, which go straight to memory.
};

/// One kernel call's share of a permuted copy: patches of one shape, which the kernel is told.
/// They may overlap, as moving a unit twice does no harm.
struct Tile {
  std::byte* target;
  const std::byte* source;
  ArrayRef<Offsets> patches;
  Traffic traffic = Traffic::Cached;
  /// From each byte to one that is worth fetching as it moves.
  Offsets ahead{};
};

/// Starts to bring a line into the second-level cache. Any address will do.
[[gnu::always_inline]] inline void fetch_line(const std::byte* near, int64_t distance) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the sum may lie outside the operand.
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(near) + distance), 0, 2);
}

}  // namespace strided::kernels
