// Brings operands to a dtype and a layout that the loops take, in pieces that stay in the cache.
#include "kernels/matmul.hpp"

#include <algorithm>
#include <optional>

#include "kernels/copy.hpp"
#include "kernels/matrix.hpp"
#include "kernels/parallel.hpp"
#include "kernels/scratch.hpp"
#include "kernels/short_run.hpp"
#include "layout/arithmetic.hpp"
#include "layout/dense.hpp"
#include "strided/threads.hpp"

namespace strided::kernels {
namespace {

/// How many elements of the result are made, or of an operand copied, at once.
constexpr int64_t kPiece = int64_t{1} << 17;
/// Where there are so few results that each input is read about once, this many of those are
/// copied at once.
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

/// The operand's stride from row to row, and from column to column.
int64_t down(const Strided& operand) { return operand.strides[operand.strides.size() - 2]; }
int64_t across(const Strided& operand) { return operand.strides.back(); }

/// Whether the loops read the larger operand in dense runs, and so seldom that a wide copy would
/// not pay. They make a dense copy of the other if they read it more than twice.
bool is_read_as_stored(const ProductShape& shape, const Strided& left, const Strided& right) {
  const bool is_tall = shape.rows > shape.columns;
  const auto [few, many] = std::minmax(shape.rows, shape.columns);
  if (few == 1 && many >= kLeastScaledRow && (is_tall ? down(left) : across(right)) == 1)
    return true;
  if (shape.depth <= kLeastPieceDepth || (few > 2 && few * many > kFewResults)) return false;
  if (many <= 2) return across(left) == 1 && down(right) == 1;
  return (is_tall ? across(left) : down(right)) == 1;
}

/// Whether the right matrices are best read in columns.
bool reads_columns(const ProductShape& shape, const Strided& right) {
  return wants_columns(right.dtype, shape) ||
         (down(right) < across(right) && few_rows_read_long_columns(shape));
}

/// Whether copies of whole matrices, one at a time, would be too large or too small to pay.
bool needs_pieces(IntArrayRef batch, const ProductShape& shape, const Strided& left,
                  const Strided& right) {
  constexpr int64_t kSmallMatrix = 4096;
  constexpr int64_t kLeastBatch = 4;
  const auto [rows, depth, columns] = shape;
  if (std::min(rows, columns) == 1) {
    const Strided& matrix = rows > 1 ? left : right;
    return rows * columns >= kLeastScaledRow && down(matrix) > 1 && across(matrix) > 1 &&
           saturating_product(rows * columns, depth) > kInputPiece;
  }
  const bool is_copied = rows > 2 || std::min(down(right), across(right)) > 1;
  return is_copied && depth > 1 && depth * columns <= kSmallMatrix &&
         count_of(batch) >= kLeastBatch &&
         saturating_product(rows, depth * columns) > kTinyProduct &&
         (reads_columns(shape, right) ? down(right) : across(right)) > 1;
}

bool suits_pairs(IntArrayRef batch, const ProductShape& shape, const Strided& target,
                 const Strided& left, const Strided& right, bool adds) {
  constexpr int64_t kLeastWork = 4096;
  const auto [rows, depth, columns] = shape;
  return target.dtype == kBFloat16 && rows > 2 && !wants_columns(kBFloat16, shape) &&
         saturating_product(rows * columns, depth) >= kLeastWork && has_pair_instructions() &&
         !has_tiny_elements(sizes_of(batch, rows, depth), left) &&
         !has_tiny_elements(sizes_of(batch, depth, columns), right) &&
         !(adds && has_tiny_elements(sizes_of(batch, rows, columns), target));
}

/// Room for matrices of one dtype, with dense rows or with dense columns.
class Room {
 public:
  Room(ScalarType dtype, bool by_columns) : dtype_(dtype), by_columns_(by_columns) {}

  /// The operand itself if it is such matrices. One that it repeats is held once.
  Strided hold(DimVector sizes, const Strided& operand, bool copies = true) {
    if (operand.dtype == dtype_ && (by_columns_ ? down(operand) : across(operand)) == 1) {
      return operand;
    }
    const size_t row = sizes.size() - 2;
    for (size_t d = 0; d < row; ++d) {
      if (operand.strides[d] == 0) sizes[d] = 1;
    }
    strides_ = contiguous_strides(sizes);
    for (size_t d = 0; d < row; ++d) {
      if (sizes[d] == 1) strides_[d] = 0;
    }
    if (by_columns_) {
      strides_[row] = 1;
      strides_[row + 1] = sizes[row];
    }
    const Strided held{scratch_.reserve(count_of(sizes), elementSize(dtype_)), strides_, dtype_};
    if (copies) copy(sizes, held, operand);
    return held;
  }

 private:
  ScalarType dtype_;
  bool by_columns_;
  DimVector strides_;
  Scratch scratch_;
};

/// Multiplies in the dtype `as`.
class Pieces {
 public:
  /// Unless it `copies` them, the loops read the left and the right operand as they are.
  Pieces(const ProductShape& shape, const Strided& left, const Strided& right, ScalarType as,
         bool copies, bool adds)
      : shape_(shape),
        copies_(copies),
        adds_(adds),
        lefts_(as,
               down(left) < across(left) && (shape.columns == 1 ? shape.rows >= kLeastScaledRow
                                                                : !reads_columns(shape, right))),
        rights_(as, reads_columns(shape, right)),
        results_(as, false) {}

