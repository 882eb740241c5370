#include <algorithm>
#include <complex>
#include <utility>

#include "kernels/matrix.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matrix_loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// A panel of the right matrix, this deep and this wide, stays in the cache while all rows pass.
constexpr int64_t kPanelDepth = 128;
constexpr int64_t kPanelBytes = 1024;

template <class T>
HWY_INLINE T times(T a, T b) {
  if constexpr (kIsComplex<T>) {
    // std::complex would call a slow function that recovers infinities.
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return a * b;
  }
}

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
      auto sums = hn::Zero(d);
      for (; i + lanes <= count; i += lanes) {
        sums = hn::MulAdd(load(d, a + i * sizeof(T)), load(d, b + i * sizeof(T)), sums);
      }
      sum = hn::ReduceSum(d, sums);
    }
  }
  for (; i < count; ++i)
    sum += times(element_at<T>(a, i * a_stride), element_at<T>(b, i * b_stride));
  return sum;
}

/// Adds `depth` terms to a row of `columns` results, or sets the row to them.
template <class T>
HWY_INLINE void add_to_row(std::byte* target, const std::byte* left, int64_t left_stride,
                           const Matrix& right, int64_t depth, int64_t columns, bool adds) {
  int64_t j = 0;
  if constexpr (!kIsComplex<T>) {
    const hn::ScalableTag<T> d;
    const int64_t lanes = hn::Lanes(d);
    const auto add_vectors = [&]<size_t... kVector>(std::index_sequence<kVector...>) HWY_ATTR {
      constexpr int64_t kCount = sizeof...(kVector);
      for (; j + kCount * lanes <= columns; j += kCount * lanes) {
        const auto at = [&](size_t vector) { return (j + vector * lanes) * sizeof(T); };
        hn::Vec<decltype(d)> sums[] = {(adds ? load(d, target + at(kVector)) : hn::Zero(d))...};
        for (int64_t k = 0; k < depth; ++k) {
          const auto factor = hn::Set(d, element_at<T>(left, k * left_stride));
          const std::byte* row = right.data + k * right.row_stride * sizeof(T);
          ((sums[kVector] = hn::MulAdd(factor, load(d, row + at(kVector)), sums[kVector])), ...);
        }
        (store(sums[kVector], d, target + at(kVector)), ...);
      }
    };
    if (right.column_stride == 1) {
      add_vectors(std::make_index_sequence<4>());
      add_vectors(std::make_index_sequence<1>());
    }
  }
  for (; j < columns; ++j) {
    const T sum = dot<T>(left, left_stride, right.data + j * right.column_stride * sizeof(T),
                         right.row_stride, depth);
    store_element(adds ? element_at<T>(target, j) + sum : sum, target + j * sizeof(T));
  }
}

template <class T>
void multiply_as(const MatrixProduct& product) {
  constexpr int64_t kPanelColumns = kPanelBytes / sizeof(T);
  const auto [rows, depth, columns] = product.shape;
  const Matrix left = product.left;
  for (int64_t column = 0; column < columns; column += kPanelColumns) {
    for (int64_t k = 0; k < depth; k += kPanelDepth) {
      Matrix panel = product.right;
      panel.data += (k * panel.row_stride + column * panel.column_stride) * sizeof(T);
      for (int64_t row = 0; row < rows; ++row) {
        add_to_row<T>(product.target + (row * columns + column) * sizeof(T),
                      left.data + (row * left.row_stride + k * left.column_stride) * sizeof(T),
                      left.column_stride, panel, std::min(kPanelDepth, depth - k),
                      std::min(kPanelColumns, columns - column), product.adds || k > 0);
      }
    }
  }
}

void multiply_kernel(const MatrixProduct& product) {
  // Integers are unsigned, so that they wrap.
  if (product.dtype == kInt) return multiply_as<uint32_t>(product);
  if (product.dtype == kLong) return multiply_as<uint64_t>(product);
  if (product.dtype == kFloat) return multiply_as<float>(product);
  if (product.dtype == kDouble) return multiply_as<double>(product);
  if (product.dtype == kComplexFloat) return multiply_as<std::complex<float>>(product);
  multiply_as<std::complex<double>>(product);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(multiply_kernel);

}  // namespace

void multiply_by_loops(const MatrixProduct& product) {
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(product);
}

}  // namespace strided::kernels
#endif
