#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "kernels/parallel.hpp"
#include "layout/dims.hpp"
#include "layout/extent.hpp"
#include "ops/assembly.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/shapes.hpp"

namespace strided {
namespace {

/// How often each slice is repeated, checked.
class Counts {
 public:
  Counts(const Tensor& repeats, std::optional<int64_t> output_size) {
    require<NotImplementedError>(isIntegralType(repeats.dtype(), false),
                                 "\"repeat_interleave_cpu\" not implemented for '{}'",
                                 repeats.dtype());
    require(repeats.dim() == 1, "repeat_interleave only accept 1D vector as repeat");
    counts_ = repeats.to(kLong).contiguous();
    bool any_negative = false;
    for (const int64_t count : each()) {
      any_negative |= count < 0;
      total_ = size_sum(total_, count);
    }
    if (output_size && !each().empty()) {
      require_non_negative_sizes(*output_size);
      dense_nbytes(*output_size, repeats.element_size());
      require(*output_size == total_, "allocated size does not match required size");
    }
    require(!any_negative, "repeats can not be negative");
    // PyTorch lists the positions first, so that list's overflow is the one it reports.
    dense_nbytes(total_, repeats.element_size());
  }

  std::span<const int64_t> each() const {
    return {counts_.const_data_ptr<int64_t>(), static_cast<size_t>(counts_.numel())};
  }
  int64_t total() const { return total_; }

