#include "kernels/steps.hpp"

#include <algorithm>
#include <array>

#include "kernels/move.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/steps.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// While rows are scattered nothing else is read, so later ones are fetched then. Fetching while
/// gathering only gets in the way of the loads.
constexpr int64_t kFetchAhead = int64_t{12} << 10;

/// One vector of a dense row is spread over `Step` vectors, its windows, of the stepped one.
template <int64_t Unit, int64_t Step>
class Spread {
  /// Bytes are widened to be permuted, and a long unit takes several lanes.
  using Piece = hwy::UnsignedFromSize<HWY_MIN(Unit, 4)>;
  using Lane = std::conditional_t<Unit == 1, uint16_t, Piece>;
  using D = hn::ScalableTag<Lane>;
  using Pieces = hn::Rebind<Piece, D>;
  static constexpr int64_t kLanes = hn::MaxLanes(D());
  static constexpr int64_t kPerUnit = Unit / sizeof(Piece);
  static constexpr int64_t kBytes = kLanes * sizeof(Piece);

  struct Places {
    /// For each dense lane, its window and its lane there.
    std::array<Lane, kLanes> window;
    std::array<Lane, kLanes> lane;
    /// For each window's lanes, the dense lane; kLanes in a gap.
    std::array<std::array<Lane, kLanes>, Step> origin;
  };
  static constexpr Places kPlaces = [] {
    Places places{};
    for (auto& window : places.origin) window.fill(kLanes);
    for (int64_t i = 0; i < kLanes; ++i) {
      const int64_t at = i / kPerUnit * kPerUnit * Step + i % kPerUnit;
      places.window[i] = at / kLanes;
      places.lane[i] = at % kLanes;
      places.origin[at / kLanes][at % kLanes] = i;
    }
    return places;
  }();

  static HWY_INLINE hn::Vec<D> read(const std::byte* from, auto... count) {
    const auto pieces = load_elements<Piece>(Pieces(), from, count...);
    if constexpr (Unit == 1) {
      return hn::PromoteTo(D(), pieces);
    } else {
      return pieces;
    }
  }

  static HWY_INLINE hn::Vec<Pieces> narrowed(hn::Vec<D> lanes) {
    if constexpr (Unit == 1) {
      return hn::TruncateTo(Pieces(), lanes);
    } else {
      return lanes;
    }
  }

  /// How many of a window's lanes lie up to the last of `count` dense ones. The gap after that may
  /// be past the end of the storage.
  static HWY_INLINE int64_t reach(int64_t window, int64_t count) {
    return std::max<int64_t>((count - kPerUnit) * Step + kPerUnit - window * kLanes, 0);
  }

  static HWY_INLINE void gather_vector(std::byte* to, const std::byte* from, auto... count) {
    const D d;
    const auto lanes = hn::SetTableIndices(d, kPlaces.lane.data());
    auto dense = hn::Zero(d);
#pragma GCC unroll 4
    for (int64_t w = 0; w < Step; ++w) {
      const auto picked = hn::TableLookupLanes(read(from + w * kBytes, reach(w, count)...), lanes);
      dense = choose(hn::LoadU(d, kPlaces.window.data()) == hn::Set(d, w), picked, dense);
    }
    store(narrowed(dense), Pieces(), to);
  }

  static HWY_INLINE void scatter_vector(std::byte* to, const std::byte* from, auto... count) {
    const D d;
    const auto dense = read(from);
#pragma GCC unroll 4
    for (int64_t w = 0; w < Step; ++w) {
      __builtin_prefetch(to + w * kBytes + kFetchAhead);
      const auto origin = hn::LoadU(d, kPlaces.origin[w].data());
      const auto lanes = hn::IndicesFromVec(d, hn::And(origin, hn::Set(d, kLanes - 1)));
      const auto is_used = narrowed(origin) < hn::Set(Pieces(), std::min({kLanes, count...}));
      hn::BlendedStore(narrowed(hn::TableLookupLanes(dense, lanes)), is_used, Pieces(),
                       reinterpret_cast<Piece*>(to + w * kBytes));
    }
  }

 public:
  template <bool kGathers>
  static void move(const Block& block, int64_t /*unit*/) {
    const auto move_vector = [](auto... arguments) HWY_ATTR {
      kGathers ? gather_vector(arguments...) : scatter_vector(arguments...);
    };
    const int64_t length = block.inner.size * kPerUnit;
    for (int64_t row = 0; row < block.outer.size; ++row) {
      std::byte* to = block.at(0, row);
      const std::byte* from = block.at(1, row);
      int64_t left = length;
      for (; left > kLanes; left -= kLanes) {
        move_vector(to, from);
        to += kGathers ? kBytes : Step * kBytes;
        from += kGathers ? Step * kBytes : kBytes;
      }
      move_vector(to, from, left);
    }
  }
};

template <int64_t Unit, bool kGathers>
RowMover mover_for_step([[maybe_unused]] int64_t step) {
  if constexpr (kHasMaskedMoves) {
    if (step == 2 * Unit) return Spread<Unit, 2>::template move<kGathers>;
    if (step == 3 * Unit) return Spread<Unit, 3>::template move<kGathers>;
    if (step == 4 * Unit) return Spread<Unit, 4>::template move<kGathers>;
  }
  return move_rows;
}

template <bool kGathers>
RowMover mover_for(int64_t unit, int64_t step) {
  if (unit == 1) return mover_for_step<1, kGathers>(step);
  if (unit == 2) return mover_for_step<2, kGathers>(step);
  if (unit == 4) return mover_for_step<4, kGathers>(step);
  return unit == 8 ? mover_for_step<8, kGathers>(step) : mover_for_step<16, kGathers>(step);
}

RowMover find_mover(bool gathers, int64_t unit, int64_t step) {
  return gathers ? mover_for<true>(unit, step) : mover_for<false>(unit, step);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(find_mover);

RowMover gatherer_for(int64_t unit, int64_t step) {
  return HWY_DYNAMIC_DISPATCH(find_mover)(true, unit, step);
}

RowMover scatterer_for(int64_t unit, int64_t step) {
  return HWY_DYNAMIC_DISPATCH(find_mover)(false, unit, step);
}

}  // namespace strided::kernels
#endif
