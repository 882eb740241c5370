#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/tile.hpp"

namespace strided::kernels {

/// A patch that is a run of the target, at most a vector long, and that is picked byte by
/// byte from a few vectors of the source. It serves layouts whose fastest axes are all short.
struct Shuffle {
  static constexpr int64_t kBytes = 64;
  static constexpr size_t kMostWindows = 12;

  /// A vector of the source. The masks have a bit for each byte.
  struct Window {
    int64_t offset;
    uint64_t reads;
    uint64_t writes;
  };

  /// Whether the processor has the instructions.
  static bool is_available();

  /// For cells that lie at `offsets` in the source, or are a kGap. False if they need over
  /// `most_windows`.
  bool cover(IntArrayRef offsets, int64_t unit, size_t most_windows);
  void move(const Tile& tile) const;

  /// The bytes that are not gaps.
  uint64_t writes;
  /// Where each byte lies in its window.
  std::array<uint8_t, kBytes> picks;
  size_t window_count;
  std::array<Window, kMostWindows> windows;
};

}  // namespace strided::kernels
