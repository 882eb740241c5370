#include "kernels/move.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/convert.hpp"

// The transposes put two squares in a vector at most.
#define STRIDED_ONLY_NARROW_TARGETS
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/move.cpp"
#include <hwy/cache_control.h>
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

/// Moves a unit of more than 32 bytes.
struct Long {
  int64_t unit;
  HWY_INLINE void operator()(std::byte* to, const std::byte* from) const {
    if (unit > 1024) return static_cast<void>(std::memcpy(to, from, unit));
    const hn::CappedTag<uint8_t, 32> d;
    const int64_t last = unit - hn::Lanes(d);
    for (int64_t at = 0; at < last; at += hn::Lanes(d)) store(load(d, from + at), d, to + at);
    store(load(d, from + last), d, to + last);
  }
};

/// For units of up to 16 bytes.
template <class Visitor>
HWY_INLINE void with_short_mover(int64_t unit, Visitor visit) {
  if (unit == 4) return visit(Exact<4>{});
  if (unit == 1) return visit(Exact<1>{});
  if (unit == 2) return visit(Exact<2>{});
  if (unit == 8) return visit(Exact<8>{});
  if (unit == 16) return visit(Exact<16>{});
  if (unit > 8) return visit(BothEnds<8>{unit});
  if (unit > 4) return visit(BothEnds<4>{unit});
  visit(Exact<3>{});
}

template <class Visitor>
HWY_INLINE void with_mover(int64_t unit, Visitor visit) {
  if (unit > 32) return visit(Long{unit});
  if (unit > 16) return visit(BothEnds<16>{unit});
  with_short_mover(unit, visit);
}

/// Calls `visit` with the tag of full vectors of `unit`-byte lanes. False if there are none.
template <class Visitor>
HWY_INLINE bool with_lanes(int64_t unit, Visitor visit) {
  if (unit == 4) return visit(hn::ScalableTag<uint32_t>());
  if (unit == 1) return visit(hn::ScalableTag<uint8_t>());
  if (unit == 2) return visit(hn::ScalableTag<uint16_t>());
  return unit == 8 && visit(hn::ScalableTag<uint64_t>());
}

template <class Visitor>
HWY_INLINE void with_channels(int64_t channels, Visitor visit) {
  if (channels == 2) return visit(std::integral_constant<int64_t, 2>());
  if (channels == 3) return visit(std::integral_constant<int64_t, 3>());
  visit(std::integral_constant<int64_t, 4>());
}

/// Calls `body` with the starts of windows of `width` that cover [0, count), `count >= width`.
/// The last steps back to end at `count`, as moving a unit twice does no harm.
template <class Body>
HWY_INLINE void each_window(int64_t count, int64_t width, Body body) {
  for (int64_t start = 0; start < count; start += width) body(std::min(start, count - width));
}

template <int64_t Channels, class D>
HWY_INLINE void load_channels(D d, const std::byte* from, hn::Vec<D> (&v)[4]) {
  const auto* lanes = reinterpret_cast<const hn::TFromD<D>*>(from);
  if constexpr (Channels == 2) hn::LoadInterleaved2(d, lanes, v[0], v[1]);
  if constexpr (Channels == 3) hn::LoadInterleaved3(d, lanes, v[0], v[1], v[2]);
  if constexpr (Channels == 4) hn::LoadInterleaved4(d, lanes, v[0], v[1], v[2], v[3]);
}

template <int64_t Channels, class D>
HWY_INLINE void store_channels(const hn::Vec<D> (&v)[4], D d, std::byte* to) {
  auto* lanes = reinterpret_cast<hn::TFromD<D>*>(to);
  if constexpr (Channels == 2) hn::StoreInterleaved2(v[0], v[1], d, lanes);
  if constexpr (Channels == 3) hn::StoreInterleaved3(v[0], v[1], v[2], d, lanes);
  if constexpr (Channels == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, lanes);
}

