#include "layout/window.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "layout/arithmetic.hpp"
#include "layout/dims.hpp"
#include "layout/extent.hpp"

namespace strided {
namespace {

int64_t clamp_bound(int64_t bound, int64_t size) {
  return std::clamp<int64_t>(bound < 0 ? bound + size : bound, 0, size);
}

void erase_dim(Layout& layout, int64_t dim) {
  layout.sizes.erase_at(dim);
  layout.strides.erase_at(dim);
}

}  // namespace

Layout piece(const Layout& source, int64_t dim, int64_t start, int64_t length) {
  Layout result = source;
  result.sizes[dim] = length;
  result.offset = advance(source.offset, start, source.strides[dim]);
  return result;
}

Layout narrowed(const Layout& source, int64_t dim, int64_t start, int64_t length) {
  require(source.rank() > 0, "narrow() cannot be applied to a 0-dim tensor.");
  require(length >= 0, "narrow(): length must be non-negative.");
  dim = wrap_dim(dim, source.rank());
  const int64_t size = source.sizes[dim];
  require<IndexError>(start >= -size && start <= size,
                      "start out of range (expected to be in range of [{}, {}], but got {})", -size,
                      size, start);
  if (start < 0) start += size;
  require(length <= size - start, "start ({}) + length ({}) exceeds dimension size ({}).", start,
          length, size);
  return piece(source, dim, start, length);
}

Layout selected(const Layout& source, int64_t dim, int64_t index) {
  require<IndexError>(source.rank() > 0, "select() cannot be applied to a 0-dim tensor.");
  dim = wrap_dim(dim, source.rank());
  const int64_t size = source.sizes[dim];
  require<IndexError>(index >= -size && index < size,
                      "select(): index {} out of range for tensor of size {} at dimension {}",
                      index, source.sizes, dim);
  Layout result = piece(source, dim, index < 0 ? index + size : index, 1);
  erase_dim(result, dim);
  return result;
}

Layout sliced(const Layout& source, int64_t dim, std::optional<int64_t> start,
              std::optional<int64_t> end, int64_t step) {
  require<IndexError>(source.rank() > 0, "slice() cannot be applied to a 0-dim tensor.");
  dim = wrap_dim(dim, source.rank());
  require(step > 0, "slice step must be positive");
  const int64_t size = source.sizes[dim];
  const int64_t first = clamp_bound(start.value_or(0), size);
  const int64_t span = std::max<int64_t>(clamp_bound(end.value_or(size), size) - first, 0);
  Layout result = piece(source, dim, first, step == 1 ? span : divide_up(span, step));
  result.strides[dim] = saturating_product(source.strides[dim], step);
  return result;
}

Layout diagonal_of(const Layout& source, int64_t offset, int64_t dim1, int64_t dim2) {
  const int64_t rows = wrap_dim(dim1, source.rank());
  const int64_t columns = wrap_dim(dim2, source.rank());
  require(rows != columns, "diagonal dimensions cannot be identical {}, {}", dim1, dim2);
  const int64_t length =
      std::max<int64_t>(0, std::min(source.sizes[rows] + std::min<int64_t>(offset, 0),
                                    source.sizes[columns] - std::max<int64_t>(offset, 0)));
  Layout result = source;
  if (length > 0) {
    result.offset =
        advance(source.offset, std::abs(offset), source.strides[offset >= 0 ? columns : rows]);
  }
  erase_dim(result, std::max(rows, columns));
  erase_dim(result, std::min(rows, columns));
  result.sizes.push_back(length);
  result.strides.push_back(source.strides[rows] +
                           std::min(source.strides[columns], kInt64Max - source.strides[rows]));
  return result;
}

Layout unfolded(const Layout& source, int64_t dim, int64_t size, int64_t step) {
  dim = wrap_dim(dim, source.rank());
  const bool has_dims = source.rank() > 0;
  const int64_t available = has_dims ? source.sizes[dim] : 1;
  require(size >= 0, "size is {} but must be >= 0", size);
  require(size <= available, "maximum size for tensor at dimension {} is {} but size is {}", dim,
          available, size);
  require(step > 0, "step is {} but must be > 0", step);
  Layout result = source;
  result.sizes.push_back(size);
  result.strides.push_back(has_dims ? source.strides[dim] : 1);
  if (has_dims) {
    require(!__builtin_add_overflow((available - size) / step, 1, &result.sizes[dim]),
            "numel: integer multiplication overflow");
    result.strides[dim] = saturating_product(source.strides[dim], step);
  }
  checked_numel(result.sizes);
  return result;
}

Layout checked_layout(IntArrayRef sizes, IntArrayRef strides, int64_t offset, int64_t element_size,
                      int64_t storage_nbytes) {
  require(sizes.size() == strides.size(), "mismatch in length of strides and shape");
  require(std::ranges::all_of(strides, [](int64_t stride) { return stride >= 0; }),
          "as_strided: Negative strides are not supported at the moment, got strides: {}", strides);
  require(offset >= 0, "Tensor: invalid storage offset {}", offset);
  const int64_t needed = reached_nbytes(sizes, strides, element_size, offset);
  require(needed <= storage_nbytes,
          "setStorage: sizes {}, strides {}, storage offset {}, and itemsize {} requiring a "
          "storage size of {} are out of bounds for storage of size {}",
          sizes, strides, offset, element_size, needed, storage_nbytes);
  checked_numel(sizes);
  require_non_negative_sizes(sizes);
  return {DimVector(sizes), DimVector(strides), offset};
}

}  // namespace strided