  void along_depth(IntArrayRef batch, const Strided& target, const Strided& left,
                   const Strided& right) {
    const auto [rows, depth, columns] = shape_;
    const size_t row = batch.size();
    const DimVector sizes = sizes_of(batch, rows, columns);
    const Strided sums = results_.hold(sizes, target, adds_);
    const int64_t most = std::max(kInputPiece / (rows + columns), kLeastPieceDepth);
    for (int64_t start = 0; start < depth; start += most) {
      const int64_t length = std::min(most, depth - start);
      multiply_batches(batch, {rows, length, columns}, sums,
                       lefts_.hold(sizes_of(batch, rows, length), from(left, row + 1, start)),
                       rights_.hold(sizes_of(batch, length, columns), from(right, row, start)),
                       adds_ || start > 0);
    }
    if (sums.data != target.data) copy(sizes, target, sums);
  }

  /// That is a dim of the batch, or else the rows.
  void along_first_dim(IntArrayRef batch, const Strided& target, const Strided& left,
                       const Strided& right) {
    const auto [rows, depth, columns] = shape_;
    const size_t row = batch.size();
    DimVector sizes = sizes_of(batch, rows, columns);
    const int64_t count = sizes[0];
    const int64_t fitting =
        kPiece / (count_of(sizes) / count / columns) / std::max(columns, copies_ ? depth : 1);
    if (row > 0 && fitting == 0) {
      const auto at = [](const Strided& operand, int64_t index) -> Strided {
        return {from(operand, 0, index).data, operand.strides.slice(1), operand.dtype};
      };
      for (int64_t i = 0; i < count; ++i) {
        along_first_dim(batch.slice(1), at(target, i), at(left, i), at(right, i));
      }
      return;
    }
    // Enough rows to pay for reading the right matrix again.
    const int64_t most = row > 0 ? fitting : std::max(fitting, std::min<int64_t>(depth, 256));
    std::optional<Strided> b;
    for (int64_t start = 0; start < count; start += most) {
      sizes[0] = std::min(most, count - start);
      const IntArrayRef own(sizes.data(), row);
      const Strided piece = from(target, 0, start);
      const Strided sums = results_.hold(sizes, piece, adds_);
      const Strided a = input(lefts_, sizes_of(own, sizes[row], depth), from(left, 0, start));
      if (!b || (row > 0 && right.strides[0] != 0)) {
        b = input(rights_, sizes_of(own, depth, columns), from(right, 0, start));
      }
      multiply_batches(own, {sizes[row], depth, columns}, sums, a, *b, adds_);
      if (sums.data != piece.data) copy(sizes, piece, sums);
    }
  }

 private:
  Strided input(Room& room, const DimVector& sizes, const Strided& operand) const {
    return copies_ ? room.hold(sizes, operand) : operand;
  }

  ProductShape shape_;
  bool copies_;
  bool adds_;
  Room lefts_;
  Room rights_;
  Room results_;
};

}  // namespace

void multiply(IntArrayRef batch, const ProductShape& shape, const Strided& target,
              const Strided& left, const Strided& right, bool adds) {
  const bool by_pairs = suits_pairs(batch, shape, target, left, right, adds);
  const ScalarType as = by_pairs ? kBFloat16 : product_dtype(target.dtype);
  const bool widens = as != target.dtype;
  const int64_t results = count_of(batch) * shape.rows * shape.columns;
  // Float16s are slow to widen one by one.
  const bool is_tiny =
      saturating_product(results, shape.depth) < 2 * kTinyProduct && target.dtype != kHalf;
  const bool copies = widens ? !is_tiny && !is_read_as_stored(shape, left, right)
                             : needs_pieces(batch, shape, left, right);
  if (!widens && !copies) return multiply_batches(batch, shape, target, left, right, adds);

  const bool has_vector = std::min(shape.rows, shape.columns) == 1;
  // Sums of pairs are rounded as they are stored, so they must be whole by then.
  if (copies && !by_pairs && results <= (has_vector ? kLongestVectorResult : kFewResults)) {
    return Pieces(shape, left, right, as, copies, adds).along_depth(batch, target, left, right);
  }
  const int64_t count = batch.empty() ? shape.rows : batch[0];
  const auto run = [&](int64_t begin, int64_t end) {
    DimVector own(batch);
    ProductShape part = shape;
    (batch.empty() ? part.rows : own[0]) = end - begin;
    Pieces(part, left, right, as, copies, adds)
        .along_first_dim(own, from(target, 0, begin), from(left, 0, begin),
                         batch.empty() ? right : from(right, 0, begin));
  };
  // Threads take whole pieces, which then stay in one cache, unless the products share out better.
  const bool shares_pieces = count >= 4 * get_num_threads() &&
                             (!batch.empty() || shape.depth <= shape.rows) &&
                             (!has_blas_for(as, shape) || blas_starts_no_threads(as, shape));
  if (!shares_pieces) return run(0, count);
  // Each result and each element on the left is moved, and a vector multiplies many at once.
  const int64_t bytes_each =
      saturating_product(results / count / shape.columns,
                         8 * (shape.depth + shape.columns) + shape.depth * shape.columns / 16);
  parallel_for(count, bytes_each, run);
}

}  // namespace strided::kernels
