#include "kernels/transpose.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/move.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transpose.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

constexpr int64_t kSquare = Transposition::kSquare;

#if HWY_TARGET != HWY_SCALAR
/// Moves a patch in steps that are a vector wide in the target. Shuffles within 16 bytes are the
/// cheap ones, so a vector holds several squares side by side, and each is transposed in its place.
template <int64_t Unit, int64_t Width>
class Transposer {
 public:
  /// Each load takes `Depth` squares along a column, and a step has `Loads` from each column.
  template <int64_t Depth, int64_t Loads>
  static HWY_NOINLINE void run(const Tile tile, const Transposition patch) {
    constexpr int64_t kRows = Loads * Depth * kSide;
    const int64_t rows = std::ssize(patch.rows);
    const int64_t columns = std::ssize(patch.columns);
    const int64_t last_row = std::max<int64_t>(rows - kRows, 0);
    const int64_t last_column = std::max<int64_t>(columns - kColumns, 0);
    const bool streams = Width == kCacheLine && tile.traffic == Traffic::Streamed;
    const bool is_plain = !streams && !patch.has_gaps && rows >= kSide && columns >= kSide;
    const auto step = [&](std::byte* to, const int64_t* to_offsets, const std::byte* from,
                          const int64_t* from_offsets) HWY_ATTR __attribute__((always_inline)) {
      if (tile.traffic != Traffic::Cached) {
        fetch<kColumns>(from, from_offsets, tile.ahead.source);
        if (!streams) fetch<kRows>(to, to_offsets, tile.ahead.target);
      }
#pragma GCC unroll 4
      for (int64_t top = 0; top < kRows; top += Depth * kSide) {
        Vector squares[Depth][kSide];
        load_squares<Depth>(from + top * Unit, from_offsets, rows, squares);
#pragma GCC unroll 4
        for (int64_t q = 0; q < Depth; ++q) {
          const int64_t* offsets = to_offsets + top + q * kSide;
          transpose_squares(squares[q]);
          is_plain ? store_rows(squares[q], to, offsets)
                   : store_odd_rows(squares[q], to, offsets, columns, streams);
        }
      }
    };
    for (const Offsets corner : tile.patches) {
      for (int64_t top = 0; top < rows; top += kRows) {
        const int64_t row = std::min(top, last_row);
        for (int64_t left = 0; left < columns; left += kColumns) {
          const int64_t column = std::min(left, last_column);
          step(tile.target + corner.target + column * Unit, patch.rows.data() + row,
               tile.source + corner.source + row * Unit, patch.columns.data() + column);
        }
      }
    }
  }

 private:
  using Lane = hwy::UnsignedFromSize<std::min<int64_t>(Unit, 8)>;
  using Tag = hn::FixedTag<Lane, Width / sizeof(Lane)>;
  using Vector = hn::Vec<Tag>;

  static constexpr int64_t kSide = kSquare / Unit;
  static constexpr int64_t kColumns = Width / Unit;

  template <int64_t Count>
  static HWY_INLINE void fetch(const std::byte* start, const int64_t* offsets, int64_t ahead) {
#pragma GCC unroll 8
    for (int64_t i = 0; i < Count; ++i) fetch_line(start, offsets[i] + ahead);
  }

  /// The start of every `kSide`th column, side by side.
  template <class D, class Load>
  static HWY_INLINE hn::Vec<D> side_by_side(D d, const int64_t* offsets, Load load_one) {
    if constexpr (D().MaxBytes() == kSquare) {
      return load_one(d, *offsets);
    } else {
      const hn::Half<D> half;
      return hn::Combine(d, side_by_side(half, offsets + half.MaxBytes() / Unit, load_one),
                         side_by_side(half, offsets, load_one));
    }
  }

