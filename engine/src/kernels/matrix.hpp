#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/matmul.hpp"
#include "kernels/plan.hpp"

// One product of two matrices, by a CBLAS or by the engine's own loops.
namespace strided::kernels {

/// Strides count elements.
struct Matrix {
  std::byte* data;
  int64_t row_stride;
  int64_t column_stride;

  Matrix transposed() const { return {data, column_stride, row_stride}; }
};

struct MatrixProduct {
  /// That of the two matrices. The target has its `product_dtype`, except in `multiply_by_pairs`.
  ScalarType dtype;
  ProductShape shape;
  /// Row-major and dense.
  std::byte* target;
  Matrix left;
  Matrix right;
  bool adds;
};

/// Whether the build has a CBLAS, and it takes this dtype and these sizes.
bool has_blas_for(ScalarType dtype, const ProductShape& shape);
/// Whether a CBLAS does such a product on the calling thread, so that ours may share out a batch.
bool blas_starts_no_threads(ScalarType dtype, const ProductShape& shape);
/// Whether a CBLAS can read such a matrix where it lies.
bool suits_blas(const Matrix& matrix, int64_t rows, int64_t columns);
/// Both matrices suit it.
void multiply_by_blas(const MatrixProduct& product);

/// Whether the loops want such a right matrix in dense columns, as its rows are too short.
inline bool wants_columns(ScalarType dtype, const ProductShape& shape) {
  const auto unit = static_cast<int64_t>(elementSize(product_dtype(dtype)));
  // Each dot ends with a sum of its lanes, which takes as long as a dozen steps of a tile.
  return shape.columns * unit < 32 && shape.depth * shape.columns > 64 &&
         shape.depth > 12 * shape.columns;
}

/// Whether a right matrix that lies in columns is read too seldom to pay for turning it.
inline bool few_rows_read_long_columns(const ProductShape& shape) {
  return shape.rows <= 8 && shape.depth >= 64;
}

/// Up to this many multiplications, a call of a CBLAS or a copy costs more than the product.
inline constexpr int64_t kTinyProduct = 64;

/// A vector by a matrix with dense rows of this length, or longer, is a sum of scaled rows.
inline constexpr int64_t kLeastScaledRow = 16;

/// As `multiply`, but the target has the others' `product_dtype`; or, if `has_pair_instructions`,
/// all three may be bfloat16.
void multiply_batches(IntArrayRef batch, const ProductShape& shape, const Strided& target,
                      const Strided& left, const Strided& right, bool adds);

/// Whether the CPU multiplies and adds two bfloat16s in each lane at once.
bool has_pair_instructions();
/// Whether some bfloat16 could lead to a subnormal, which those instructions take for 0.
bool has_tiny_elements(IntArrayRef sizes, const Strided& operand);
/// All three matrices are bfloat16.
void multiply_by_pairs(const MatrixProduct& product);

/// For any strides. It is fastest where the right matrix has dense rows or, if those are short,
/// where both matrices are dense along the depth. Narrow dtypes are fast only there, and with a
/// vector. `repeats` steps the target, the left and the right matrix from one product to the next.
void multiply_by_loops(const MatrixProduct& product, const Axis& repeats = {1, {}});

}  // namespace strided::kernels
