// Copies in which one tensor is a window of another: padding, and its opposites.
#include <algorithm>
#include <array>
#include <complex>
#include <utility>

#include "kernels/parallel.hpp"
#include "layout/dense.hpp"
#include "layout/dims.hpp"
#include "layout/window.hpp"
#include "ops/assembly.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/shapes.hpp"

namespace strided {
namespace {

/// Below this many elements, one fill of everything is quicker than a fill of each margin.
constexpr int64_t kFewElements = 4096;

/// Writes `value` at least around the block of `inner` sizes that starts at `corner`.
void fill_margins(const Tensor& target, IntArrayRef corner, IntArrayRef inner,
                  const Scalar& value) {
  // Margins that recur within a few cache lines touch them all anyway.
  constexpr int64_t kShortPeriod = 256;
  bool is_fine = false;
  for (size_t d = 0; d < inner.size(); ++d) {
    const int64_t size = target.sizes()[d];
    is_fine |=
        inner[d] < size && size * target.strides()[d] * target.element_size() <= kShortPeriod;
  }
  if (is_fine || target.numel() < kFewElements) {
    target.fill_(value);
    return;
  }
  std::array<std::byte, sizeof(std::complex<double>)> element{};
  value.store(target.scalar_type(), element.data());
  DimVector sizes(target.sizes());
  int64_t start = 0;
  for (size_t d = 0; d < sizes.size(); ++d) {
    const int64_t stride = target.strides()[d];
    const int64_t end = corner[d] + inner[d];
    const int64_t after = sizes[d] - end;
    sizes[d] = corner[d];
    if (corner[d] > 0) kernels::fill(sizes, elements_from(target, start), element.data());
    sizes[d] = after;
    if (after > 0)
      kernels::fill(sizes, elements_from(target, start + end * stride), element.data());
    sizes[d] = inner[d];
    start += corner[d] * stride;
  }
}

void surround(const Tensor& target, IntArrayRef corner, const Tensor& inner, const Scalar& value) {
  fill_margins(target, corner, inner.sizes(), value);
  int64_t start = 0;
  for (size_t d = 0; d < corner.size(); ++d) start += corner[d] * target.strides()[d];
  kernels::copy(inner.sizes(), elements_from(target, start), elements_of(inner));
}

bool is_expanded(const Layout& layout) {
  for (int64_t d = 0; d < layout.rank(); ++d) {
    if (layout.strides[d] == 0 && layout.sizes[d] > 1) return layout.numel() > 0;
  }
  return false;
}

Tensor with_own_storage(const Tensor& self) {
  if (has_flips(self) || is_expanded(self.geometry())) return self.clone();
  const Storage& old = self.storage();
  Storage storage(old.nbytes());
  if (old.nbytes() > 0) {
    kernels::copy(static_cast<int64_t>(old.nbytes()),
                  {static_cast<std::byte*>(storage.mutable_data()), 1, kByte},
                  {static_cast<std::byte*>(old.mutable_data()), 1, kByte});
  }
  return {std::move(storage), Layout(self.geometry()), self.encoding()};
}

template <class Window>
Tensor scattered(const Tensor& self, const Tensor& src, Window window_of) {
  Tensor result = with_own_storage(self);
  const Tensor window = window_of(result);
  require(window.sizes() == src.sizes(),
          "expected src to have a size equal to the slice of self. src size = {}, slice size = {}",
          src.sizes(), window.sizes());
  window.copy_(without_flips(src));
  return result;
}

}  // namespace

Tensor constant_pad_nd(const Tensor& self, IntArrayRef pad, const Scalar& value) {
  const int64_t rank = self.dim();
  require(pad.size() % 2 == 0, "Length of pad must be even but instead it equals {}", pad.size());
  require(std::ssize(pad) <= 2 * rank,
          "Length of pad should be no more than twice the number of dimensions of the input. Pad "
          "length is {}while the input has {}dimensions.",
          pad.size(), rank);
  const Tensor source = without_flips(self);
  const int64_t first_padded = rank - std::ssize(pad) / 2;
  const auto before = [&](int64_t d) { return pad[2 * (rank - 1 - d)]; };
  const auto after = [&](int64_t d) { return pad[2 * (rank - 1 - d) + 1]; };

  Layout cut = source.geometry();
  for (int64_t d = first_padded; d < rank; ++d) {
    if (before(d) < 0) {
      const int64_t left = cut.sizes[d] + before(d);
      cut = narrowed(cut, d, left < 0 ? 0 : -before(d), left);
    }
    if (after(d) < 0) cut = narrowed(cut, d, 0, cut.sizes[d] + after(d));
  }
  const Tensor kept = view_of(source, std::move(cut));
  if (std::ranges::all_of(pad, [](int64_t amount) { return amount <= 0; })) return kept.clone();

  DimVector sizes(kept.sizes());
  DimVector corner(sizes.size());
  for (int64_t d = first_padded; d < rank; ++d) {
    corner[d] = std::max<int64_t>(before(d), 0);
    sizes[d] = size_sum(size_sum(sizes[d], corner[d]), std::max<int64_t>(after(d), 0));
  }
  Tensor result = empty(sizes, source.options(), suggested_format(source.geometry()));
  if (kept.numel() == 0) return result.fill_(value);
  const int64_t shared = dim_to_share(kept.sizes(), result.strides());
  const int64_t count = kept.sizes()[shared];
  kernels::parallel_for(count, result.numel() / count * 2 * result.element_size(),
                        [&](int64_t begin, int64_t end) {
                          if (end - begin == count) return surround(result, corner, kept, value);
                          const int64_t first = begin == 0 ? 0 : corner[shared] + begin;
                          const int64_t last = end == count ? sizes[shared] : corner[shared] + end;
                          DimVector own_corner = corner;
                          own_corner[shared] += begin - first;
                          surround(result.slice(shared, first, last), own_corner,
                                   kept.slice(shared, begin, end), value);
                        });
  return result;
}

Tensor pad(const Tensor& self, IntArrayRef pad, std::string_view mode,
           std::optional<double> value) {
  require<NotImplementedError>(mode != "reflect" && mode != "replicate" && mode != "circular",
                               "padding mode \"{}\" is not supported: only \"constant\" is", mode);
  require<NotImplementedError>(mode == "constant", "Unrecognised padding mode {}", mode);
  require(pad.size() % 2 == 0, "Padding length must be divisible by 2");
  require(std::ssize(pad) <= 2 * self.dim(),
          "Padding length should be less than or equal to two times the input dimension but got "
          "padding length {} and input of dimension {}",
          pad.size(), self.dim());
  return constant_pad_nd(self, pad, value.value_or(0));
}

Tensor Tensor::narrow_copy(int64_t dim, int64_t start, int64_t length) const {
  require(dim < this->dim() || this->dim() == 0,
          "Expected dim < static_cast<int64_t>(self_sizes.size()) to be true, but got false.  "
          "(Could this error message be improved?  If so, please report an enhancement request to "
          "PyTorch.)");
  // Unlike narrow(), it checks the length last.
  const Tensor window = narrow(dim, start, std::max<int64_t>(length, 0));
  require(length >= 0, "start ({}) + length ({}) exceeds dimension size ({}).",
          start < 0 ? start + size(dim) : start, length, size(dim));
  return window.clone(MemoryFormat::Contiguous);
}

Tensor Tensor::slice_scatter(const Tensor& src, int64_t dim, std::optional<int64_t> start,
                             std::optional<int64_t> end, int64_t step) const {
  return scattered(*this, src, [&](const Tensor& all) { return all.slice(dim, start, end, step); });
}

Tensor Tensor::select_scatter(const Tensor& src, int64_t dim, int64_t index) const {
  return scattered(*this, src, [&](const Tensor& all) { return all.select(dim, index); });
}

Tensor Tensor::diagonal_scatter(const Tensor& src, int64_t offset, int64_t dim1,
                                int64_t dim2) const {
  return scattered(*this, src, [&](const Tensor& all) { return all.diagonal(offset, dim1, dim2); });
}

Tensor Tensor::as_strided_scatter(const Tensor& src, IntArrayRef size, IntArrayRef stride,
                                  std::optional<int64_t> storage_offset) const {
  return scattered(*this, src,
                   [&](const Tensor& all) { return all.as_strided(size, stride, storage_offset); });
}

}  // namespace strided
