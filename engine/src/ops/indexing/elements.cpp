// The ops that pick one element for each element of an index.
#include <span>

#include "core/require.hpp"
#include "layout/dims.hpp"
#include "ops/indexing/picks.hpp"
#include "strided/ops/factories.hpp"

namespace strided {

using namespace picking;

namespace {

/// The first dim but `exempt` along which `index` is the longer; the rank if there is none.
int64_t first_longer_dim(const Tensor& index, const Tensor& other, int64_t exempt) {
  const IntArrayRef sizes = sizes_from_1d(index);
  int64_t d = 0;
  for (; d < std::ssize(sizes); ++d) {
    if (d != exempt && sizes[d] > (other.dim() > 0 ? other.size(d) : 1)) break;
  }
  return d;
}

int64_t rank_from_1d(const Tensor& tensor) { return std::ssize(sizes_from_1d(tensor)); }

void require_index_fits(const Tensor& self, int64_t dim, const Tensor& index, const Tensor* src) {
  const int64_t rank = rank_from_1d(index);
  require(rank == rank_from_1d(self),
          "Index tensor must have the same number of dimensions as self tensor");
  const bool fits_self = first_longer_dim(index, self, dim) == rank;
  if (!src) {
    return require(fits_self,
                   "Expected index {} to be no larger than self {} apart from dimension {}",
                   index.sizes(), self.sizes(), dim);
  }
  const bool fits = fits_self && first_longer_dim(index, *src, -1) == rank;
  require(rank == rank_from_1d(*src),
          "Index tensor must have the same number of dimensions as src tensor");
  require(fits,
          "Expected index {} to be no larger than self {} apart from dimension {} and to be no "
          "larger size than src {}",
          index.sizes(), self.sizes(), dim, src->sizes());
}

/// Where a scatter writes, once all but the positions is checked. Nothing if `index` is empty.
std::optional<Picks> scatter_picks(const Tensor& self, int64_t dim, const Tensor& index,
                                   const Tensor* src) {
  const bool is_empty = index.numel() == 0;
  require(is_empty || holds_positions(index), "scatter(): Expected dtype int32/int64 for index");
  require(!src || src->scalar_type() == self.scalar_type(),
          "scatter(): Expected self.dtype to be equal to src.dtype");
  if (!is_empty) require_index_fits(self, dim, index, src);
  require_no_internal_overlap(self);
  require_no_overlap(self, index);
  if (src) require_no_overlap(self, *src);
  if (is_empty) return std::nullopt;
  return elements_along(self, dim, apart_from(self, index));
}

/// What a failed write leaves in a copy that nobody has seen does not matter, so the positions need
/// no pass of their own.
enum class Target : uint8_t { kCallers, kNewCopy };

void scatter_from(const Tensor& self, Target whose, int64_t dim, const Tensor& index,
                  const Tensor& src, Write how) {
  dim = wrap_dim(dim, self.dim());
  write_resolved(self, [&](const Tensor& target) {
    const Tensor given = resolved(src);
    const std::optional<Picks> picks = scatter_picks(target, dim, index, &given);
    if (!picks) return;
    if (whose == Target::kNewCopy || !picks->first_stray()) {
      const Tensor values = apart_from(target, given);
      if (how == Write::Add ? add_widely(target, dim, *picks, values, elements_along)
                            : picks->write(target, elements_from_1d(values), how)) {
        return;
      }
    }
    fail_outside<RuntimeError>(picks->first_stray()->position, dim, picks->positions.range.size);
  });
}

/// How far from its first element each of `self`'s elements at these row-major positions lies.
Tensor offsets_of(const Tensor& self, const Tensor& positions) {
  Tensor offsets = positions.clone(MemoryFormat::Contiguous);
  const Layout& layout = self.geometry();
  const int64_t count = layout.numel();
  for (int64_t& entry : std::span(offsets.data_ptr<int64_t>(), offsets.numel())) {
    int64_t rest = entry < 0 ? entry + count : entry;
    int64_t offset = 0;
    for (int64_t d = layout.rank() - 1; d > 0; --d) {
      offset += rest % layout.sizes[d] * layout.strides[d];
      rest /= layout.sizes[d];
    }
    entry = offset + rest * layout.strides[0];
  }
  return offsets;
}

}  // namespace

Tensor Tensor::gather(int64_t dim, const Tensor& index, bool /*sparse_grad*/) const {
  dim = wrap_dim(dim, this->dim());
  Tensor result = empty(index.sizes(), scalar_type());
  if (index.numel() == 0) return result;
  require(holds_positions(index), "gather(): Expected dtype int32/int64 for index");
  require(rank_from_1d(index) == rank_from_1d(*this),
          "Index tensor must have the same number of dimensions as input tensor");
  const int64_t longer = first_longer_dim(index, *this, dim);
  require(longer == rank_from_1d(index),
          "Size does not match at dimension {} expected index {} to be no larger than self {} "
          "apart from dimension {}",
          longer, index.sizes(), sizes(), dim);
  const Tensor source = resolved(*this);
  const Picks picks = elements_along(source, dim, index);
  if (!picks.read(source, result, strides_from_1d(result))) {
    fail_outside<RuntimeError>(picks.first_stray()->position, dim, picks.positions.range.size);
  }
  return result;
}

const Tensor& Tensor::scatter_(int64_t dim, const Tensor& index, const Tensor& src) const {
  scatter_from(*this, Target::kCallers, dim, index, src, Write::Assign);
  return *this;
}

const Tensor& Tensor::scatter_add_(int64_t dim, const Tensor& index, const Tensor& src) const {
  scatter_from(*this, Target::kCallers, dim, index, src, Write::Add);
  return *this;
}

const Tensor& Tensor::scatter_(int64_t dim, const Tensor& index, const Scalar& value) const {
  dim = wrap_dim(dim, this->dim());
  write_resolved(*this, [&](const Tensor& target) {
    const std::optional<Picks> picks = scatter_picks(target, dim, index, nullptr);
    if (!picks) return;
    // PyTorch converts the value after it has checked the first position.
    const std::optional<Stray> stray = picks->first_stray();
    if (stray && (stray->ordinal == 0 || value.fits(scalar_type()))) {
      fail_outside<RuntimeError>(stray->position, dim, picks->positions.range.size);
    }
    Element element(value, scalar_type(), picks->sizes.size());
    picks->write(target, element.everywhere(), Write::Assign);
  });
  return *this;
}

Tensor Tensor::scatter(int64_t dim, const Tensor& index, const Tensor& src) const {
  Tensor result = clone(MemoryFormat::Contiguous);
  scatter_from(result, Target::kNewCopy, dim, index, src, Write::Assign);
  return result;
}

Tensor Tensor::scatter(int64_t dim, const Tensor& index, const Scalar& value) const {
  return clone(MemoryFormat::Contiguous).scatter_(dim, index, value);
}

Tensor Tensor::scatter_add(int64_t dim, const Tensor& index, const Tensor& src) const {
  Tensor result = clone(MemoryFormat::Contiguous);
  scatter_from(result, Target::kNewCopy, dim, index, src, Write::Add);
  return result;
}

Tensor Tensor::take(const Tensor& index) const {
  Tensor result = empty(index.sizes(), scalar_type());
  require(index.scalar_type() == kLong, "take(): Expected a long tensor for index, but got {}",
          index.scalar_type());
  if (index.numel() == 0) return result;
  require<IndexError>(numel() > 0, "take(): tried to take from an empty tensor");
  // Copying an element costs a small part of the divisions that find it among strides.
  constexpr int64_t kCopiesPerSearch = 8;
  const bool copies = numel() / kCopiesPerSearch <= index.numel() && dim() > 1;
  const Tensor source = resolved(copies ? contiguous() : *this);
  const bool is_flat = dim() <= 1 || source.is_contiguous();
  const Range range{numel(), dim() == 1 ? source.stride(0) : 1, /*from_end=*/true};
  Picks picks{DimVector(index.sizes()),
              DimVector(index.sizes().size()),
              {index, DimVector(index.strides()), range}};
  if (is_flat && picks.read(source, result, result.strides())) return result;
  if (const auto stray = picks.first_stray()) {
    fail<IndexError>("out of range: tried to access index {} on a tensor of {} elements.",
                     stray->position, numel());
  }
  const Tensor offsets = offsets_of(source, index);
  picks.positions = {offsets, DimVector(offsets.strides()), kOffsets};
  picks.read(source, result, result.strides());
  return result;
}

}  // namespace strided
