// Products of bfloat16 matrices, by instructions that take two steps along the depth at once.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "kernels/copy.hpp"
#include "kernels/matrix.hpp"
#include "kernels/parallel.hpp"
#include "kernels/scratch.hpp"
#include "layout/arithmetic.hpp"
#include "strided/dim_vector.hpp"

#define STRIDED_ONLY_BFLOAT16_TARGET
#include "kernels/short_run.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matrix_pairs.cpp"
#include <hwy/foreach_target.h>

#include "kernels/panel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

bool pairs_are_native() { return HWY_NATIVE_DOT_BF16; }

/// The least of the elements' bits, without their signs and less 1, so that a zero is the most.
uint16_t least_size(const Block& block) {
  const hn::ScalableTag<uint16_t> d;
  const int64_t lanes = hn::Lanes(d);
  const int64_t count = block.inner.size;
  const auto size_at = [](auto tag, const std::byte* from) HWY_ATTR {
    return hn::And(load(tag, from), hn::Set(tag, 0x7fff)) - hn::Set(tag, 1);
  };
  const hn::CappedTag<uint16_t, 1> one;
  auto least = hn::Set(d, 0xffff);
  auto least_alone = hn::Set(one, 0xffff);
  const bool by_vectors = block.inner.steps[0] == sizeof(uint16_t) && count >= lanes;
  for (int64_t row = 0; row < block.outer.size; ++row) {
    if (by_vectors) {
      const std::byte* last = block.at(0, row, count - lanes);
      for (const std::byte* at = block.at(0, row); at < last; at += lanes * sizeof(uint16_t)) {
        least = hn::Min(least, size_at(d, at));
      }
      least = hn::Min(least, size_at(d, last));
    } else {
      for (int64_t i = 0; i < count; ++i) {
        least_alone = hn::Min(least_alone, size_at(one, block.at(0, row, i)));
      }
    }
  }
  return std::min(hn::ReduceMin(d, least), hn::GetLane(least_alone));
}

/// Makes a row of pairs of each two dense rows. Those of `pairs` have room for whole vectors.
void pair_rows(const Matrix& pairs, const Matrix& matrix, int64_t depth, int64_t width) {
  const hn::ScalableTag<uint32_t> d;
  const int64_t lanes = hn::Lanes(d);
  for (int64_t row = 0; row < depth; row += 2) {
    for (int64_t i = 0; i < width; i += lanes) {
      const auto halves_of = [&](int64_t own) HWY_ATTR {
        if (own == depth) return hn::Zero(d);
        const std::byte* from = matrix.data + (own * matrix.row_stride + i) * sizeof(uint16_t);
        const hn::Rebind<uint16_t, decltype(d)> narrow;
        return hn::PromoteTo(d, i + lanes <= width
                                    ? load(narrow, from)
                                    : load_elements<uint16_t>(narrow, from, width - i));
      };
      store(hn::Or(halves_of(row), hn::ShiftLeft<16>(halves_of(row + 1))), d,
            pairs.data + (row / 2 * pairs.row_stride + i) * sizeof(uint32_t));
    }
  }
}