  template <int64_t Depth>
  static HWY_INLINE void load_squares(const std::byte* from, const int64_t* offsets, int64_t rows,
                                      Vector (&squares)[Depth][kSide]) {
    const Tag d;
    if constexpr (Depth == 1) {
      const auto load_all = [&](auto load_one) HWY_ATTR {
#pragma GCC unroll 16
        for (int64_t c = 0; c < kSide; ++c) squares[0][c] = side_by_side(d, offsets + c, load_one);
      };
      if (kSide == 1 || rows >= kSide) {
        return load_all([&](auto tag, int64_t at) HWY_ATTR { return load(tag, from + at); });
      }
      load_all([&](auto tag, int64_t at) HWY_ATTR {
        // As bytes, since a unit that joins several elements is aligned only as they are.
        const hn::Repartition<uint8_t, decltype(tag)> bytes;
        return hn::BitCast(tag, hn::LoadN(bytes, reinterpret_cast<const uint8_t*>(from + at),
                                          rows * sizeof(Lane)));
      });
    } else {
#pragma GCC unroll 16
      for (int64_t c = 0; c < kSide; ++c) {
        const auto column = [&](auto tag, int64_t q)
                                HWY_ATTR { return load(tag, from + offsets[q * kSide + c]); };
        if constexpr (Width == 2 * kSquare) {
          const Vector v[]{column(d, 0), column(d, 1)};
          squares[0][c] = hn::ConcatLowerLower(d, v[1], v[0]);
          squares[1][c] = hn::ConcatUpperUpper(d, v[1], v[0]);
        } else if constexpr (Depth == 2) {
          const hn::Half<Tag> h;
          split(hn::Combine(d, column(h, 2), column(h, 0)),
                hn::Combine(d, column(h, 3), column(h, 1)), squares[0][c], squares[1][c]);
        } else {
          const Vector v[]{column(d, 0), column(d, 1), column(d, 2), column(d, 3)};
          split(hn::ConcatLowerLower(d, v[2], v[0]), hn::ConcatLowerLower(d, v[3], v[1]),
                squares[0][c], squares[1][c]);
          split(hn::ConcatUpperUpper(d, v[2], v[0]), hn::ConcatUpperUpper(d, v[3], v[1]),
                squares[2][c], squares[3][c]);
        }
      }
    }
  }

  /// As InterleaveEvenBlocks and InterleaveOddBlocks, in one instruction each.
  static HWY_INLINE void split(Vector first, Vector second, Vector& even, Vector& odd) {
    static constexpr int64_t kWords[2][8]{{0, 1, 8, 9, 4, 5, 12, 13}, {2, 3, 10, 11, 6, 7, 14, 15}};
    const hn::Repartition<uint64_t, Tag> words;
    const auto pick = [&](const int64_t* indices) HWY_ATTR {
      return hn::BitCast(Tag(), hn::TwoTablesLookupLanes(words, hn::BitCast(words, first),
                                                         hn::BitCast(words, second),
                                                         hn::SetTableIndices(words, indices)));
    };
    even = pick(kWords[0]);
    odd = pick(kWords[1]);
  }

  static HWY_INLINE void transpose_squares(Vector (&v)[kSide]) {
#pragma GCC unroll 4
    for (int64_t shuffled = 1; shuffled < kSide; shuffled *= 2) {
      Vector next[kSide];
#pragma GCC unroll 8
      for (int64_t r = 0; r < kSide / 2; ++r) {
        next[2 * r] = hn::InterleaveLower(Tag(), v[r], v[r + kSide / 2]);
        next[2 * r + 1] = hn::InterleaveUpper(Tag(), v[r], v[r + kSide / 2]);
      }
#pragma GCC unroll 16
      for (int64_t r = 0; r < kSide; ++r) v[r] = next[r];
    }
  }

  static HWY_INLINE void store_rows(const Vector (&v)[kSide], std::byte* to,
                                    const int64_t* offsets) {
#pragma GCC unroll 16
    for (int64_t r = 0; r < kSide; ++r) store(v[r], Tag(), to + offsets[r]);
  }

  static HWY_INLINE void store_odd_rows(const Vector (&v)[kSide], std::byte* to,
                                        const int64_t* offsets, int64_t columns, bool streams) {
#pragma GCC unroll 16
    for (int64_t r = 0; r < kSide; ++r) {
      if (offsets[r] == kGap) continue;
      auto* lanes = reinterpret_cast<Lane*>(to + offsets[r]);
      if (Width == kSquare && columns < kSide) {
        const hn::Repartition<uint8_t, Tag> bytes;
        hn::StoreN(hn::BitCast(bytes, v[r]), bytes, reinterpret_cast<uint8_t*>(lanes),
                   columns * sizeof(Lane));
      } else if (streams) {
        hn::Stream(v[r], Tag(), lanes);
      } else {
        hn::StoreU(v[r], Tag(), lanes);
      }
    }
  }
};

