#include <algorithm>
#include <complex>

#include "kernels/matrix.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matrix_loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// A panel of the right matrix, this deep and this wide, stays in the cache while all rows pass.
constexpr int64_t kPanelDepth = 256;
constexpr int64_t kPanelBytes = 1024;

/// The sums of a tile, of six rows and this many vectors, stay in registers.
constexpr int64_t kTileVectors = HWY_MAX_BYTES >= 64 ? 4 : 2;

/// Strides count elements.
template <class T>
HWY_INLINE T dot(const std::byte* a, int64_t a_stride, const std::byte* b, int64_t b_stride,
                 int64_t count) {
  T sum{};
  int64_t i = 0;
  if constexpr (!kIsComplex<T>) {
    const hn::ScalableTag<T> d;
    const int64_t lanes = hn::Lanes(d);
    if (a_stride == 1 && b_stride == 1 && count >= lanes) {
      const auto plus_term = [&](int64_t at, auto sums) HWY_ATTR {
        return hn::MulAdd(load(d, a + at * sizeof(T)), load(d, b + at * sizeof(T)), sums);
      };
      auto sums = hn::Zero(d);
      // Only one step in four waits for the running sums.
      for (; i + 4 * lanes <= count; i += 4 * lanes) {
        const auto two = plus_term(i + lanes, plus_term(i, hn::Zero(d)));
        sums = sums + plus_term(i + 3 * lanes, plus_term(i + 2 * lanes, two));
      }
      for (; i + lanes <= count; i += lanes) sums = plus_term(i, sums);
      sum = hn::ReduceSum(d, sums);
    }
  }
  for (; i < count; ++i)
    sum += times(element_at<T>(a, i * a_stride), element_at<T>(b, i * b_stride));
  return sum;
}

template <class T>
HWY_INLINE void multiply_by_dots(const MatrixProduct& product) {
  const auto [rows, depth, columns] = product.shape;
  const Matrix left = product.left;
  const Matrix right = product.right;
  const bool adds = product.adds;
  std::byte* target = product.target;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column, target += sizeof(T)) {
      const T sum =
          dot<T>(left.data + row * left.row_stride * sizeof(T), left.column_stride,
                 right.data + column * right.column_stride * sizeof(T), right.row_stride, depth);
      store_element(adds ? element_at<T>(target, 0) + sum : sum, target);
    }
  }
}

/// Part of a product whose right matrix has dense rows. A row of complex numbers is taken as one of
/// reals, which is multiplied by the real and by the imaginary parts on the left in turn.
template <class T>
struct Panel {
  using Lane = LaneFor<T>;
  using D = hn::ScalableTag<Lane>;
  static constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;
  static constexpr int64_t kLanes = hn::MaxLanes(D());

  /// Strides and the width count lanes.
  Lane* target;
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

  /// A tile that reaches past the last row does that row again. Its last vector may be a part.
  template <int64_t kSums, int64_t kVectors>
  HWY_NOINLINE void fill_tile(int64_t top, int64_t column) const {
    constexpr int64_t kRows = kSums / kParts;
    const D d;
    const size_t last_width = std::min(kLanes, width - column - (kVectors - 1) * kLanes);
    const auto read = [&](const Lane* start, int64_t v) HWY_ATTR {
      const bool is_whole = v + 1 < kVectors || (!kHasMaskedMoves && kVectors > 1);
      return is_whole ? hn::LoadU(d, start + v * kLanes)
                      : hn::LoadN(d, start + v * kLanes, last_width);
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
        const auto factor = hn::Set(d, factors[s / kParts][at + s % kParts]);
#pragma GCC unroll 4
        for (int64_t v = 0; v < kVectors; ++v)
          sums[s][v] = hn::MulAdd(factor, terms[v], sums[s][v]);
      }
    }
#pragma GCC unroll 6
    for (int64_t r = 0; r < kRows; ++r) {
      Lane* to = target + std::min(top + r, rows - 1) * target_stride + column;
#pragma GCC unroll 4
      for (int64_t v = 0; v < kVectors; ++v) {
        auto sum = sums[r * kParts][v];
        if constexpr (kIsComplex<T>) {
          const auto turned = hn::Reverse2(d, sums[r * kParts + 1][v]);
          sum = hn::OddEven(sum + turned, sum - turned);
        }
        v + 1 < kVectors ? hn::StoreU(sum, d, to + v * kLanes)
                         : hn::StoreN(sum, d, to + v * kLanes, last_width);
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

template <class T>
HWY_INLINE void multiply_by_tiles(const MatrixProduct& product) {
  using Lane = LaneFor<T>;
  constexpr int64_t kParts = Panel<T>::kParts;
  constexpr int64_t kPanelColumns = kPanelBytes / sizeof(T);
  const auto [rows, depth, columns] = product.shape;
  const Matrix& left = product.left;
  const Matrix& right = product.right;
  const auto at = [](std::byte* data, int64_t index) {
    return reinterpret_cast<Lane*>(data) + index * kParts;
  };
  // A panel that is read once is best read nearly in the order of memory.
  const int64_t panel_depth = rows <= 2 ? 8 : kPanelDepth;
  for (int64_t column = 0; column < columns; column += kPanelColumns) {
    for (int64_t k = 0; k < depth; k += panel_depth) {
      Panel<T>{at(product.target, column),
               columns * kParts,
               at(left.data, k * left.column_stride),
               left.row_stride * kParts,
               left.column_stride * kParts,
               at(right.data, k * right.row_stride + column),
               right.row_stride * kParts,
               rows,
               std::min(panel_depth, depth - k),
               std::min(kPanelColumns, columns - column) * kParts,
               product.adds || k > 0}
          .fill();
    }
  }
}

template <class T>
void multiply_as(MatrixProduct product, const Axis& repeats) {
  [[maybe_unused]] const bool has_dense_rows =
      product.right.column_stride == 1 && product.shape.columns > 1;
  for (int64_t i = 0; i < repeats.size; ++i) {
    if constexpr (HWY_TARGET == HWY_SCALAR) {
      multiply_by_dots<T>(product);
    } else {
      has_dense_rows ? multiply_by_tiles<T>(product) : multiply_by_dots<T>(product);
    }
    product.target += repeats.steps[0];
    product.left.data += repeats.steps[1];
    product.right.data += repeats.steps[2];
  }
}

void multiply_kernel(const MatrixProduct& product, const Axis& repeats) {
  // Integers are unsigned, so that they wrap.
  if (product.dtype == kInt) return multiply_as<uint32_t>(product, repeats);
  if (product.dtype == kLong) return multiply_as<uint64_t>(product, repeats);
  if (product.dtype == kFloat) return multiply_as<float>(product, repeats);
  if (product.dtype == kDouble) return multiply_as<double>(product, repeats);
  if (product.dtype == kComplexFloat) return multiply_as<std::complex<float>>(product, repeats);
  multiply_as<std::complex<double>>(product, repeats);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(multiply_kernel);

}  // namespace

void multiply_by_loops(const MatrixProduct& product, const Axis& repeats) {
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(product, repeats);
}

}  // namespace strided::kernels
#endif
