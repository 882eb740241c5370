// Diagonals and triangles of matrices.
#include <algorithm>
#include <array>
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

/// Where each row of a dense matrix is cut in two, and which side is kept.
struct Cut {
  Triangle kept;
  int64_t rows;
  int64_t columns;
  int64_t unit;
  /// How many elements of row 0 are left of the cut, were there no edges.
  int64_t first_left;

  /// The smallest rectangle of each matrix that holds all that is kept.
  Tensor bounds(const Tensor& matrices) const {
    const auto from = [](int64_t index) { return std::max<int64_t>(index, 0); };
    return kept == Triangle::kLower
               ? matrices.slice(-2, from(1 - first_left)).slice(-1, 0, from(first_left + rows - 1))
               : matrices.slice(-2, 0, from(columns - first_left)).slice(-1, from(first_left));
  }

  /// Writes the rows `begin` up to `end` of a batch. With no `from`, only their zeros.
  void apply(std::byte* to, const std::byte* from, int64_t begin, int64_t end) const {
    const bool is_lower = kept == Triangle::kLower;
    for (int64_t row = begin % rows; begin < end;) {
      // Rows that are not cut go together.
      const int64_t unclamped = first_left + row;
      int64_t count = unclamped >= columns ? rows : std::max<int64_t>(1 - unclamped, 1);
      count = std::min({count, rows - row, end - begin});
      const int64_t at = begin * columns * unit;
      const int64_t left = std::clamp<int64_t>(unclamped, 0, columns) * count * unit;
      const int64_t right = columns * count * unit - left;
      const int64_t kept_at = is_lower ? at : at + left;
      if (from) std::memcpy(to + kept_at, from + kept_at, is_lower ? left : right);
      std::memset(to + (is_lower ? at + left : at), 0, is_lower ? right : left);
      begin += count;
      row = row + count == rows ? 0 : row + count;
    }
  }
};

constexpr int64_t kMaskBytes = 4096;

/// For many small matrices: cuts a run of them that is all ones, and masks the others with it.
void apply_as_mask(const Cut& cut, std::byte* to, const std::byte* from, int64_t nbytes) {
  const int64_t row_bytes = cut.columns * cut.unit;
  const int64_t rows = kMaskBytes / (cut.rows * row_bytes) * cut.rows;
  const int64_t period = rows * row_bytes;
  std::array<std::byte, kMaskBytes> mask;
  mask.fill(std::byte{0xff});
  cut.apply(mask.data(), nullptr, 0, rows);
  kernels::parallel_for((nbytes + period - 1) / period, 2 * period,
                        [&](int64_t begin, int64_t end) {
                          for (int64_t at = begin * period; at < end * period; at += period) {
                            const int64_t count = std::min(period, nbytes - at);
                            std::byte* const out = to + at;
                            const std::byte* const in = from + at;
                            const std::byte* const bits = mask.data();
#pragma omp simd
                            for (int64_t i = 0; i < count; ++i) out[i] = in[i] & bits[i];
                          }
                        });
}

/// Only dense rows are worth copying in part.
bool has_dense_rows(const Tensor& source) { return source.is_contiguous() && !has_flips(source); }

/// `result` is contiguous.
void write_triangle(const Tensor& result, const Tensor& source, const Cut& cut) {
  const bool copies_rows = has_dense_rows(source);
  if (!copies_rows) {
    // The views would take longer than a small copy.
    const bool is_few = result.nbytes() <= kMaskBytes;
    is_few ? copy_values(result, source) : copy_values(cut.bounds(result), cut.bounds(source));
  }
  const int64_t row_bytes = cut.columns * cut.unit;
  const auto nbytes = static_cast<int64_t>(result.nbytes());
  auto* const to = static_cast<std::byte*>(result.data_ptr());
  const auto* const from = copies_rows ? static_cast<std::byte*>(source.data_ptr()) : nullptr;
  if (cut.rows * row_bytes <= kMaskBytes && nbytes > 2 * kMaskBytes) {
    apply_as_mask(cut, to, copies_rows ? from : to, nbytes);
  } else {
    kernels::parallel_for(nbytes / row_bytes, (copies_rows ? 2 : 1) * row_bytes,
                          [&](int64_t begin, int64_t end) { cut.apply(to, from, begin, end); });
  }
}

