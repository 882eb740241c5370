// Diagonals and triangles of matrices.
#include <algorithm>
#include <cstring>

#include "kernels/parallel.hpp"
#include "layout/dims.hpp"
#include "layout/extent.hpp"
#include "ops/assembly.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/patterns.hpp"

namespace strided {
namespace {

enum class Triangle : uint8_t { kLower, kUpper };

Tensor triangle_of(const Tensor& source, Triangle kept, int64_t diagonal) {
  const bool is_lower = kept == Triangle::kLower;
  require(source.dim() >= 2, "{}: input tensor must have at least 2 dimensions",
          is_lower ? "tril" : "triu");
  Tensor result = empty(source.sizes(), source.options());
  if (result.numel() == 0) return result;
  // Only dense rows are worth copying in part.
  const bool copies_rows = source.is_contiguous() && source.encoding() == result.encoding();
  if (!copies_rows) copy_values(result, source);

  const int64_t rows = source.size(-2);
  const int64_t columns = source.size(-1);
  const int64_t unit = source.element_size();
  const int64_t row_bytes = columns * unit;
  const int64_t first_cut = std::clamp(diagonal, -rows, columns) + (is_lower ? 1 : 0);
  auto* const to = static_cast<std::byte*>(result.data_ptr());
  const auto* const from = static_cast<const std::byte*>(source.data_ptr());
  kernels::parallel_for(result.numel() / columns, 2 * row_bytes, [&](int64_t begin, int64_t end) {
    int64_t row = begin % rows;
    for (int64_t at = begin * row_bytes; at < end * row_bytes; at += row_bytes) {
      const int64_t left = std::clamp<int64_t>(first_cut + row, 0, columns) * unit;
      const int64_t right = row_bytes - left;
      const int64_t kept_at = is_lower ? at : at + left;
      if (copies_rows) std::memcpy(to + kept_at, from + kept_at, is_lower ? left : right);
      std::memset(to + (is_lower ? at + left : at), 0, is_lower ? right : left);
      if (++row == rows) row = 0;
    }
  });
  return result;
}

}  // namespace

Tensor Tensor::tril(int64_t diagonal) const {
  return triangle_of(*this, Triangle::kLower, diagonal);
}

Tensor Tensor::triu(int64_t diagonal) const {
  return triangle_of(*this, Triangle::kUpper, diagonal);
}

Tensor Tensor::diag(int64_t diagonal) const {
  require(dim() == 1 || dim() == 2, "diag(): Supports 1D or 2D tensors. Got {}D", dim());
  return dim() == 1 ? diag_embed(diagonal)
                    : this->diagonal(diagonal).clone(MemoryFormat::Contiguous);
}

Tensor Tensor::diag_embed(int64_t offset, int64_t dim1, int64_t dim2) const {
  const int64_t rows = wrap_dim(dim1, dim() + 1);
  const int64_t columns = wrap_dim(dim2, dim() + 1);
  require(rows != columns, "diagonal dimensions cannot be identical {}, {}", dim1, dim2);
  const int64_t side = size_sum(size(-1), size_product(offset, offset < 0 ? -1 : 1));
  DimVector result_sizes(sizes());
  result_sizes.pop_back();
  result_sizes.insert_at(std::min(rows, columns), side);
  result_sizes.insert_at(std::max(rows, columns), side);
  Tensor result = zeros(result_sizes, options());
  copy_values(result.diagonal(offset, rows, columns), *this);
  return result;
}

Tensor eye(int64_t n, TensorOptions options) { return eye(n, n, options); }

Tensor eye(int64_t n, int64_t m, TensorOptions options) {
  require(n >= 0, "n must be greater or equal to 0, got {}", n);
  require(m >= 0, "m must be greater or equal to 0, got {}", m);
  checked_numel({n, m});
  Tensor result = zeros({n, m}, options);
  result.diagonal().fill_(1);
  return result;
}

}  // namespace strided
