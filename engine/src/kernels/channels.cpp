#include "kernels/channels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/repeat.hpp"

// Wider vectors would leave more short rows to plain loops.
#define STRIDED_ONLY_NARROW_TARGETS
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/channels.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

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

/// A dense row from units `step` apart. Vectors serve every second, third or fourth.
template <class D>
HWY_INLINE void gather_row(D d, std::byte* to, const std::byte* from, int64_t step, int64_t count) {
  constexpr int64_t kUnit = sizeof(hn::TFromD<D>);
  const int64_t lanes = hn::Lanes(d);
  if (count <= lanes || step % kUnit != 0 || step > 4 * kUnit) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kUnit, from + i * step, kUnit);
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
  if (block.inner.steps[1] == 0) {
    repeat_along_rows(block, sizeof(hn::TFromD<D>));
    return true;
  }
  for (int64_t row = 0; row < block.outer.size; ++row) {
    gather_row(d, block.at(0, row), block.at(1, row), block.inner.steps[1], block.inner.size);
  }
  return true;
}

bool gather_kernel(const Block& block, int64_t unit) {
  return with_lanes(unit, [&](auto d) HWY_ATTR { return gather_rows(d, block); });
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

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(gather_kernel);
HWY_EXPORT(channels_kernel);

/// The lanes of the widest vector of bytes.
constexpr int64_t kMostLanes = 32;

}  // namespace

bool try_gather_rows(const Block& block, int64_t unit) {
  return HWY_DYNAMIC_DISPATCH(gather_kernel)(block, unit);
}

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

}  // namespace strided::kernels
#endif
