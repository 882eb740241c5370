#include "kernels/move.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "kernels/channels.hpp"
#include "kernels/tiling.hpp"
#include "kernels/transpose.hpp"

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/move.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// Moves a unit of N bytes.
template <int64_t N>
struct Exact {
  HWY_INLINE void operator()(std::byte* to, const std::byte* from) const {
    std::memcpy(to, from, N);
  }
};

/// Moves a unit of N to 2N bytes, as its first N and its last N.
template <int64_t N>
struct BothEnds {
  int64_t unit;
  HWY_INLINE void operator()(std::byte* to, const std::byte* from) const {
    std::memcpy(to, from, N);
    std::memcpy(to + unit - N, from + unit - N, N);
  }
};

/// Moves a unit of more than 64 bytes.
struct Long {
  int64_t unit;
  HWY_INLINE void operator()(std::byte* to, const std::byte* from) const {
    const hn::ScalableTag<uint8_t> d;
    // memcpy's string instructions are slow to start.
    if (unit > 256 * HWY_MAX_BYTES) return static_cast<void>(std::memcpy(to, from, unit));
    const int64_t last = unit - hn::Lanes(d);
    for (int64_t at = 0; at < last; at += hn::Lanes(d)) store(load(d, from + at), d, to + at);
    store(load(d, from + last), d, to + last);
  }
};

template <class Visitor>
HWY_INLINE void with_mover(int64_t unit, Visitor visit) {
  if (unit > 64) return visit(Long{unit});
  if (unit > 32) return visit(BothEnds<32>{unit});
  if (unit > 16) return visit(BothEnds<16>{unit});
  if (unit == 4) return visit(Exact<4>{});
  if (unit == 1) return visit(Exact<1>{});
  if (unit == 2) return visit(Exact<2>{});
  if (unit == 8) return visit(Exact<8>{});
  if (unit == 16) return visit(Exact<16>{});
  if (unit > 8) return visit(BothEnds<8>{unit});
  if (unit > 4) return visit(BothEnds<4>{unit});
  visit(Exact<3>{});
}

void rows_kernel(const Block& block, int64_t unit) {
  Axis inner = block.inner;
  Axis outer = block.outer;
  if (inner.steps[0] == unit && inner.steps[1] == unit) {
    unit *= inner.size;
    inner = std::exchange(outer, {1, {}});
  } else if (inner.steps[0] == unit && try_gather_rows(block, unit)) {
    return;
  }
  with_mover(unit, [&](auto move) HWY_ATTR {
    const int64_t to_step = inner.steps[0];
    const int64_t from_step = inner.steps[1];
    for (int64_t row = 0; row < outer.size; ++row) {
      std::byte* to = block.data[0] + row * outer.steps[0];
      const std::byte* from = block.data[1] + row * outer.steps[1];
      const int64_t count = inner.size;
#pragma GCC unroll 4
      for (int64_t i = 0; i < count; ++i) move(to + i * to_step, from + i * from_step);
    }
  });
}

template <class Mover>
HWY_NOINLINE void gather_with(Mover move, const Tile tile, IntArrayRef offsets, int64_t step,
                              int64_t unit) {
  const size_t count = offsets.size();
  if (count == 1 && tile.traffic == Traffic::Cached) {
#pragma GCC unroll 4
    for (const Offsets corner : tile.patches)
      move(tile.target + corner.target, tile.source + corner.source);
    return;
  }
  for (const Offsets corner : tile.patches) {
    std::byte* to = tile.target + corner.target;
    const std::byte* from = tile.source + corner.source;
    for (size_t i = 0; tile.traffic != Traffic::Cached && i < count; ++i) {
      for (int64_t at = 0; at < unit; at += kCacheLine) {
        fetch_line(from, offsets[i] + at + tile.ahead.source);
        fetch_line(to + i * step, at + tile.ahead.target);
      }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) move(to + i * step, from + offsets[i]);
  }
}

void units_kernel(const Tile& tile, IntArrayRef offsets, int64_t step, int64_t unit) {
  with_mover(unit, [&](auto move) HWY_ATTR { gather_with(move, tile, offsets, step, unit); });
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(rows_kernel);
HWY_EXPORT(units_kernel);

}  // namespace

void move_rows(const Block& block, int64_t unit) { HWY_DYNAMIC_DISPATCH(rows_kernel)(block, unit); }

void gather_units(const Tile& tile, IntArrayRef offsets, int64_t step, int64_t unit) {
  HWY_DYNAMIC_DISPATCH(units_kernel)(tile, offsets, step, unit);
}

void move_block(const Block& block, int64_t unit) {
  const auto is_dense = [&](const Axis& axis, size_t k) { return axis.steps[k] == unit; };
  const bool rows_are_dense = is_dense(block.inner, 0) && is_dense(block.inner, 1);
  if (rows_are_dense || block.outer.size == 1) return move_rows(block, unit);
  // From here on, the inner axis is the target's fastest.
  Block turned = block;
  if (block.outer.steps[0] < block.inner.steps[0]) std::swap(turned.inner, turned.outer);
  if (continues(turned.inner, turned.outer)) {
    turned.inner.size *= std::exchange(turned.outer.size, 1);
    return move_rows(turned, unit);
  }
  if (swaps_channels(turned.inner, turned.outer, unit)) {
    return swap_channels(turned, {1, {}}, unit);
  }
  const Axis& inner = turned.inner;
  const Axis& outer = turned.outer;
  if (!is_dense(inner, 0) || !is_dense(outer, 1) || inner.steps[1] == 0 ||
      std::min(inner.size, outer.size) * unit < std::max(Transposition::kSquare, 2 * unit)) {
    // The lines of such a row push each other out of the cache before the next row uses them.
    const bool conflicts = inner.steps[1] != 0 && inner.steps[1] % kConflictingStep == 0 &&
                           outer.steps[1] < kCacheLine && outer.size >= 8;
    if (conflicts || inner.size < std::min<int64_t>(outer.size, 8))
      std::swap(turned.inner, turned.outer);
    return move_rows(turned, unit);
  }
  constexpr int64_t kMostSide = 512;
  std::array<int64_t, kMostSide> in_source;
  std::array<int64_t, kMostSide> in_target;
  const int64_t columns = even_span(inner.size, kMostSide / 2, kCacheLine / unit);
  const int64_t rows = even_span(outer.size, kMostSide / 2, kCacheLine / unit);
  for (int64_t i = 0; i < columns; ++i) in_source[i] = i * inner.steps[1];
  for (int64_t i = 0; i < rows; ++i) in_target[i] = i * outer.steps[0];
  const Transposition patch{unit, IntArrayRef(in_source).slice(0, columns),
                            IntArrayRef(in_target).slice(0, rows)};
  for (int64_t top = 0; top < outer.size; top += rows) {
    for (int64_t left = 0; left < inner.size; left += columns) {
      const int64_t row = std::min(top, outer.size - rows);
      const int64_t column = std::min(left, inner.size - columns);
      transpose({turned.at(0, row, column), turned.at(1, row, column), Offsets{}}, patch);
    }
  }
}

}  // namespace strided::kernels
#endif
