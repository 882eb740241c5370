// Products of narrow dtypes, which are widened as they are read, or else in pieces that stay
// cached.
#include "kernels/matmul.hpp"

#include <algorithm>
#include <optional>

#include "kernels/copy.hpp"
#include "kernels/matrix.hpp"
#include "kernels/scratch.hpp"
#include "kernels/short_run.hpp"
#include "layout/arithmetic.hpp"
#include "layout/dense.hpp"

namespace strided::kernels {
namespace {

/// How many elements of the result are made, or of the left operand widened, at once.
constexpr int64_t kPiece = int64_t{1} << 18;
/// Where there are so few results that each input is read about once, this many of those are
/// converted at once.
constexpr int64_t kFewResults = 16;
constexpr int64_t kInputPiece = int64_t{1} << 13;
/// So is the matrix in a product with a vector. This long, a piece still has a useful depth.
constexpr int64_t kLongestVectorResult = 2048;
constexpr int64_t kLeastPieceDepth = 64;

DimVector sizes_of(IntArrayRef batch, int64_t rows, int64_t columns) {
  DimVector sizes(batch);
  sizes.push_back(rows);
  sizes.push_back(columns);
  return sizes;
}

/// The operand from `index` on along a dim.
Strided from(Strided operand, size_t dim, int64_t index) {
  operand.data += index * operand.strides[dim] * static_cast<int64_t>(elementSize(operand.dtype));
  return operand;
}

/// Whether the loops read the larger operand in dense runs, and so seldom that a wide copy would
/// not pay. They make a dense copy of the other if they read it more than twice.
bool is_read_as_stored(const ProductShape& shape, const Strided& left, const Strided& right) {
  const size_t row = left.strides.size() - 2;
  const bool left_is_dense = left.strides[row + 1] == 1;
  const bool right_is_dense = right.strides[row] == 1;
  const bool is_tall = shape.rows > shape.columns;
  const auto [few, many] = std::minmax(shape.rows, shape.columns);
  const int64_t across = is_tall ? left.strides[row] : right.strides[row + 1];
  if (few == 1 && many >= kLeastScaledRow && across == 1) return true;
  if (shape.depth <= kLeastPieceDepth || (few > 2 && few * many > kFewResults)) return false;
  return many > 2 ? (is_tall ? left_is_dense : right_is_dense) : left_is_dense && right_is_dense;
}

bool suits_pairs(ScalarType dtype, const ProductShape& shape) {
  constexpr int64_t kLeastWork = 4096;
  return dtype == kBFloat16 && shape.rows > 2 && !wants_columns(dtype, shape) &&
         saturating_product(shape.rows * shape.columns, shape.depth) >= kLeastWork &&
         has_pair_instructions();
}

/// Room for matrices in their `product_dtype`.
class Widened {
 public:
  /// A matrix that `narrow` repeats is held once.
  Strided hold(DimVector sizes, const Strided& narrow, bool by_columns, bool copies = true) {
    const size_t row = sizes.size() - 2;
    for (size_t d = 0; d < row; ++d) {
      if (narrow.strides[d] == 0) sizes[d] = 1;
    }
    strides_ = contiguous_strides(sizes);
    for (size_t d = 0; d < row; ++d) {
      if (sizes[d] == 1) strides_[d] = 0;
    }
    if (by_columns) {
      strides_[row] = 1;
      strides_[row + 1] = sizes[row];
    }
    const ScalarType dtype = product_dtype(narrow.dtype);
    const Strided wide{scratch_.reserve(count_of(sizes), elementSize(dtype)), strides_, dtype};
    if (copies) copy(sizes, wide, narrow);
    return wide;
  }

 private:
  DimVector strides_;
  Scratch scratch_;
};

}  // namespace

void multiply(IntArrayRef batch, const ProductShape& shape, const Strided& target,
              const Strided& left, const Strided& right, bool adds) {
  const auto [rows, depth, columns] = shape;
  if (product_dtype(target.dtype) == target.dtype ||
      (suits_pairs(target.dtype, shape) && !has_tiny_elements(sizes_of(batch, rows, depth), left) &&
       !has_tiny_elements(sizes_of(batch, depth, columns), right) &&
       !(adds && has_tiny_elements(sizes_of(batch, rows, columns), target)))) {
    return multiply_batches(batch, shape, target, left, right, adds);
  }
  const size_t row = batch.size();
  const bool by_dots = wants_columns(target.dtype, shape);
  const bool turns_left = !by_dots && left.strides[row] < left.strides[row + 1];
  Widened lefts;
  Widened rights;
  Widened results;
  const bool widens = !is_read_as_stored(shape, left, right);
  DimVector sizes = sizes_of(batch, rows, columns);
  const bool is_vector = std::min(rows, columns) == 1 && count_of(sizes) <= kLongestVectorResult;
  if (widens && (count_of(sizes) <= kFewResults || is_vector)) {
    const Strided sums = results.hold(sizes, target, false, adds);
    const int64_t most = std::max(kInputPiece / (rows + columns), kLeastPieceDepth);
    for (int64_t start = 0; start < depth; start += most) {
      const int64_t length = std::min(most, depth - start);
      const Strided a =
          lefts.hold(sizes_of(batch, rows, length), from(left, row + 1, start), turns_left);
      const Strided b =
          rights.hold(sizes_of(batch, length, columns), from(right, row, start), by_dots);
      multiply_batches(batch, {rows, length, columns}, sums, a, b, adds || start > 0);
    }
    return copy(sizes, target, sums);
  }

  // Pieces are cut along the first dim: of the batch, or else the rows.
  const auto operand = [&](Widened& room, const Strided& narrow, int64_t height, int64_t width,
                           bool by_columns) {
    return widens ? room.hold(sizes_of({sizes.data(), row}, height, width), narrow, by_columns)
                  : narrow;
  };
  const int64_t count = sizes[0];
  const int64_t breadth = std::max(columns, widens ? depth : 1);
  const int64_t most =
      std::max<int64_t>(kPiece / (count_of(sizes) / count / columns) / breadth, row > 0 ? 1 : 256);
  std::optional<Strided> b;
  for (int64_t start = 0; start < count; start += most) {
    sizes[0] = std::min(most, count - start);
    const Strided piece = from(target, 0, start);
    const Strided sums = results.hold(sizes, piece, false, adds);
    const Strided a = operand(lefts, from(left, 0, start), sizes[row], shape.depth, turns_left);
    if (!b || (row > 0 && right.strides[0] != 0)) {
      b = operand(rights, from(right, 0, start), depth, columns, by_dots);
    }
    multiply_batches({sizes.data(), row}, {sizes[row], depth, columns}, sums, a, *b, adds);
    copy(sizes, piece, sums);
  }
}

}  // namespace strided::kernels
