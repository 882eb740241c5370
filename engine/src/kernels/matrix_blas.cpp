#ifdef STRIDED_HAS_CBLAS
#include <cblas.h>
#endif

#include <algorithm>
#include <complex>
#include <optional>
#include <utility>

#include "kernels/matrix.hpp"
#include "layout/arithmetic.hpp"

namespace strided::kernels {
namespace {

/// A matrix as a CBLAS describes it: dense rows or, if transposed, dense columns, `pitch` apart.
struct Described {
  bool is_transposed;
  int pitch;
};

std::optional<Described> describe(const Matrix& matrix, int64_t rows, int64_t columns) {
  for (const bool is_transposed : {false, true}) {
    const auto [runs, length] = is_transposed ? std::pair(columns, rows) : std::pair(rows, columns);
    const int64_t step = is_transposed ? matrix.row_stride : matrix.column_stride;
    const int64_t gap = is_transposed ? matrix.column_stride : matrix.row_stride;
    const int64_t pitch = runs == 1 ? length : gap;
    if ((step == 1 || length == 1) && pitch >= length && std::in_range<int>(pitch)) {
      return Described{is_transposed, static_cast<int>(pitch)};
    }
  }
  return std::nullopt;
}

#ifdef STRIDED_HAS_CBLAS
/// Real factors are passed by value, and complex ones by address.
template <class T>
auto passed(const T& factor) {
  if constexpr (std::is_floating_point_v<T>) {
    return factor;
  } else {
    return &factor;
  }
}

/// A complex dot product that returns its result, as the real ones do.
template <class T, auto kDotInto>
T complex_dot(int count, const T* left, int left_step, const T* right, int right_step) {
  T sum;
  kDotInto(count, left, left_step, right, right_step, &sum);
  return sum;
}

template <class T>
void call(const MatrixProduct& product, auto gemm, auto gemv, auto dot) {
  const auto rows = static_cast<int>(product.shape.rows);
  const auto depth = static_cast<int>(product.shape.depth);
  const auto columns = static_cast<int>(product.shape.columns);
  const Described left = *describe(product.left, rows, depth);
  const Described right = *describe(product.right, depth, columns);
  const auto* left_data = reinterpret_cast<const T*>(product.left.data);
  const auto* right_data = reinterpret_cast<const T*>(product.right.data);
  auto* target = reinterpret_cast<T*>(product.target);
  const T one = 1;
  const T kept = product.adds ? 1 : 0;
  const auto flag = [](bool is_transposed) { return is_transposed ? CblasTrans : CblasNoTrans; };

  const auto times_vector = [&](const T* matrix, Described layout, int length, const T* vector,
                                int step) {
    gemv(CblasRowMajor, flag(layout.is_transposed), layout.is_transposed ? depth : length,
         layout.is_transposed ? length : depth, passed(one), matrix, layout.pitch, vector, step,
         passed(kept), target, 1);
  };
  const int left_step = left.is_transposed ? left.pitch : 1;
  const int right_step = right.is_transposed ? 1 : right.pitch;
  if (rows == 1 && columns == 1) {
    const T sum = dot(depth, left_data, left_step, right_data, right_step);
    *target = product.adds ? *target + sum : sum;
  } else if (columns == 1) {
    times_vector(left_data, left, rows, right_data, right_step);
  } else if (rows == 1) {
    times_vector(right_data, {!right.is_transposed, right.pitch}, columns, left_data, left_step);
  } else {
    gemm(CblasRowMajor, flag(left.is_transposed), flag(right.is_transposed), rows, columns, depth,
         passed(one), left_data, left.pitch, right_data, right.pitch, passed(kept), target,
         columns);
  }
}
#endif

}  // namespace

bool blas_starts_no_threads(ScalarType dtype, const ProductShape& shape) {
  // The sizes are OpenBLAS's, which prints a warning if it starts threads from within OpenMP's.
  const int64_t work = saturating_product(shape.rows * shape.columns, shape.depth);
  if (shape.rows == 1 || shape.columns == 1) return work < (isComplexType(dtype) ? 4096 : 9216);
  return work <= int64_t{1} << (isComplexType(dtype) ? 15 : 18);
}

bool suits_blas(const Matrix& matrix, int64_t rows, int64_t columns) {
  return describe(matrix, rows, columns).has_value();
}

#ifdef STRIDED_HAS_CBLAS
bool has_blas_for(ScalarType dtype, const ProductShape& shape) {
  return !isIntegralType(dtype, true) && product_dtype(dtype) == dtype &&
         std::in_range<int>(std::max({shape.rows, shape.depth, shape.columns}));
}

void multiply_by_blas(const MatrixProduct& product) {
  switch (product.dtype) {
    case kFloat:
      return call<float>(product, cblas_sgemm, cblas_sgemv, cblas_sdot);
    case kDouble:
      return call<double>(product, cblas_dgemm, cblas_dgemv, cblas_ddot);
    case kComplexFloat:
      return call<std::complex<float>>(product, cblas_cgemm, cblas_cgemv,
                                       complex_dot<std::complex<float>, cblas_cdotu_sub>);
    default:
      return call<std::complex<double>>(product, cblas_zgemm, cblas_zgemv,
                                        complex_dot<std::complex<double>, cblas_zdotu_sub>);
  }
}
#else
bool has_blas_for(ScalarType /*dtype*/, const ProductShape& /*shape*/) { return false; }

void multiply_by_blas(const MatrixProduct& product) { multiply_by_loops(product); }
#endif

}  // namespace strided::kernels
