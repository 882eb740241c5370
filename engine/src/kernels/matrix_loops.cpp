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
constexpr int64_t kPanelDepth = 128;
constexpr int64_t kPanelBytes = 1024;

/// The sums of a tile, of this many rows and vectors, stay in registers.
constexpr int64_t kTileRows = 4;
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

/// Part of a product whose right matrix has dense rows.
template <class T>
struct Panel {
  T* target;
  int64_t target_stride;
  const T* left;
  int64_t left_row_stride;
  int64_t left_column_stride;
  const T* right;
  int64_t right_stride;
  int64_t depth;
  bool adds;

  /// A tile of one vector has `width` columns, which may be fewer than its lanes.
  template <int64_t kRows, int64_t kVectors>
  HWY_INLINE void fill_tile(int64_t row, int64_t column, size_t width) const {
    const hn::ScalableTag<T> d;
    const int64_t lanes = hn::Lanes(d);
    const auto read = [&](const T* from) HWY_ATTR {
      return kVectors == 1 ? hn::LoadN(d, from, width) : hn::LoadU(d, from);
    };
    const auto place = [&](int64_t i) {
      return target + (row + i / kVectors) * target_stride + column + i % kVectors * lanes;
    };
    hn::Vec<decltype(d)> sums[kRows * kVectors];
#pragma GCC unroll 16
    for (int64_t i = 0; i < kRows * kVectors; ++i) sums[i] = adds ? read(place(i)) : hn::Zero(d);
    for (int64_t k = 0; k < depth; ++k) {
#pragma GCC unroll 16
      for (int64_t i = 0; i < kRows * kVectors; ++i) {
        const T factor = left[(row + i / kVectors) * left_row_stride + k * left_column_stride];
        const T* others = right + k * right_stride + column + i % kVectors * lanes;
        sums[i] = hn::MulAdd(hn::Set(d, factor), read(others), sums[i]);
      }
    }
#pragma GCC unroll 16
    for (int64_t i = 0; i < kRows * kVectors; ++i) {
      kVectors == 1 ? hn::StoreN(sums[i], d, place(i), width) : hn::StoreU(sums[i], d, place(i));
    }
  }

  template <int64_t kRows>
  HWY_INLINE void fill_rows(int64_t row, int64_t column, int64_t end) const {
    const int64_t lanes = hn::Lanes(hn::ScalableTag<T>());
    for (; column + kTileVectors * lanes <= end; column += kTileVectors * lanes) {
      fill_tile<kRows, kTileVectors>(row, column, lanes);
    }
    for (; column < end; column += lanes) fill_tile<kRows, 1>(row, column, end - column);
  }
};

template <class T>
HWY_INLINE void multiply_by_tiles(const MatrixProduct& product) {
  constexpr int64_t kPanelColumns = kPanelBytes / sizeof(T);
  const auto [rows, depth, columns] = product.shape;
  const Matrix& left = product.left;
  const Matrix& right = product.right;
  for (int64_t column = 0; column < columns; column += kPanelColumns) {
    const int64_t end = std::min(column + kPanelColumns, columns);
    for (int64_t k = 0; k < depth; k += kPanelDepth) {
      const Panel<T> panel{reinterpret_cast<T*>(product.target),
                           columns,
                           reinterpret_cast<const T*>(left.data) + k * left.column_stride,
                           left.row_stride,
                           left.column_stride,
                           reinterpret_cast<const T*>(right.data) + k * right.row_stride,
                           right.row_stride,
                           std::min(kPanelDepth, depth - k),
                           product.adds || k > 0};
      int64_t row = 0;
      for (; row + kTileRows <= rows; row += kTileRows) {
        panel.template fill_rows<kTileRows>(row, column, end);
      }
      for (; row < rows; ++row) panel.template fill_rows<1>(row, column, end);
    }
  }
}

template <class T>
void multiply_as(MatrixProduct product, const Axis& repeats) {
  for (int64_t i = 0; i < repeats.size; ++i) {
    if constexpr (kIsComplex<T>) {
      multiply_by_dots<T>(product);
    } else {
      const bool has_dense_rows = product.right.column_stride == 1 && product.shape.columns > 1;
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
