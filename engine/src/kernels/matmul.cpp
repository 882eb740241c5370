// Products of narrow dtypes, which are converted to a wide one in pieces that stay in the cache.
#include "kernels/matmul.hpp"

#include <algorithm>
#include <utility>

#include "kernels/copy.hpp"
#include "kernels/matrix.hpp"
#include "kernels/scratch.hpp"
#include "kernels/short_run.hpp"
#include "layout/dense.hpp"

namespace strided::kernels {
namespace {

/// How many elements of the result are made at once.
constexpr int64_t kResultPiece = int64_t{1} << 18;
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
  if (product_dtype(target.dtype) == target.dtype) {
    return multiply_wide(batch, shape, target, left, right, adds);
  }
  const auto [rows, depth, columns] = shape;
  const size_t row = batch.size();
  const bool by_dots = wants_columns(target.dtype, shape);
  const bool turns_left = !by_dots && left.strides[row] < left.strides[row + 1];
  Widened lefts;
  Widened rights;
  Widened results;
  const auto widen = [&](int64_t start, int64_t length) {
    return std::pair(
        lefts.hold(sizes_of(batch, rows, length), from(left, row + 1, start), turns_left),
        rights.hold(sizes_of(batch, length, columns), from(right, row, start), by_dots));
  };

  DimVector sizes = sizes_of(batch, rows, columns);
  const bool is_vector = std::min(rows, columns) == 1 && count_of(sizes) <= kLongestVectorResult;
  if (count_of(sizes) <= kFewResults || is_vector) {
    const Strided sums = results.hold(sizes, target, false, adds);
    const int64_t most = std::max(kInputPiece / (rows + columns), kLeastPieceDepth);
    for (int64_t start = 0; start < depth; start += most) {
      const int64_t length = std::min(most, depth - start);
      const auto [a, b] = widen(start, length);
      multiply_wide(batch, {rows, length, columns}, sums, a, b, adds || start > 0);
    }
    return copy(sizes, target, sums);
  }

  const auto [a, b] = widen(0, depth);
  const int64_t count = sizes[0];
  const int64_t most =
      std::max<int64_t>(kResultPiece / (count_of(sizes) / count), row > 0 ? 1 : 256);
  for (int64_t start = 0; start < count; start += most) {
    sizes[0] = std::min(most, count - start);
    const Strided piece = from(target, 0, start);
    const Strided sums = results.hold(sizes, piece, false, adds);
    multiply_wide({sizes.data(), row}, {sizes[row], depth, columns}, sums, from(a, 0, start),
                  row > 0 ? from(b, 0, start) : b, adds);
    copy(sizes, piece, sums);
  }
}

}  // namespace strided::kernels
