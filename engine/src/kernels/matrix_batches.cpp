// Shares a batch of products among threads, and gives each to a CBLAS or to the engine's loops.
#include <algorithm>
#include <utility>

#include "kernels/copy.hpp"
#include "kernels/matrix.hpp"
#include "kernels/parallel.hpp"
#include "kernels/plan.hpp"
#include "kernels/scratch.hpp"
#include "layout/arithmetic.hpp"
#include "strided/threads.hpp"

namespace strided::kernels {
namespace {

/// Up to this many multiplications in each, threads share out a batch of the loops' products rather
/// than the rows of each.
constexpr int64_t kSmallProduct = int64_t{1} << 18;

bool keeps_columns(const MatrixProduct& product) {
  return product.right.row_stride == 1 && few_rows_read_long_columns(product.shape);
}

/// A CBLAS copies both matrices into an order of its own, which pays only if they are large.
bool suits_loops(const MatrixProduct& product) {
  constexpr int64_t kSmallMatrix = 64;
  constexpr int64_t kWideRowBytes = 2048;
  const auto [rows, depth, columns] = product.shape;
  if (columns == 1 || wants_columns(product.dtype, product.shape)) return false;
  if (depth * columns <= kSmallMatrix && product.right.column_stride == 1) return true;
  return rows > 2 && !keeps_columns(product) &&
         columns * static_cast<int64_t>(elementSize(product.dtype)) <= kWideRowBytes;
}

/// A few short dots of dense vectors are done before a CBLAS has set out.
bool suits_dots(const MatrixProduct& product) {
  constexpr int64_t kFewDots = 64;
  constexpr int64_t kShortDepth = 1024;
  const auto [rows, depth, columns] = product.shape;
  return !isComplexType(product.dtype) && wants_columns(product.dtype, product.shape) &&
         product.left.column_stride == 1 && product.right.row_stride == 1 &&
         rows * columns <= kFewDots && depth <= kShortDepth;
}

Matrix matrix_of(const Strided& operand, int64_t rows, int64_t columns) {
  const IntArrayRef strides = operand.strides.slice(operand.strides.size() - 2);
  return {operand.data, rows > 1 ? strides[0] : 1, columns > 1 ? strides[1] : 1};
}

/// Holds a dense copy of the last matrix that it was given, as a broadcast one comes many times.
class Packer {
 public:
  Matrix pack(const Matrix& matrix, ScalarType dtype, int64_t rows, int64_t columns,
              bool by_columns) {
    if (std::exchange(source_, matrix.data) == matrix.data) return packed_;
    packed_ = {scratch_.reserve(rows * columns, elementSize(dtype)), by_columns ? 1 : columns,
               by_columns ? rows : 1};
    copy({rows, columns}, {packed_.data, {packed_.row_stride, packed_.column_stride}, dtype},
         {matrix.data, {matrix.row_stride, matrix.column_stride}, dtype});
    return packed_;
  }

 private:
  const std::byte* source_ = nullptr;
  Matrix packed_{};
  Scratch scratch_;
};

/// Does one thread's products, which differ only in where they lie.
class Multiplier {
 public:
  void by_blas(MatrixProduct product) {
    const auto [rows, depth, columns] = product.shape;
    const auto suited = [&](Packer& packer, const Matrix& matrix, int64_t height, int64_t width) {
      if (suits_blas(matrix, height, width)) return matrix;
      const bool by_columns = matrix.row_stride < matrix.column_stride;
      return packer.pack(matrix, product.dtype, height, width, by_columns);
    };
    product.left = suited(left_, product.left, rows, depth);
    product.right = suited(right_, product.right, depth, columns);
    multiply_by_blas(product);
  }

  void by_loops(MatrixProduct product) {
    const auto [rows, depth, columns] = product.shape;
    const bool by_columns = wants_columns(product.dtype, product.shape) || keeps_columns(product);
    const int64_t stride = by_columns ? product.right.row_stride : product.right.column_stride;
    // A copy pays only if it is read several times.
    if (stride != 1 && rows > 2) {
      product.right = right_.pack(product.right, product.dtype, depth, columns, by_columns);
    }
    if (by_columns && product.left.column_stride != 1 && columns > 2) {
      product.left = left_.pack(product.left, product.dtype, rows, depth, false);
    }
    const auto unit = static_cast<int64_t>(elementSize(product.dtype));
    const auto target_unit = static_cast<int64_t>(elementSize(product_dtype(product.dtype)));
    if (rows == 1) {
      // Whole vectors, so that no part is too short for the loop that the others take. Of shorter
      // runs of a dense row, each thread would fetch the other's too.
      constexpr int64_t kLeastRunBytes = 512;
      const int64_t grain =
          std::max(kLeastScaledRow, product.right.column_stride == 1 ? kLeastRunBytes / unit : 0);
      const int64_t count = std::max<int64_t>(columns / grain, 1);
      return parallel_for(
          count, saturating_product(depth, grain * unit), [&](int64_t begin, int64_t end) {
            MatrixProduct part = product;
            const int64_t first = begin * grain;
            part.shape.columns = (end == count ? product.shape.columns : end * grain) - first;
            part.target += first * target_unit;
            part.right.data += first * part.right.column_stride * unit;
            multiply_by_loops(part);
          });
    }
    parallel_for(rows, saturating_product(depth, columns), [&](int64_t begin, int64_t end) {
      MatrixProduct part = product;
      part.shape.rows = end - begin;
      part.target += begin * part.shape.columns * target_unit;
      part.left.data += begin * part.left.row_stride * unit;
      multiply_by_loops(part);
    });
  }

 private:
  Packer left_;
  Packer right_;
};

}  // namespace

void multiply_batches(IntArrayRef batch, const ProductShape& shape, const Strided& target,
                      const Strided& left, const Strided& right, bool adds) {
  const MatrixProduct first{left.dtype,
                            shape,
                            target.data,
                            matrix_of(left, shape.rows, shape.depth),
                            matrix_of(right, shape.depth, shape.columns),
                            adds};
  const int64_t work = saturating_product(shape.rows * shape.columns, shape.depth);
  const bool uses_pairs = target.dtype == kBFloat16;
  const bool uses_blas =
      !suits_loops(first) && !suits_dots(first) && has_blas_for(first.dtype, shape);
  const bool needs_no_copy = first.right.column_stride == 1 && suits_loops(first);
  const bool is_tiny = !uses_pairs && work <= (needs_no_copy ? kSmallProduct : kTinyProduct);

  const auto run = [&](const Plan& part) {
    Multiplier multiplier;
    part.run([&](const Block& block) {
      MatrixProduct product = first;
      for (int64_t row = 0; row < block.outer.size; ++row) {
        for (int64_t column = 0; column < (is_tiny ? 1 : block.inner.size); ++column) {
          product.target = block.at(0, row, column);
          product.left.data = block.at(1, row, column);
          product.right.data = block.at(2, row, column);
          if (is_tiny) {
            multiply_by_loops(product, block.inner);
          } else if (uses_pairs) {
            multiply_by_pairs(product);
          } else {
            uses_blas ? multiplier.by_blas(product) : multiplier.by_loops(product);
          }
        }
      }
    });
  };
  const Plan plan(batch, {target, left, right});
  const bool shares_batch = uses_blas
                                ? blas_starts_no_threads(target.dtype, shape)
                                : work <= kSmallProduct || plan.numel() >= 4 * get_num_threads();
  shares_batch ? plan.divide(run, {divide_up(work, 16)}) : run(plan);
}

}  // namespace strided::kernels
