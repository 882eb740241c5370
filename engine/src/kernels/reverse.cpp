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

/// Moves runs of short rows that lie side by side in both operands, with one byte shuffle for as
/// many rows as fit a window. Gives how many rows of each run it moved: a window must not leave it.
template <int64_t Unit>
int64_t shuffle_rows([[maybe_unused]] const Pointers& data, const Axis& row, const Axis& rows,
                     [[maybe_unused]] const Axis& runs) {
  const int64_t row_bytes = row.size * Unit;
  if (row_bytes > kWindow || rows.size * row_bytes < 2 * kWindow ||
      std::abs(row.steps[1]) != Unit || std::abs(rows.steps[1]) != row_bytes ||
      row.steps[0] != Unit || rows.steps[0] != row_bytes) {
    return 0;
  }
#if HWY_TARGET == HWY_SCALAR
  return 0;
#else
  const int64_t per_window = kWindow / row_bytes;
  const int64_t lowest =
      (row.steps[1] < 0 ? Unit - row_bytes : 0) + (rows.steps[1] < 0 ? row_bytes - kWindow : 0);
  std::array<uint8_t, kWindow> picks{};
  uint8_t* pick = picks.data();
  for (int64_t r = 0; r < per_window; ++r) {
    for (int64_t e = 0; e < row.size; ++e) {
      for (int64_t b = 0; b < Unit; ++b) *pick++ = r * rows.steps[1] + e * row.steps[1] + b - lowest;
    }
  }
  const hn::Full128<uint8_t> d;
  const auto order = hn::LoadU(d, picks.data());
  const int64_t to_step = per_window * row_bytes;
  const int64_t from_step = per_window * rows.steps[1];
  const int64_t windows = (rows.size * row_bytes - kWindow) / to_step + 1;
  for (int64_t run = 0; run < runs.size; ++run) {
    std::byte* const to = data[0] + run * runs.steps[0];
    const std::byte* const from = data[1] + run * runs.steps[1] + lowest;
#pragma GCC unroll 4
    for (int64_t w = 0; w < windows; ++w) {
      store(hn::TableLookupBytes(load(d, from + w * from_step), order), d, to + w * to_step);
    }
  }
  return windows * per_window;
#endif
}

template <int64_t Unit>
void move_either_way(const Block& block) {
  const Axis inner = block.inner;
  const Axis outer = block.outer;
  const int64_t first_row = shuffle_rows<Unit>(block.data, inner, outer, {1, {}});
  if (first_row == 0 && inner.steps[1] >= 0) return move_rows(block, Unit);
  const int64_t first_column =
      first_row > 0 ? 0 : shuffle_rows<Unit>(block.data, {1, {Unit, Unit}}, inner, outer);
  for (int64_t row = first_row; row < outer.size; ++row) {
    std::byte* const to = block.at(0, row);
    const std::byte* const from = block.at(1, row);
#pragma GCC unroll 4
    for (int64_t i = first_column; i < inner.size; ++i) {
      std::memcpy(to + i * inner.steps[0], from + i * inner.steps[1], Unit);
    }
  }
}

void reverse_kernel(const Block& block, int64_t unit) {
  if (unit == 1) return move_either_way<1>(block);
  if (unit == 2) return move_either_way<2>(block);
  if (unit == 4) return move_either_way<4>(block);
  if (unit == 8) return move_either_way<8>(block);
  move_either_way<16>(block);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(reverse_kernel);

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
  // A block's last columns are moved in a second pass, which should find them in the cache.
  if (const int64_t row_bytes = plan.axis(0).size * unit; row_bytes > kCacheLine) {
    plan.tile(plan.axis(0).size, std::max<int64_t>(1, (16 << 10) / row_bytes));
  }
  plan.run_parallel([&](const Block& block) { HWY_DYNAMIC_DISPATCH(reverse_kernel)(block, unit); });
}

}  // namespace strided::kernels
#endif
