// The register tiles of a matrix product. Highway includes this once for each target.
#if defined(STRIDED_KERNELS_PANEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDED_KERNELS_PANEL_INL
#undef STRIDED_KERNELS_PANEL_INL
#else
#define STRIDED_KERNELS_PANEL_INL
#endif

#include <algorithm>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {

/// The sums of a tile, of six rows and this many vectors, stay in registers.
inline constexpr int64_t kTileVectors = HWY_MAX_BYTES >= 64 ? 4 : 2;

/// Part of a product whose right matrix has dense rows. A row of complex numbers is taken as one of
/// reals, which is multiplied by the real and by the imaginary parts on the left in turn.
/// For bfloat16, each lane of the two matrices holds a pair that are neighbours along the depth.
template <class T>
struct Panel {
  using Lane = LaneFor<T>;
  using D = hn::ScalableTag<Lane>;
  static constexpr bool kByPairs = std::is_same_v<T, BFloat16>;
  using Result = std::conditional_t<kByPairs, T, Lane>;
  static constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;
  static constexpr int64_t kLanes = hn::MaxLanes(D());

  /// Strides and the width count lanes.
  Result* target;
  int64_t target_stride;
  const Lane* left;
  int64_t left_row_stride;
  int64_t left_column_stride;
  const Lane* right;
  int64_t right_stride;
  int64_t rows;
  int64_t depth;
  int64_t width;
  bool adds;

  static HWY_INLINE hn::Vec<D> plus_product(hn::Vec<D> sum, hn::Vec<D> a, hn::Vec<D> b) {
    if constexpr (kByPairs) {
      const hn::Repartition<hwy::bfloat16_t, D> halves;
      auto rest = hn::Zero(D());
      sum = hn::ReorderWidenMulAccumulate(D(), hn::BitCast(halves, a), hn::BitCast(halves, b), sum,
                                          rest);
      return hn::RearrangeToOddPlusEven(sum, rest);
    } else {
      return hn::MulAdd(a, b, sum);
    }
  }

  /// A tile that reaches past the last row does that row again. Its last vector may be a part.
  template <int64_t kSums, int64_t kVectors>
  HWY_NOINLINE void fill_tile(int64_t top, int64_t column) const {
    constexpr int64_t kRows = kSums / kParts;
    const D d;
    const int64_t last_width = std::min(kLanes, width - column - (kVectors - 1) * kLanes);
    const auto read = [&]<class Element>(const Element* start, int64_t v) HWY_ATTR {
      const auto* from = reinterpret_cast<const std::byte*>(start + v * kLanes);
      const bool is_whole = v + 1 < kVectors || (!kHasMaskedMoves && kVectors > 1);
      return is_whole ? load_elements<Element>(d, from)
                      : load_elements<Element>(d, from, last_width);
    };
    const Lane* factors[kRows];
    hn::Vec<D> sums[kSums][kVectors];
#pragma GCC unroll 6
    for (int64_t s = 0; s < kSums; ++s) {
      const int64_t row = std::min(top + s / kParts, rows - 1);
      factors[s / kParts] = left + row * left_row_stride;
#pragma GCC unroll 4
      for (int64_t v = 0; v < kVectors; ++v) {
        sums[s][v] =
            adds && s % kParts == 0 ? read(target + row * target_stride + column, v) : hn::Zero(d);
      }
    }
    const Lane* others = right + column;
    for (int64_t k = 0, at = 0; k < depth; ++k, at += left_column_stride, others += right_stride) {
      hn::Vec<D> terms[kVectors];
#pragma GCC unroll 4
      for (int64_t v = 0; v < kVectors; ++v) terms[v] = read(others, v);
#pragma GCC unroll 6
      for (int64_t s = 0; s < kSums; ++s) {
        const Lane* own = factors[s / kParts] + at + s % kParts;
        const auto factor = hn::Set(d, load_element<Lane>(reinterpret_cast<const std::byte*>(own)));
#pragma GCC unroll 4
        for (int64_t v = 0; v < kVectors; ++v)
          sums[s][v] = plus_product(sums[s][v], factor, terms[v]);
      }
    }
#pragma GCC unroll 6
    for (int64_t r = 0; r < kRows; ++r) {
      Result* results = target + std::min(top + r, rows - 1) * target_stride + column;
#pragma GCC unroll 4
      for (int64_t v = 0; v < kVectors; ++v) {
        auto sum = sums[r * kParts][v];
        if constexpr (kIsComplex<T>) {
          const auto turned = hn::Reverse2(d, sums[r * kParts + 1][v]);
          sum = hn::OddEven(sum + turned, sum - turned);
        }
        auto* to = reinterpret_cast<std::byte*>(results + v * kLanes);
        v + 1 < kVectors ? store_elements<Result>(sum, d, to)
                         : store_elements<Result>(sum, d, to, last_width);
      }
    }
  }

  template <int64_t kSums>
  HWY_INLINE void fill_rows(int64_t top) const {
    int64_t column = 0;
    for (; column + kTileVectors * kLanes <= width; column += kTileVectors * kLanes) {
      fill_tile<kSums, kTileVectors>(top, column);
    }
    if constexpr (kHasMaskedMoves) {
      if (width - column > 3 * kLanes) return fill_tile<kSums, 4>(top, column);
      if (width - column > 2 * kLanes) return fill_tile<kSums, 3>(top, column);
      if (width - column > kLanes) return fill_tile<kSums, 2>(top, column);
    }
    for (; column < width; column += kLanes) fill_tile<kSums, 1>(top, column);
  }

  HWY_INLINE void fill() const {
    int64_t top = 0;
    for (; (rows - top) * kParts > 4; top += 6 / kParts) fill_rows<6>(top);
    if (top < rows) (rows - top) * kParts > 2 ? fill_rows<4>(top) : fill_rows<2>(top);
  }
};

}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
