#include "kernels/positions.hpp"

#include <algorithm>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/positions.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

template <bool kAdds>
HWY_INLINE bool locate_run(const Locator locator, const PositionRun run, int64_t* offsets) {
  const hn::ScalableTag<int64_t> d;
  const hn::RebindToUnsigned<decltype(d)> unsigned_d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  uint64_t highest = 0;
  int64_t i = 0;
  const auto by_vectors = [&](auto next_positions) HWY_ATTR {
    const auto wrap = hn::Set(d, static_cast<int64_t>(locator.wrap));
    const auto step = hn::Set(d, locator.step);
    auto highs = hn::Zero(unsigned_d);
    for (; i + lanes <= run.count; i += lanes) {
      const auto given = next_positions();
      const auto from_start = hn::Add(given, hn::And(hn::BroadcastSignBit(given), wrap));
      highs = hn::Max(highs, hn::BitCast(unsigned_d, from_start));
      const auto shifts = hn::Mul(from_start, step);
      hn::StoreU(kAdds ? hn::Add(shifts, hn::LoadU(d, offsets + i)) : shifts, d, offsets + i);
    }
    highest = hn::ReduceMax(unsigned_d, highs);
  };
  if (run.count < lanes) {
    // Too few to pay for the set-up.
  } else if (run.step == 0) {
    by_vectors([only = locator.read(run.data), d]() HWY_ATTR { return hn::Set(d, only); });
  } else if (locator.is_int32 && run.step == sizeof(int32_t)) {
    by_vectors([&]() HWY_ATTR {
      const hn::Rebind<int32_t, decltype(d)> narrow_d;
      return hn::PromoteTo(d, load(narrow_d, run.data + i * sizeof(int32_t)));
    });
  } else if (!locator.is_int32 && run.step == sizeof(int64_t)) {
    by_vectors([&]() HWY_ATTR { return load(d, run.data + i * sizeof(int64_t)); });
  }
  for (; i < run.count; ++i) {
    const uint64_t from_start = locator.from_start(locator.read(run.data + i * run.step));
    highest = std::max(highest, from_start);
    offsets[i] = static_cast<int64_t>(from_start * locator.step + (kAdds ? offsets[i] : 0));
  }
  return highest < locator.size;
}

/// Moved on by the wrap, all positions that are inside lie in one range from 0.
template <class Position>
HWY_INLINE bool all_below(uint64_t limit, uint64_t wrap, const PositionRun run) {
  const hn::ScalableTag<uint64_t> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  int64_t i = 0;
  if (run.step == sizeof(Position) && run.count >= lanes) {
    const hn::RebindToSigned<decltype(d)> signed_d;
    auto highs = hn::Zero(d);
    for (; i + lanes <= run.count; i += lanes) {
      const auto given = load(hn::Rebind<Position, decltype(d)>(), run.data + i * run.step);
      if constexpr (sizeof(Position) == 8) {
        highs = hn::Max(highs, hn::BitCast(d, given) + hn::Set(d, wrap));
      } else {
        highs = hn::Max(highs, hn::BitCast(d, hn::PromoteTo(signed_d, given)) + hn::Set(d, wrap));
      }
    }
    if (hn::ReduceMax(d, highs) >= limit) return false;
  }
  // A branch that is never taken costs less than a running maximum.
#pragma GCC unroll 4
  for (; i < run.count; ++i) {
    if (load_element<Position>(run.data + i * run.step) + wrap >= limit) return false;
  }
  return true;
}

bool check_positions(const Locator& locator, const PositionRun& run) {
  const uint64_t limit = locator.size + locator.wrap;
  return locator.is_int32 ? all_below<int32_t>(limit, locator.wrap, run)
                          : all_below<int64_t>(limit, locator.wrap, run);
}

bool locate_positions(const Locator& locator, const PositionRun& run, int64_t* offsets, bool adds) {
  return adds ? locate_run<true>(locator, run, offsets) : locate_run<false>(locator, run, offsets);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(check_positions);
HWY_EXPORT(locate_positions);

bool lie_inside(const Locator& locator, const PositionRun& run) {
  return HWY_DYNAMIC_DISPATCH(check_positions)(locator, run);
}

bool locate(const Locator& locator, const PositionRun& run, int64_t* offsets, bool adds) {
  return HWY_DYNAMIC_DISPATCH(locate_positions)(locator, run, offsets, adds);
}

}  // namespace strided::kernels
#endif
