#include "kernels/reverse.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "kernels/move.hpp"
#include "kernels/targets.hpp"
#include "strided/dim_vector.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reverse.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

constexpr int64_t kWindow = 16;

/// Moves a run of short rows that lie side by side in both operands, with one byte shuffle for as
/// many rows as fit a window.
template <int64_t Unit>
class RowShuffle {
 public:
  RowShuffle(const Axis& row, const Axis& rows) {
    const int64_t row_bytes = row.size * Unit;
    if (HWY_TARGET == HWY_SCALAR || row_bytes > kWindow || rows.size * row_bytes < kWindow ||
        std::abs(row.steps[1]) != Unit || std::abs(rows.steps[1]) != row_bytes ||
        row.steps[0] != Unit || rows.steps[0] != row_bytes) {
      return;
    }
    const int64_t per_window = kWindow / row_bytes;
    lowest_ =
        (row.steps[1] < 0 ? Unit - row_bytes : 0) + (rows.steps[1] < 0 ? row_bytes - kWindow : 0);
    uint8_t* pick = picks_.data();
    for (int64_t r = 0; r < per_window; ++r) {
      for (int64_t e = 0; e < row.size; ++e) {
        const int64_t element = r * rows.steps[1] + e * row.steps[1] - lowest_;
        for (int64_t b = 0; b < Unit; ++b) *pick++ = element + b;
      }
    }
    to_step_ = per_window * row_bytes;
    from_step_ = per_window * rows.steps[1];
    windows_ = (rows.size * row_bytes - kWindow) / to_step_ + 1;
    rows_moved_ = windows_ * per_window;
  }

  /// Not all, since a window must not leave the run; 0 if the rows do not suit.
  int64_t rows_moved() const { return rows_moved_; }

  HWY_INLINE void move([[maybe_unused]] std::byte* to,
                       [[maybe_unused]] const std::byte* from) const {
#if HWY_TARGET != HWY_SCALAR
    const hn::Full128<uint8_t> d;
    const auto order = hn::LoadU(d, picks_.data());
    // Copies, which no store can change.
    const auto [lowest, to_step, from_step, windows] =
        std::array{lowest_, to_step_, from_step_, windows_};
#pragma GCC unroll 4
    for (int64_t w = 0; w < windows; ++w) {
      const auto window = load(d, from + lowest + w * from_step);
      store(hn::TableLookupBytes(window, order), d, to + w * to_step);
    }
#endif
  }

 private:
  std::array<uint8_t, kWindow> picks_{};
  int64_t lowest_ = 0;
  int64_t to_step_ = 0;
  int64_t from_step_ = 0;
  int64_t windows_ = 0;
  int64_t rows_moved_ = 0;
};

/// Reverses a dense row by whole vectors, of which the last two may overlap. False if it cannot.
template <int64_t Unit>
HWY_INLINE bool reverse_by_vectors([[maybe_unused]] std::byte* to,
                                   [[maybe_unused]] const std::byte* from,
                                   [[maybe_unused]] const Axis& row) {
  if constexpr (Unit == 4 || Unit == 8) {
    const hn::ScalableTag<hwy::UnsignedFromSize<Unit>> d;
    const auto lanes = static_cast<int64_t>(hn::Lanes(d));
    if (row.steps[0] != Unit || row.steps[1] != -Unit || row.size < lanes) return false;
    for (int64_t i = 0; i < row.size; i += lanes) {
      const int64_t at = std::min(i, row.size - lanes);
      store(hn::Reverse(d, load(d, from - (at + lanes - 1) * Unit)), d, to + at * Unit);
    }
    return true;
  } else {
    return false;
  }
}

/// Moves the block, and its likes along `repeats`.
template <int64_t Unit>
void move_either_way(Block block, const Axis& repeats) {
  const Axis inner = block.inner;
  const Axis outer = block.outer;
  const RowShuffle<Unit> whole_rows(inner, outer);
  const RowShuffle<Unit> elements({1, {Unit, Unit}}, inner);
  const Pointers first = block.data;
  for (int64_t repeat = 0; repeat < repeats.size; ++repeat) {
    block.data = {first[0] + repeat * repeats.steps[0], first[1] + repeat * repeats.steps[1]};
    if (whole_rows.rows_moved() == 0 && inner.steps[1] >= 0) {
      move_rows(block, Unit);
      continue;
    }
    whole_rows.move(block.data[0], block.data[1]);
    for (int64_t row = whole_rows.rows_moved(); row < outer.size; ++row) {
      std::byte* const to = block.at(0, row);
      const std::byte* const from = block.at(1, row);
      if (reverse_by_vectors<Unit>(to, from, inner)) continue;
      elements.move(to, from);
#pragma GCC unroll 4
      for (int64_t i = elements.rows_moved(); i < inner.size; ++i) {
        std::memcpy(to + i * inner.steps[0], from + i * inner.steps[1], Unit);
      }
    }
  }
}

void reverse_kernel(const Block& block, const Axis& repeats, int64_t unit) {
  if (unit == 1) return move_either_way<1>(block, repeats);
  if (unit == 2) return move_either_way<2>(block, repeats);
  if (unit == 4) return move_either_way<4>(block, repeats);
  if (unit == 8) return move_either_way<8>(block, repeats);
  move_either_way<16>(block, repeats);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(reverse_kernel);

namespace {

constexpr int64_t kTileBytes = int64_t{16} << 10;

/// Rows with gaps are read fastest forwards, so they are packed first, and reversed from there.
void pack_and_reverse(const Block& tile, int64_t unit) {
  alignas(kCacheLine) std::array<std::byte, kTileBytes> packed;
  const Axis& inner = tile.inner;
  const Axis& outer = tile.outer;
  const int64_t row_bytes = inner.size * unit;
  move_rows({{packed.data(), tile.at(1, 0, inner.size - 1)},
             {inner.size, {unit, -inner.steps[1]}},
             {outer.size, {row_bytes, outer.steps[1]}}},
            unit);
  const Block reversed{{tile.data[0], packed.data() + row_bytes - unit},
                       {inner.size, {inner.steps[0], -unit}},
                       {outer.size, {outer.steps[0], row_bytes}}};
  HWY_DYNAMIC_DISPATCH(reverse_kernel)(reversed, {1, {}}, unit);
}

}  // namespace

void copy_reversed(IntArrayRef sizes, const Strided& target, const Strided& source,
                   uint64_t reversed) {
  const auto unit = static_cast<int64_t>(elementSize(target.dtype));
  std::byte* first = source.data;
  DimVector strides(source.strides);
  for (size_t d = 0; d < sizes.size(); ++d) {
    if ((reversed >> d & 1) == 0) continue;
    first += (sizes[d] - 1) * strides[d] * unit;
    strides[d] = -strides[d];
  }
  Plan plan(sizes, {target, {first, strides, source.dtype}});
  const Axis row = plan.axis(0);
  // One long row of wide elements is read as fast backwards.
  if (row.steps[1] < -unit && row.size * unit >= kCacheLine && (unit < 8 || plan.rank() > 1)) {
    const int64_t columns = std::min(row.size, kTileBytes / unit);
    plan.tile(columns, kTileBytes / unit / columns);
    return plan.run_parallel([&](const Block& tile) { pack_and_reverse(tile, unit); });
  }
  plan.divide([&](const Plan& part) {
    Plan rest(part);
    const Axis repeats = rest.rank() > 2 ? rest.take_axis(2) : Axis{1, {}};
    rest.run(
        [&](const Block& block) { HWY_DYNAMIC_DISPATCH(reverse_kernel)(block, repeats, unit); });
  });
}

}  // namespace strided::kernels
#endif