/// Calls `write(begin, end)` for each thread's share of a new tensor's first dim. A thread makes
/// all its passes there, so that no line goes from one core's cache to another's between them.
void in_slabs(const Tensor& result, kernels::FunctionRef<int64_t, int64_t> write) {
  kernels::parallel_for(result.sizes()[0], result.strides()[0] * result.element_size(), write);
}

Tensor triangle_of(const Tensor& source, Triangle kept, int64_t diagonal) {
  const bool is_lower = kept == Triangle::kLower;
  require(source.dim() >= 2, "{}: input tensor must have at least 2 dimensions",
          is_lower ? "tril" : "triu");
  Tensor result = empty(source.sizes(), source.options());
  if (result.numel() == 0) return result;
  const int64_t rows = source.size(-2);
  const int64_t columns = source.size(-1);
  const Cut cut{kept, rows, columns, source.element_size(),
                std::clamp(diagonal, -rows, columns) + (is_lower ? 1 : 0)};
  if (has_dense_rows(source)) {
    write_triangle(result, source, cut);
    return result;
  }
  in_slabs(result, [&](int64_t begin, int64_t end) {
    if (end - begin == result.sizes()[0]) return write_triangle(result, source, cut);
    Cut own = cut;
    if (source.dim() == 2) {
      own.rows = end - begin;
      own.first_left += begin;
    }
    write_triangle(result.slice(0, begin, end), source.slice(0, begin, end), own);
  });
  return result;
}

/// Zeros a new tensor, and copies `values` to its `diagonal`, whose dim `along` follows the
/// tensor's first from index `start` on.
void write_diagonal(const Tensor& result, const Tensor& diagonal, const Tensor& values,
                    int64_t along, int64_t start) {
  in_slabs(result, [&](int64_t begin, int64_t end) {
    if (end - begin == result.sizes()[0]) {
      result.zero_();
      return copy_values(diagonal, values);
    }
    result.slice(0, begin, end).zero_();
    const auto share_of = [&](const Tensor& tensor) {
      return tensor.slice(along, std::max<int64_t>(begin - start, 0),
                          std::max<int64_t>(end - start, 0));
    };
    copy_values(share_of(diagonal), share_of(values));
  });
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
  if (numel() == 0) return zeros(result_sizes, options());
  Tensor result = empty(result_sizes, options());
  const bool is_batch_first = rows != 0 && columns != 0;
  write_diagonal(result, result.diagonal(offset, rows, columns), *this,
                 is_batch_first ? 0 : dim() - 1,
                 is_batch_first ? 0 : std::max<int64_t>(rows == 0 ? -offset : offset, 0));
  return result;
}

Tensor eye(int64_t n, TensorOptions options) { return eye(n, n, options); }

Tensor eye(int64_t n, int64_t m, TensorOptions options) {
  require(n >= 0, "n must be greater or equal to 0, got {}", n);
  require(m >= 0, "m must be greater or equal to 0, got {}", m);
  checked_numel({n, m});
  Tensor result = empty({n, m}, options);
  if (result.numel() == 0) return result;
  using Element = std::array<std::byte, sizeof(std::complex<double>)>;
  const Element zero{};
  Element one{};
  Scalar(1).store(result.scalar_type(), one.data());
  in_slabs(result, [&](int64_t begin, int64_t end) {
    kernels::fill({end - begin, m}, elements_from(result, begin * m), zero.data());
    if (begin >= m) return;
    const int64_t step = m + 1;
    kernels::fill(std::min(end, m) - begin,
                  {elements_from(result, begin * step).data, step, result.scalar_type()},
                  one.data());
  });
  return result;
}

}  // namespace strided
