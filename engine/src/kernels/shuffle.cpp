#include "kernels/shuffle.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#define STRIDED_ONLY_BYTE_SHUFFLE_TARGET
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/shuffle.cpp"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file once for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

bool has_kernel() { return HWY_TARGET == HWY_AVX3_DL; }

#if HWY_TARGET == HWY_AVX3_DL
namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::FixedTag<uint8_t, Shuffle::kBytes>;

HWY_INLINE hn::Mask<Bytes> mask_of(const uint64_t& bits) {
  return hn::LoadMaskBits(Bytes(), reinterpret_cast<const uint8_t*>(&bits));
}

/// Several patches at a time share the loads of each window's masks.
template <size_t Count, bool Fetches>
HWY_INLINE void shuffle_patches(const Tile& tile, const Offsets* corners, const Shuffle& patch,
                                hn::Vec<Bytes> picks, hn::Mask<Bytes> whole) {
  const Bytes d;
  const auto indices = hn::IndicesFromVec(d, picks);
  hn::Vec<Bytes> runs[Count];
  const std::byte* starts[Count];
#pragma GCC unroll 4
  for (size_t i = 0; i < Count; ++i) {
    runs[i] = hn::Zero(d);
    starts[i] = tile.source + corners[i].source;
  }
  for (size_t w = 0; w < patch.window_count; ++w) {
    const Shuffle::Window& window = patch.windows[w];
    const auto reads = mask_of(window.reads);
    const auto writes = mask_of(window.writes);
#pragma GCC unroll 4
    for (size_t i = 0; i < Count; ++i) {
      const std::byte* from = starts[i] + window.offset;
      if (Fetches) fetch_line(from, tile.ahead.source);
      const auto loaded = hn::MaskedLoad(reads, d, reinterpret_cast<const uint8_t*>(from));
      runs[i] = hn::IfThenElse(writes, hn::TableLookupLanes(loaded, indices), runs[i]);
    }
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < Count; ++i) {
    std::byte* to = tile.target + corners[i].target;
    if (Fetches) fetch_line(to, tile.ahead.target);
    hn::BlendedStore(runs[i], whole, d, reinterpret_cast<uint8_t*>(to));
  }
}

template <bool Fetches>
void shuffle_tile(const Tile tile, const Shuffle& patch) {
  const auto picks = hn::LoadU(Bytes(), patch.picks.data());
  const auto whole = mask_of(patch.writes);
  const Offsets* next = tile.patches.begin();
  for (; tile.patches.end() - next >= 4; next += 4) {
    shuffle_patches<4, Fetches>(tile, next, patch, picks, whole);
  }
  for (; next != tile.patches.end(); ++next)
    shuffle_patches<1, Fetches>(tile, next, patch, picks, whole);
}

void shuffle_kernel(const Tile& tile, const Shuffle& patch) {
  tile.traffic == Traffic::Cached ? shuffle_tile<false>(tile, patch)
                                  : shuffle_tile<true>(tile, patch);
}
#else
void shuffle_kernel(const Tile& /*tile*/, const Shuffle& /*patch*/) {}
#endif

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(has_kernel);
HWY_EXPORT(shuffle_kernel);

bool Shuffle::is_available() { return HWY_DYNAMIC_DISPATCH(has_kernel)(); }

bool Shuffle::cover(IntArrayRef offsets, int64_t unit, size_t most_windows) {
  constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  const auto low_bits = [](int64_t count) { return ~uint64_t{0} >> (kBytes - count); };
  writes = 0;
  picks = {};
  window_count = 0;
  // Each window starts at the lowest unit that is left.
  uint64_t left = 0;
  for (size_t i = 0; i < offsets.size(); ++i) left |= uint64_t{offsets[i] != kGap} << i;
  for (int64_t start = 0; start != kNone;) {
    if (window_count >= std::min(most_windows, kMostWindows)) return false;
    Window window{std::exchange(start, kNone), 0, 0};
    for (uint64_t rest = left; rest != 0; rest &= rest - 1) {
      const int i = std::countr_zero(rest);
      const int64_t at = offsets[i] - window.offset;
      if (at + unit > kBytes) {
        start = std::min(start, offsets[i]);
        continue;
      }
      left ^= uint64_t{1} << i;
      window.reads |= low_bits(unit) << at;
      window.writes |= low_bits(unit) << (i * unit);
      for (int64_t b = 0; b < unit; ++b) picks[i * unit + b] = static_cast<uint8_t>(at + b);
    }
    writes |= window.writes;
    windows[window_count++] = window;
  }
  return true;
}

void Shuffle::move(const Tile& tile) const { HWY_DYNAMIC_DISPATCH(shuffle_kernel)(tile, *this); }

}  // namespace strided::kernels
#endif
