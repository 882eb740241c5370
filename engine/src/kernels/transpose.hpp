#pragma once

#include <cstdint>

#include "kernels/tile.hpp"

namespace strided::kernels {

/// Lines a multiple of this apart compete for the same few cache sets.
inline constexpr int64_t kConflictingStep = 2048;

/// A patch in which unit (row, column) goes from `columns[column] + row * unit` in the source to
/// `rows[row] + column * unit` in the target. Either list may span several axes, and a row may be a
/// kGap.
struct Transposition {
  /// Vectors transpose squares whose sides have this many bytes.
  static constexpr int64_t kSquare = 16;

  /// 1, 2, 4, 8 or 16.
  int64_t unit;
  /// Each can be read up to a square's side and to 2: past its end it has zeros, or gaps for rows.
  IntArrayRef columns;
  IntArrayRef rows;
  bool has_gaps = false;
};

void transpose(const Tile& tile, const Transposition& patch);

/// A thread calls this between streaming tiles and letting another thread read them.
void finish_streaming();

}  // namespace strided::kernels