/// A dense row from units `step` apart. Vectors serve a source that repeats one unit, or that has
/// every second, third or fourth.
template <class D>
HWY_INLINE void gather_row(D d, std::byte* to, const std::byte* from, int64_t step, int64_t count) {
  using T = hn::TFromD<D>;
  constexpr int64_t kUnit = sizeof(T);
  const int64_t lanes = hn::Lanes(d);
  if (count <= lanes || step % kUnit != 0 || step > 4 * kUnit) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kUnit, from + i * step, kUnit);
  } else if (step == 0) {
    const auto repeated = hn::Set(d, load_element<T>(from));
    each_window(count, lanes, [&](int64_t i) HWY_ATTR { store(repeated, d, to + i * kUnit); });
  } else {
    // The gap after the last unit may be past the end of the storage, so no vector holds that one.
    with_channels(step / kUnit, [&](auto channels) HWY_ATTR {
      each_window(count - 1, lanes, [&](int64_t i) HWY_ATTR {
        hn::Vec<D> v[4];
        load_channels<channels>(d, from + i * step, v);
        store(v[0], d, to + i * kUnit);
      });
    });
    std::memcpy(to + (count - 1) * kUnit, from + (count - 1) * step, kUnit);
  }
}

template <class D>
bool gather_rows(D d, const Block& block) {
  for (int64_t row = 0; row < block.outer.size; ++row) {
    gather_row(d, block.at(0, row), block.at(1, row), block.inner.steps[1], block.inner.size);
  }
  return true;
}