/// In steps that are a line deep.
template <int64_t Unit, int64_t Width>
void transpose_deeply(const Tile& tile, Transposition patch, bool columns_conflict) {
  using Kernel = Transposer<Unit, Width>;
  constexpr int64_t kRows = kCacheLine / Unit;
  const IntArrayRef rows = patch.rows;
  // A short rest is not worth another whole step.
  const int64_t rest = rows.size() % kRows <= kRows / 2 ? rows.size() % kRows : 0;
  patch.rows = rows.slice(0, rows.size() - rest);
  // Half loads are the faster where nothing conflicts, as fewer of them straddle two lines.
  constexpr int64_t kWhole = Width / kSquare;
  constexpr int64_t kUsual = Unit >= 8 ? kWhole : std::min<int64_t>(kWhole, 2);
  if (kUsual < kWhole && !columns_conflict) {
    Kernel::template run<kUsual, 4 / kUsual>(tile, patch);
  } else {
    Kernel::template run<kWhole, 4 / kWhole>(tile, patch);
  }
  if (rest == 0) return;
  const int64_t top = std::ssize(rows) - std::max(rest, kSquare / Unit);
  Tile lower = tile;
  lower.source += top * Unit;
  patch.rows = rows.slice(top);
  Kernel::template run<1, 1>(lower, patch);
}

/// Picks the widest vector that the columns fill, and how deep a step goes.
template <int64_t Unit, int64_t Width = HWY_MAX_BYTES>
void transpose_units(const Tile& tile, const Transposition& patch) {
  if constexpr (Width > kSquare) {
    if (std::ssize(patch.columns) * Unit < Width)
      return transpose_units<Unit, Width / 2>(tile, patch);
  }
  // A step uses up conflicting lines of the source at once, and writes to few of the target.
  const bool columns_conflict = patch.columns[1] % (kConflictingStep / 2) == 0;
  const bool rows_conflict =
      Unit <= 4 && patch.rows[1] % kConflictingStep == 0 && tile.traffic != Traffic::Streamed;
  // A short row that ends within a line comes back to it, and many such would have pushed it out.
  const int64_t row_bytes = std::ssize(patch.columns) * Unit;
  const bool are_ragged = Unit >= 8 && patch.rows[1] % (2 * kConflictingStep) == 0 &&
                          row_bytes <= 4 * kCacheLine && row_bytes % kCacheLine != 0;
  // A narrow step of wide units is too short to pay for its loop.
  if constexpr (Width == HWY_MAX_BYTES || Unit >= 4) {
    const bool fills_a_step = row_bytes >= Width && std::ssize(patch.rows) * Unit >= kCacheLine;
    if (fills_a_step && !are_ragged && (columns_conflict || !rows_conflict))
      return transpose_deeply<Unit, Width>(tile, patch, columns_conflict);
  }
  Transposer<Unit, Width>::template run<1, 1>(tile, patch);
}
#else
template <int64_t Unit>
void transpose_units(const Tile& tile, const Transposition& patch) {
  for (const Offsets corner : tile.patches) {
    for (size_t r = 0; r < patch.rows.size(); ++r) {
      for (size_t c = 0; c < patch.columns.size() && patch.rows[r] != kGap; ++c) {
        std::memcpy(tile.target + corner.target + patch.rows[r] + c * Unit,
                    tile.source + corner.source + patch.columns[c] + r * Unit, Unit);
      }
    }
  }
}
#endif

void transpose_kernel(const Tile& tile, const Transposition& patch) {
  if (patch.unit == 4) return transpose_units<4>(tile, patch);
  if (patch.unit == 1) return transpose_units<1>(tile, patch);
  if (patch.unit == 2) return transpose_units<2>(tile, patch);
  if (patch.unit == 8) return transpose_units<8>(tile, patch);
  transpose_units<kSquare>(tile, patch);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(transpose_kernel);

void transpose(const Tile& tile, const Transposition& patch) {
  HWY_DYNAMIC_DISPATCH(transpose_kernel)(tile, patch);
}

void finish_streaming() { hwy::FlushStream(); }

}  // namespace strided::kernels
#endif