/// The depth and the strides of the two matrices count pairs.
void pairs_kernel([[maybe_unused]] const MatrixProduct& product,
                  [[maybe_unused]] int64_t target_stride) {
#if HWY_NATIVE_DOT_BF16
  Panel<BFloat16>{reinterpret_cast<BFloat16*>(product.target),
                  target_stride,
                  reinterpret_cast<const float*>(product.left.data),
                  product.left.row_stride,
                  product.left.column_stride,
                  reinterpret_cast<const float*>(product.right.data),
                  product.right.row_stride,
                  product.shape.rows,
                  product.shape.depth,
                  product.shape.columns,
                  product.adds}
      .fill();
#endif
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(pairs_are_native);
HWY_EXPORT(least_size);
HWY_EXPORT(pair_rows);
HWY_EXPORT(pairs_kernel);

constexpr int64_t kUnit = sizeof(BFloat16);
constexpr int64_t kPairBytes = 2 * kUnit;
/// Sums are rounded only once, so a panel takes the whole depth. It is a whole number of tiles wide
/// and, if it can be, small enough to stay cached while the rows pass.
constexpr int64_t kPanelBytes = int64_t{256} << 10;
constexpr int64_t kTileColumns = 64;
/// The left matrix is copied this many rows at a time, or more if they fit a panel.
constexpr int64_t kLeastRows = 480;

/// A copy of `depth` rows in which each two are one row of pairs, or with `by_columns` each column
/// is dense. An odd row is paired with zeros. Its strides count pairs.
Matrix paired(Scratch& scratch, const Matrix& matrix, int64_t depth, int64_t width,
              bool by_columns) {
  constexpr int64_t kLine = kCacheLine / kPairBytes;
  const int64_t height = divide_up(depth, 2);
  const int64_t pitch = by_columns ? height : divide_up(width, kLine) * kLine;
  const Matrix pairs{scratch.reserve(pitch * (by_columns ? width : height), kPairBytes),
                     by_columns ? 1 : pitch, by_columns ? pitch : 1};
  if (!by_columns && matrix.column_stride == 1) {
    HWY_DYNAMIC_DISPATCH(pair_rows)(pairs, matrix, depth, width);
    return pairs;
  }
  const int64_t down = 2 * pairs.row_stride;
  const int64_t along = 2 * pairs.column_stride;
  if (depth > 1) {
    copy(
        {depth / 2, 2, width}, {pairs.data, {down, 1, along}, kBFloat16},
        {matrix.data, {2 * matrix.row_stride, matrix.row_stride, matrix.column_stride}, kBFloat16});
  }
  if (depth % 2 == 0) return pairs;
  std::byte* to = pairs.data + (height - 1) * down * kUnit;
  const std::byte* from = matrix.data + (depth - 1) * matrix.row_stride * kUnit;
  for (int64_t i = 0; i < width; ++i) {
    const std::array pair{load_element<uint16_t>(from + i * matrix.column_stride * kUnit),
                          uint16_t{0}};
    std::memcpy(to + i * along * kUnit, pair.data(), kPairBytes);
  }
  return pairs;
}

bool lies_in_pairs(const Matrix& left, int64_t depth) {
  return left.column_stride == 1 && depth % 2 == 0 && left.row_stride % 2 == 0 &&
         reinterpret_cast<uintptr_t>(left.data) % kPairBytes == 0;
}

/// The part of a product from a row and a column on.
MatrixProduct part_of(MatrixProduct product, int64_t target_stride, int64_t row, int64_t rows,
                      int64_t column, int64_t columns) {
  product.shape.rows = std::min(rows, product.shape.rows - row);
  product.shape.columns = std::min(columns, product.shape.columns - column);
  product.target += (row * target_stride + column) * kUnit;
  product.left.data += row * product.left.row_stride * kUnit;
  product.right.data += column * product.right.column_stride * kUnit;
  return product;
}

void multiply_in_panels(const MatrixProduct& product, int64_t target_stride) {
  const auto [rows, depth, columns] = product.shape;
  const int64_t fitting = kPanelBytes / kUnit / depth;
  const int64_t width = std::max<int64_t>(fitting / kTileColumns, 1) * kTileColumns;
  const bool copies_left = !lies_in_pairs(product.left, depth);
  const int64_t height = copies_left ? std::max(fitting, kLeastRows) : rows;
  Scratch lefts;
  Scratch rights;
  Matrix left{product.left.data, product.left.row_stride / 2, 1};
  Matrix right{};
  for (int64_t row = 0; row < rows; row += height) {
    for (int64_t column = 0; column < columns; column += width) {
      MatrixProduct part = part_of(product, target_stride, row, height, column, width);
      if (copies_left && column == 0) {
        const bool by_rows = part.left.column_stride <= part.left.row_stride;
        left = paired(lefts, part.left.transposed(), depth, part.shape.rows, by_rows).transposed();
      }
      if (row == 0 || columns > width) {
        right = paired(rights, part.right, depth, part.shape.columns, false);
      }
      part.shape.depth = divide_up(depth, 2);
      part.left = left;
      part.right = right;
      HWY_DYNAMIC_DISPATCH(pairs_kernel)(part, target_stride);
    }
  }
}

}  // namespace

bool has_pair_instructions() { return HWY_DYNAMIC_DISPATCH(pairs_are_native)(); }

bool has_tiny_elements(IntArrayRef sizes, const Strided& operand) {
  // From 2^-56 on, products of 8 bits by 8 are whole multiples of 2^-126, and so are their sums.
  constexpr uint16_t kLeastBits = (127 - 56) << 7;
  const DimVector distinct = distinct_sizes(sizes, operand.strides);
  std::atomic<bool> found = false;
  Plan(distinct, {operand}).run_parallel([&](const Block& block) {
    if (HWY_DYNAMIC_DISPATCH(least_size)(block) < kLeastBits - 1) found = true;
  });
  return found;
}

void multiply_by_pairs(const MatrixProduct& product) {
  constexpr int64_t kStrip = 16;
  const ProductShape& shape = product.shape;
  // Threads cut the longer side, as each makes its own copy of the other matrix.
  const bool cuts_rows = shape.rows >= shape.columns;
  const auto [shorter, longer] = std::minmax(shape.rows, shape.columns);
  // A vector that is nearly empty takes as long as a full one.
  const int64_t strip_cost =
      saturating_product(std::max(shape.depth, 2 * kStrip), 2 * std::max(shorter, kStrip));
  parallel_for(divide_up(longer, kStrip), strip_cost, [&](int64_t begin, int64_t end) {
    const int64_t first = begin * kStrip;
    const int64_t count = (end - begin) * kStrip;
    multiply_in_panels(cuts_rows ? part_of(product, shape.columns, first, count, 0, shape.columns)
                                 : part_of(product, shape.columns, 0, shape.rows, first, count),
                       shape.columns);
  });
}

}  // namespace strided::kernels
#endif