void rows_kernel(const Block& block, int64_t unit) {
  Axis inner = block.inner;
  Axis outer = block.outer;
  if (inner.steps[0] == unit && inner.steps[1] == unit) {
    unit *= inner.size;
    inner = std::exchange(outer, {1, {}});
  } else if (inner.steps[0] == unit &&
             with_lanes(unit, [&](auto d) HWY_ATTR { return gather_rows(d, block); })) {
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

template <int64_t Channels, class D>
void swap_channels(D d, const Block& block, const Axis& repeats) {
  constexpr int64_t kUnit = sizeof(hn::TFromD<D>);
  const bool from_planes = block.inner.size == Channels;
  const int64_t pixels = from_planes ? block.outer.size : block.inner.size;
  const int64_t plane = from_planes ? block.inner.steps[1] : block.outer.steps[0];
  hn::Vec<D> v[4];
  for (int64_t repeat = 0; repeat < repeats.size; ++repeat) {
    std::byte* to = block.data[0] + repeat * repeats.steps[0];
    const std::byte* from = block.data[1] + repeat * repeats.steps[1];
    if (from_planes) {
      each_window(pixels, hn::Lanes(d), [&](int64_t i) HWY_ATTR {
#pragma GCC unroll 4
        for (int64_t c = 0; c < Channels; ++c) v[c] = load(d, from + c * plane + i * kUnit);
        store_channels<Channels>(v, d, to + i * Channels * kUnit);
      });
    } else {
      each_window(pixels, hn::Lanes(d), [&](int64_t i) HWY_ATTR {
        load_channels<Channels>(d, from + i * Channels * kUnit, v);
#pragma GCC unroll 4
        for (int64_t c = 0; c < Channels; ++c) store(v[c], d, to + c * plane + i * kUnit);
      });
    }
  }
}

void channels_kernel(const Block& block, const Axis& repeats, int64_t unit) {
  with_lanes(unit, [&](auto d) HWY_ATTR {
    with_channels(std::min(block.inner.size, block.outer.size),
                  [&](auto channels) HWY_ATTR { swap_channels<channels>(d, block, repeats); });
    return true;
  });
}

#if HWY_TARGET != HWY_SCALAR
/// Transposes one square of 16-byte rows for each 16 bytes of a vector. Shuffles within 16 bytes
/// are the cheap ones, so the loads put the squares side by side.
template <class D>
HWY_INLINE void transpose_squares(D d, std::byte* to, const int64_t* to_offsets,
                                  const std::byte* from, const int64_t* from_offsets) {
  constexpr size_t kSide = 16 / sizeof(hn::TFromD<D>);
  hn::Vec<D> v[kSide];
#pragma GCC unroll 16
  for (size_t r = 0; r < kSide; ++r) {
    if constexpr (hn::MaxLanes(D()) == kSide) {
      v[r] = load(d, from + from_offsets[r]);
    } else {
      const hn::Half<D> half;
      v[r] = hn::Combine(d, load(half, from + from_offsets[kSide + r]),
                         load(half, from + from_offsets[r]));
    }
  }
#pragma GCC unroll 4
  for (size_t shuffled = 1; shuffled < kSide; shuffled *= 2) {
    hn::Vec<D> next[kSide];
#pragma GCC unroll 8
    for (size_t r = 0; r < kSide / 2; ++r) {
      next[2 * r] = hn::InterleaveLower(d, v[r], v[r + kSide / 2]);
      next[2 * r + 1] = hn::InterleaveUpper(d, v[r], v[r + kSide / 2]);
    }
#pragma GCC unroll 16
    for (size_t r = 0; r < kSide; ++r) v[r] = next[r];
  }
  // From the last to the first, so that of rows with one offset the first stays.
#pragma GCC unroll 16
  for (size_t r = 1; r <= kSide; ++r) store(v[kSide - r], d, to + to_offsets[kSide - r]);
}

/// Goes a cache line's width at a time, so that each line is used whole before rows a power of two
/// apart push it out.
template <class D>
HWY_NOINLINE void transpose(D d, const Tile tile) {
  using T = hn::TFromD<D>;
  constexpr int64_t kUnit = sizeof(T);
  constexpr int64_t kSide = 16 / kUnit;
  constexpr int64_t kLanes = hn::MaxLanes(D());
  constexpr int64_t kPerLine = kCacheLine / kUnit;
  const int64_t rows = tile.rows.count;
  const int64_t columns = tile.columns.count;
  if constexpr (kLanes > kSide) {
    if (columns < kLanes) return transpose(hn::Full128<T>(), tile);
  }
  for (int64_t top = 0; top < rows; top += kPerLine) {
    const int64_t bottom = std::min(rows, top + kPerLine);
    for (int64_t left = 0; left < columns; left += kPerLine) {
      const int64_t right = std::min(columns, left + kPerLine);
      for (int64_t r = top; r < bottom; r += kSide) {
        const int64_t row = std::min(r, rows - kSide);
        for (int64_t c = left; c < right; c += kLanes) {
          const int64_t column = std::min(c, columns - kLanes);
          transpose_squares(d, tile.target + column * kUnit, tile.rows.offsets + row,
                            tile.source + row * kUnit, tile.columns.offsets + column);
        }
      }
    }
  }
}

/// The offsets of a side that is shorter than a square's, made up with copies of the last.
std::array<int64_t, 16> padded_offsets(const Side& side) {
  std::array<int64_t, 16> offsets;
  for (int64_t i = 0; i < 16; ++i) offsets[i] = side.offsets[std::min(i, side.count - 1)];
  return offsets;
}

constexpr int64_t kStagedLines = 128;

template <int64_t Pitch>
constexpr std::array<int64_t, kStagedLines> kStagedOffsets = [] {
  std::array<int64_t, kStagedLines> offsets{};
  for (int64_t i = 0; i < kStagedLines; ++i) offsets[i] = i * Pitch;
  return offsets;
}();

/// For a source that is stepped, or has too few rows: its columns are gathered first.
template <class D>
void gather_and_transpose(D d, const Tile& tile) {
  constexpr int64_t kUnit = sizeof(hn::TFromD<D>);
  constexpr int64_t kSide = 16 / kUnit;
  constexpr int64_t kPitch = 2 * kCacheLine;
  HWY_ALIGN std::byte buffer[kStagedLines * kPitch];
  const int64_t height = std::min(tile.rows.count, kPitch / kUnit);
  const int64_t width = std::min(tile.columns.count, kStagedLines);
  const auto padded = padded_offsets(tile.rows);
  each_window(tile.columns.count, width, [&](int64_t left) HWY_ATTR {
    each_window(tile.rows.count, height, [&](int64_t top) HWY_ATTR {
      const std::byte* from = tile.source + top * tile.rows.step;
      const int64_t* columns = tile.columns.offsets + left;
      if (tile.rows.step == kUnit) {
        with_short_mover(height * kUnit, [&](auto move) HWY_ATTR {
          for (int64_t c = 0; c < width; ++c) move(buffer + c * kPitch, from + columns[c]);
        });
      } else {
        for (int64_t c = 0; c < width; ++c) {
          gather_row(d, buffer + c * kPitch, from + columns[c], tile.rows.step, height);
        }
      }
      const int64_t* rows = height < kSide ? padded.data() : tile.rows.offsets + top;
      transpose(d, {tile.target + left * kUnit,
                    buffer,
                    {width, kUnit, kStagedOffsets<kPitch>.data()},
                    {std::max(height, kSide), kUnit, rows}});
    });
  });
}

/// For too few columns: whole squares go to a buffer, and the start of each row to the target.
template <class D>
void transpose_and_trim(D d, const Tile& tile) {
  constexpr int64_t kUnit = sizeof(hn::TFromD<D>);
  HWY_ALIGN std::byte buffer[kStagedLines * 16];
  const int64_t height = std::min(tile.rows.count, kStagedLines);
  const auto padded = padded_offsets(tile.columns);
  each_window(tile.rows.count, height, [&](int64_t top) HWY_ATTR {
    transpose(d, {buffer,
                  tile.source + top * kUnit,
                  {16 / kUnit, kUnit, padded.data()},
                  {height, kUnit, kStagedOffsets<16>.data()}});
    std::byte* to = tile.target;
    const int64_t* rows = tile.rows.offsets + top;
    with_short_mover(tile.columns.count * kUnit, [&](auto move) HWY_ATTR {
      for (int64_t r = 0; r < height; ++r) move(to + rows[r], buffer + r * 16);
    });
  });
}

/// False where vectors would be no faster than single units.
template <class D>
bool try_transpose(D d, const Tile& tile) {
  constexpr int64_t kUnit = sizeof(hn::TFromD<D>);
  constexpr int64_t kSide = 16 / kUnit;
  const int64_t rows = tile.rows.count;
  const int64_t columns = tile.columns.count;
  if (tile.columns.step != kUnit) return false;
  const bool is_dense = tile.rows.step == kUnit;
  if (is_dense && rows >= kSide && columns >= kSide) {
    transpose(d, tile);
    return true;
  }
  if constexpr (kUnit < 8) {
    if (columns >= kSide && rows >= (is_dense ? 4 : 16)) {
      gather_and_transpose(d, tile);
      return true;
    }
  }
  if constexpr (kUnit < 4) {
    if (is_dense && rows >= kSide && columns >= 4) {
      transpose_and_trim(d, tile);
      return true;
    }
  }
  return false;
}
#else
template <class D>
bool try_transpose(D /*d*/, const Tile& /*tile*/) {
  return false;
}
#endif

template <class Mover>
void move_units(Mover move, const Tile tile) {
  const Side rows = tile.rows;
  const Side columns = tile.columns;
  if (columns.count >= std::min<int64_t>(rows.count, 8)) {
    int64_t row = 0;
    // Four rows at a time use more of each source line while it is at hand.
    for (; row + 4 <= rows.count; row += 4) {
      std::byte* to[4];
      for (int64_t r = 0; r < 4; ++r) to[r] = tile.target + rows.offsets[row + r];
      for (int64_t c = 0; c < columns.count; ++c) {
        const std::byte* from = tile.source + row * rows.step + columns.offsets[c];
#pragma GCC unroll 4
        for (int64_t r = 0; r < 4; ++r) move(to[r] + c * columns.step, from + r * rows.step);
      }
    }
    for (; row < rows.count; ++row) {
      std::byte* to = tile.target + rows.offsets[row];
      const std::byte* from = tile.source + row * rows.step;
#pragma GCC unroll 4
      for (int64_t c = 0; c < columns.count; ++c) {
        move(to + c * columns.step, from + columns.offsets[c]);
      }
    }
    return;
  }
  for (int64_t column = 0; column < columns.count; ++column) {
    std::byte* to = tile.target + column * columns.step;
    const std::byte* from = tile.source + columns.offsets[column];
#pragma GCC unroll 4
    for (int64_t r = 0; r < rows.count; ++r) move(to + rows.offsets[r], from + r * rows.step);
  }
}

void tile_kernel(const Tile& tile, int64_t unit) {
  if (with_lanes(unit, [&](auto d) HWY_ATTR { return try_transpose(d, tile); })) return;
  with_mover(unit, [&](auto move) HWY_ATTR { move_units(move, tile); });
}

void lines_kernel(std::byte* target, const std::byte* source, int64_t nbytes, bool bypass_cache) {
  const hn::ScalableTag<uint64_t> d;
  const int64_t width = hn::Lanes(d) * sizeof(uint64_t);
  const int64_t head = std::min<int64_t>(nbytes, -reinterpret_cast<uintptr_t>(target) % kCacheLine);
  const int64_t tail = nbytes - (nbytes - head) % kCacheLine;
  if (head > 0) std::memcpy(target, source, head);
  for (int64_t at = head; at < tail; at += width) {
    if (bypass_cache) {
      hn::Stream(load(d, source + at), d, reinterpret_cast<uint64_t*>(target + at));
    } else {
      store(load(d, source + at), d, target + at);
    }
  }
  if (tail < nbytes) std::memcpy(target + tail, source + tail, nbytes - tail);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(rows_kernel);
HWY_EXPORT(channels_kernel);
HWY_EXPORT(tile_kernel);
HWY_EXPORT(lines_kernel);

/// The lanes of the widest vector of bytes.
constexpr int64_t kMostLanes = 32;

}  // namespace

void move_rows(const Block& block, int64_t unit) { HWY_DYNAMIC_DISPATCH(rows_kernel)(block, unit); }

bool swaps_channels(const Axis& inner, const Axis& outer, int64_t unit) {
  if (inner.steps[0] != unit || outer.steps[1] != unit) return false;
  if (unit > 8 || !std::has_single_bit(static_cast<uint64_t>(unit))) return false;
  const auto are_channels = [&](const Axis& channels, const Axis& pixels, size_t operand) {
    return channels.size >= 2 && channels.size <= 4 && pixels.size > 4 &&
           pixels.size * unit >= kMostLanes && pixels.steps[operand] == channels.size * unit;
  };
  return are_channels(inner, outer, 0) || are_channels(outer, inner, 1);
}

void swap_channels(const Block& block, const Axis& repeats, int64_t unit) {
  HWY_DYNAMIC_DISPATCH(channels_kernel)(block, repeats, unit);
}

void move_block(const Block& block, int64_t unit) {
  const auto is_dense = [&](const Axis& axis, size_t k) { return axis.steps[k] == unit; };
  const bool rows_are_dense = is_dense(block.inner, 0) && is_dense(block.inner, 1);
  if (rows_are_dense || block.outer.size == 1) return move_rows(block, unit);
  // From here on, the inner axis is the target's fastest.
  Block turned = block;
  if (block.outer.steps[0] < block.inner.steps[0]) std::swap(turned.inner, turned.outer);
  if (swaps_channels(turned.inner, turned.outer, unit)) {
    return swap_channels(turned, {1, {}}, unit);
  }
  const Axis& inner = turned.inner;
  const Axis& outer = turned.outer;
  if (!is_dense(inner, 0) || !is_dense(outer, 1) || inner.steps[1] == 0 ||
      std::min(inner.size, outer.size) * unit < 16) {
    if (inner.size < std::min<int64_t>(outer.size, 8)) std::swap(turned.inner, turned.outer);
    return move_rows(turned, unit);
  }
  constexpr int64_t kMostSide = 256;
  std::array<int64_t, kMostSide> in_source;
  std::array<int64_t, kMostSide> in_target;
  for (int64_t i = 0; i < std::min(inner.size, kMostSide); ++i) in_source[i] = i * inner.steps[1];
  for (int64_t i = 0; i < std::min(outer.size, kMostSide); ++i) in_target[i] = i * outer.steps[0];
  for (int64_t row = 0; row < outer.size; row += kMostSide) {
    for (int64_t column = 0; column < inner.size; column += kMostSide) {
      move_tile({turned.at(0, row, column),
                 turned.at(1, row, column),
                 {std::min(inner.size - column, kMostSide), unit, in_source.data()},
                 {std::min(outer.size - row, kMostSide), unit, in_target.data()}},
                unit);
    }
  }
}

void move_tile(const Tile& tile, int64_t unit) { HWY_DYNAMIC_DISPATCH(tile_kernel)(tile, unit); }

void move_lines(std::byte* target, const std::byte* source, int64_t nbytes, bool bypass_cache) {
  HWY_DYNAMIC_DISPATCH(lines_kernel)(target, source, nbytes, bypass_cache);
}

void finish_lines() { hwy::FlushStream(); }

}  // namespace strided::kernels
#endif
