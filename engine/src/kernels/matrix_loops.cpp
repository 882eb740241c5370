#include <algorithm>
#include <complex>

#include "kernels/matrix.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matrix_loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/panel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// A panel of the right matrix, this deep and this wide, stays in the cache while all rows pass.
constexpr int64_t kPanelDepth = 256;
constexpr int64_t kPanelBytes = 1024;

/// What elements of type T are multiplied as. Integers are unsigned, so that they wrap.
template <class T>
using Wide = std::conditional_t<sizeof(T) >= 4, T,
                                std::conditional_t<std::is_integral_v<T>, uint32_t, float>>;

template <class T>
HWY_INLINE Wide<T> number_at(const std::byte* run, int64_t index) {
  return static_cast<Wide<T>>(element_at<T>(run, index));
}

template <class T, class D>
HWY_INLINE hn::Vec<D> vector_at(D d, const std::byte* run, int64_t index) {
  if constexpr (std::is_integral_v<T> && sizeof(T) < 4) {
    return hn::PromoteTo(d, load(hn::Rebind<T, D>(), run + index * sizeof(T)));
  } else {
    return load_elements<T>(d, run + index * sizeof(T));
  }
}

/// Strides count elements.
template <class T>
HWY_INLINE Wide<T> dot(const std::byte* a, int64_t a_stride, const std::byte* b, int64_t b_stride,
                       int64_t count) {
  if constexpr (!kIsComplex<T>) {
    const hn::ScalableTag<Wide<T>> d;
    const int64_t lanes = hn::Lanes(d);
    if (a_stride == 1 && b_stride == 1 && count >= lanes) {
      const auto plus_term = [&](int64_t at, auto sums) HWY_ATTR {
        return hn::MulAdd(vector_at<T>(d, a, at), vector_at<T>(d, b, at), sums);
      };
      auto sums = hn::Zero(d);
      int64_t i = 0;
      // Only one step in four waits for the running sums.
      for (; i + 4 * lanes <= count; i += 4 * lanes) {
        const auto two = plus_term(i + lanes, plus_term(i, hn::Zero(d)));
        sums = sums + plus_term(i + 3 * lanes, plus_term(i + 2 * lanes, two));
      }
      for (; i + lanes <= count; i += lanes) sums = plus_term(i, sums);
      // The last vector starts with terms that are in already.
      const auto counted = hn::FirstN(d, lanes - (count - i));
      return hn::ReduceSum(d, choose(counted, sums, plus_term(count - lanes, sums)));
    }
  }
  Wide<T> sum{};
  for (int64_t i = 0; i < count; ++i) {
    sum += times(number_at<T>(a, i * a_stride), number_at<T>(b, i * b_stride));
  }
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
    for (int64_t column = 0; column < columns; ++column, target += sizeof(Wide<T>)) {
      const Wide<T> sum =
          dot<T>(left.data + row * left.row_stride * sizeof(T), left.column_stride,
                 right.data + column * right.column_stride * sizeof(T), right.row_stride, depth);
      store_element(adds ? element_at<Wide<T>>(target, 0) + sum : sum, target);
    }
  }
}

/// Adds kRows rows of `matrix`, each times its factor, to `count` sums, which fill a vector.
template <class T, int64_t kRows>
HWY_INLINE void add_scaled_rows(std::byte* sums, int64_t count, const std::byte* factors,
                                int64_t factor_stride, const std::byte* matrix, int64_t pitch) {
  const hn::ScalableTag<Wide<T>> d;
  const int64_t lanes = hn::Lanes(d);
  hn::Vec<decltype(d)> scales[kRows];
#pragma GCC unroll 4
  for (int64_t k = 0; k < kRows; ++k)
    scales[k] = hn::Set(d, number_at<T>(factors, k * factor_stride));
  const auto sums_at = [&](int64_t i) HWY_ATTR {
    auto terms = scales[0] * vector_at<T>(d, matrix, i);
#pragma GCC unroll 4
    for (int64_t k = 1; k < kRows; ++k) {
      terms = hn::MulAdd(scales[k], vector_at<T>(d, matrix, k * pitch + i), terms);
    }
    return terms + vector_at<Wide<T>>(d, sums, i);
  };
  // It may overlap the one before, so it is read before that is written.
  const auto last = sums_at(count - lanes);
  for (int64_t i = 0; i < count - lanes; i += lanes)
    store(sums_at(i), d, sums + i * sizeof(Wide<T>));
  store(last, d, sums + (count - lanes) * sizeof(Wide<T>));
}

/// One row by a matrix with dense rows, which is read once and so in the order of memory.
template <class T>
HWY_NOINLINE void multiply_row(const MatrixProduct& product) {
  constexpr int64_t kCachedSums = 4096;
  const auto [rows, depth, columns] = product.shape;
  const int64_t step = product.left.column_stride;
  const int64_t pitch = product.right.row_stride;
  for (int64_t column = 0, count = 0; column < columns; column += count) {
    count = columns - column < 2 * kCachedSums ? columns - column : kCachedSums;
    std::byte* sums = product.target + column * sizeof(Wide<T>);
    if (!product.adds) std::fill_n(sums, count * sizeof(Wide<T>), std::byte{0});
    for (int64_t k = 0; k < depth;) {
      const std::byte* factors = product.left.data + k * step * sizeof(T);
      const std::byte* matrix = product.right.data + (k * pitch + column) * sizeof(T);
      const bool by_four = k + 4 <= depth;
      by_four ? add_scaled_rows<T, 4>(sums, count, factors, step, matrix, pitch)
              : add_scaled_rows<T, 1>(sums, count, factors, step, matrix, pitch);
      k += by_four ? 4 : 1;
    }
  }
}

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
HWY_INLINE void multiply_one(const MatrixProduct& product) {
  const auto [rows, depth, columns] = product.shape;
  const Matrix& left = product.left;
  const Matrix& right = product.right;
  if constexpr (!kIsComplex<T>) {
    if (rows == 1 && columns >= kLeastScaledRow && right.column_stride == 1) {
      return multiply_row<T>(product);
    }
    if (columns == 1 && rows >= kLeastScaledRow && left.row_stride == 1) {
      return multiply_row<T>({product.dtype,
                              {1, depth, rows},
                              product.target,
                              right.transposed(),
                              left.transposed(),
                              product.adds});
    }
  }
  if constexpr (std::is_same_v<T, Wide<T>> && HWY_TARGET != HWY_SCALAR) {
    if (right.column_stride == 1 && columns > 1) return multiply_by_tiles<T>(product);
  }
  multiply_by_dots<T>(product);
}

template <class T>
void multiply_as(MatrixProduct product, const Axis& repeats) {
  for (int64_t i = 0; i < repeats.size; ++i) {
    multiply_one<T>(product);
    product.target += repeats.steps[0];
    product.left.data += repeats.steps[1];
    product.right.data += repeats.steps[2];
  }
}

void multiply_kernel(const MatrixProduct& product, const Axis& repeats) {
  // A sign would reach only bits of the sums that the narrow result drops.
  if (elementSize(product.dtype) == 1) return multiply_as<uint8_t>(product, repeats);
  if (product.dtype == kShort) return multiply_as<uint16_t>(product, repeats);
  if (product.dtype == kHalf) return multiply_as<Half>(product, repeats);
  if (product.dtype == kBFloat16) return multiply_as<BFloat16>(product, repeats);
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