 private:
  Tensor counts_;
  int64_t total_ = 0;
};

/// Fills [to, limit). `unit` is the bytes of a slice, as a constant where it is small.
template <class Unit>
void spread_units(std::byte* to, const std::byte* limit, const std::byte* from,
                  std::span<const int64_t> counts, Unit unit) {
  while (to < limit) {
    for (const int64_t count : counts) {
      if constexpr (!std::is_integral_v<Unit>) {
        // Spare copies, which are overwritten, cost less than a branch on the count.
        constexpr int64_t kCopies = 4;
        if (count <= kCopies && limit - to >= static_cast<int64_t>(kCopies * unit)) {
          std::array<std::byte, Unit::value> slice;
          std::memcpy(slice.data(), from, unit);
#pragma GCC unroll 4
          for (int64_t i = 0; i < kCopies; ++i) std::memcpy(to + i * unit, slice.data(), unit);
          to += count * unit;
          from += unit;
          continue;
        }
      }
      for (int64_t i = 0; i < count; ++i, to += unit) std::memcpy(to, from, unit);
      from += unit;
    }
  }
}

/// Whether picking by a list of the slices is the faster. The list must be short, and either serve
/// many rows of single elements, or lead to long rows, which threads can share.
bool suits_list(const Tensor& source, int64_t dim, const Counts& counts) {
  constexpr int64_t kLargeSlice = 16;
  constexpr int64_t kManyElements = 4096;
  constexpr int64_t kLongRowBytes = 128;
  if (source.numel() < kManyElements ||
      std::max(counts.total(), source.size(dim)) > source.numel() / kLargeSlice) {
    return false;
  }
  return dim == source.dim() - 1 ||
         (source.stride(-1) == 1 && source.size(-1) * source.element_size() >= kLongRowBytes &&
          source.nbytes() >= kernels::kBytesPerThread && (dim == 0 || !source.is_contiguous()));
}

/// `source` has neither the conj nor the neg bit.
Tensor spread(const Tensor& source, int64_t dim, const Counts& counts) {
  DimVector sizes(source.sizes());
  sizes[dim] = counts.total();
  if (suits_list(source, dim, counts)) {
    return source.index_select(dim, spread(arange(source.size(dim)), 0, counts));
  }
  Tensor result = empty(sizes, source.options());
  if (result.numel() == 0) return result;
  const Tensor dense = source.contiguous();
  const auto run = [&](auto unit) {
    const int64_t from_row = std::ssize(counts.each()) * unit;
    const int64_t to_row = counts.total() * unit;
    std::byte* const to = elements_of(result).data;
    kernels::parallel_for(
        result.nbytes() / to_row, from_row + to_row, [&](int64_t begin, int64_t end) {
          spread_units(to + begin * to_row, to + end * to_row,
                       elements_of(dense).data + begin * from_row, counts.each(), unit);
        });
  };
  switch (const size_t unit = result.strides()[dim] * result.itemsize()) {
    case 1:
      run(std::integral_constant<size_t, 1>());
      break;
    case 2:
      run(std::integral_constant<size_t, 2>());
      break;
    case 4:
      run(std::integral_constant<size_t, 4>());
      break;
    case 8:
      run(std::integral_constant<size_t, 8>());
      break;
    default:
      run(unit);
  }
  return result;
}

}  // namespace

Tensor Tensor::repeat(IntArrayRef repeats) const {
  const int64_t added = std::ssize(repeats) - dim();
  require(added >= 0,
          "Number of dimensions of repeat dims can not be smaller than number of dimensions of "
          "tensor");
  DimVector result_sizes(repeats);
  for (int64_t d = 0; d < dim(); ++d) {
    result_sizes[added + d] = size_product(repeats[added + d], sizes()[d]);
  }
  Tensor result = empty(result_sizes, options());
  if (result.numel() == 0) return result;

  // Each dim of the result is two: which copy, then which element.
  DimVector split;
  DimVector to;
  DimVector from;
  const auto add_dim = [&](int64_t size, int64_t to_stride, int64_t from_stride) {
    if (size == 1) return;
    split.push_back(size);
    to.push_back(to_stride);
    from.push_back(from_stride);
  };
  for (int64_t d = 0; d < result.dim(); ++d) {
    const int64_t size = d < added ? 1 : sizes()[d - added];
    add_dim(repeats[d], result.strides()[d] * size, 0);
    if (d >= added) add_dim(size, result.strides()[d], strides()[d - added]);
  }
  kernels::copy(split, elements_of(result, to), elements_of(*this, from), {is_conj(), is_neg()});
  return result;
}

Tensor Tensor::tile(IntArrayRef dims) const {
  DimVector repeats(std::max<int64_t>(dim() - std::ssize(dims), 0), 1);
  for (const int64_t count : dims) repeats.push_back(count);
  return repeat(repeats);
}

Tensor Tensor::repeat_interleave(int64_t repeats, std::optional<int64_t> dim,
                                 std::optional<int64_t> output_size) const {
  const int64_t along = wrap_dim(dim.value_or(0), this->dim());
  require(repeats >= 0, "Repeats must be non-negative");
  Tensor slices = dim ? *this : flatten();
  // Single elements are repeated by vectors only if they lie side by side.
  if (repeats > 1 && along == slices.dim() - 1) slices = slices.contiguous();
  slices = slices.unsqueeze(along + 1);
  DimVector sizes(slices.sizes());
  sizes[along + 1] = repeats;
  const int64_t total = size_product(sizes[along], repeats);
  const Tensor expanded = slices.expand(sizes);
  require(output_size.value_or(total) == total,
          "repeat_interleave: Invalid output_size, expected {} but got {}", total,
          output_size.value_or(total));
  return expanded.clone(MemoryFormat::Contiguous).flatten(along, along + 1);
}

Tensor Tensor::repeat_interleave(const Tensor& repeats, std::optional<int64_t> dim,
                                 std::optional<int64_t> output_size) const {
  const Tensor stored(storage(), Layout(geometry()), {scalar_type()});
  const Tensor source = dim ? stored : stored.flatten();
  require(repeats.dim() <= 1, "repeats must be 0-dim or 1-dim tensor");
  const int64_t along = existing_dim(dim.value_or(0), source.dim());
  const int64_t slices = source.sizes()[along];
  require(repeats.numel() == 1 || repeats.numel() == slices,
          "repeats must have the same size as input along dim, but got repeats.size(0) = {} and "
          "input.size({}) = {}",
          repeats.numel(), dim.value_or(0), slices);
  const Tensor result = spread(source, along, Counts(repeats.expand(slices), output_size));
  // PyTorch puts the conj or neg bit back by a view.
  return {result.storage(), Layout(result.geometry()), encoding(), has_flips(*this)};
}

Tensor repeat_interleave(const Tensor& repeats, std::optional<int64_t> output_size) {
  const Counts counts(repeats, output_size);
  // Only a position that is repeated needs to fit.
  int64_t last = repeats.numel() - 1;
  while (last > 0 && counts.each()[last] == 0) --last;
  require(Scalar(last).fits(repeats.dtype()), "repeat_interleave: position {} does not fit {}",
          last, python_name(repeats.dtype()));
  return spread(arange(repeats.numel(), repeats.options()), 0, counts);
}

}  // namespace strided
