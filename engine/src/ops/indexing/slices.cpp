// The ops that pick whole slices along a dim by a vector of positions.
#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/require.hpp"
#include "layout/dense.hpp"
#include "layout/dims.hpp"
#include "ops/indexing/picks.hpp"
#include "strided/ops/elementwise.hpp"
#include "strided/ops/factories.hpp"

namespace strided {

using namespace picking;

namespace {

constexpr std::string_view kOutOfRange = "index out of range in self";

DimVector slice_sizes(const Tensor& tensor, int64_t dim) {
  DimVector sizes(tensor.sizes());
  if (dim < tensor.dim()) sizes.erase_at(dim);
  return sizes;
}

bool have_same_slices(IntArrayRef first, IntArrayRef second, size_t dim) {
  bool same = first.size() == second.size();
  for (size_t d = 0; same && d < first.size(); ++d) same = d == dim || first[d] == second[d];
  return same;
}

std::string spaced(IntArrayRef sizes) {
  std::string text = format_as(sizes);
  std::erase_if(text, [](char c) { return c == '[' || c == ',' || c == ']'; });
  return text;
}

void require_apart(const Tensor& target, const Tensor& index, const Tensor& source) {
  require_no_internal_overlap(target);
  require_no_overlap(target, index);
  require_no_overlap(target, source);
}

void require_addable(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) {
  require<IndexError>(index.dim() <= 1,
                      "index_add_(): Index is supposed to be a vector, but got dim: {} with type: "
                      "{} and size: {}",
                      index.dim(), index.scalar_type(), index.sizes());
  require(holds_positions(index), "index_add_(): Expected dtype int32/int64 for index but got: {}",
          index.scalar_type());
  require(self.scalar_type() == source.scalar_type(),
          "index_add_(): self ({}) and source ({}) must have the same scalar type",
          self.scalar_type(), source.scalar_type());
  require(dim == 0 || dim < source.dim(),
          "index_add_(): Indexing dim {} is out of bounds of the source tensor with dim {}", dim,
          source.dim());
  if (index.numel() != sizes_from_1d(source)[dim]) {
    fail(
        "index_add_(): Number of indices ({}) should be equal to source.size(dim): ({}), for "
        "dim: {}",
        index.numel(), source.size(dim), dim);
  }
  require(have_same_slices(self.sizes(), source.sizes(), dim),
          "source tensor shape must match self tensor shape, excluding the specified dimension. "
          "Got self.shape = {} source.shape = {}",
          self.sizes(), source.sizes());
}

/// A few slices at a time, so that their products with `factor` stay cached.
void add_scaled_slices(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source,
                       const Tensor& factor) {
  constexpr int64_t kElements = 1 << 16;
  constexpr int64_t kFewestSlices = 64;
  const auto add = [&](const Tensor& positions, const Tensor& slices) {
    slices_along(self, dim, positions)
        .write(self, elements_from_1d(mul(slices, factor)), Write::Add);
  };
  const int64_t count = index.numel();
  if (source.numel() <= kElements || count <= kFewestSlices || may_share_cells(self)) {
    return add(index, source);
  }
  const int64_t most = std::max(kFewestSlices, kElements / (source.numel() / count));
  for (int64_t start = 0; start < count; start += most) {
    const int64_t length = std::min(most, count - start);
    add(index.narrow(0, start, length), source.narrow(dim, start, length));
  }
}

/// Whether slices of narrow floats, in long runs, each take one term, and so are rounded once as
/// they lie. `index` holds int64s.
bool round_once_anyway(const Tensor& self, int64_t dim, const Tensor& index) {
  constexpr int64_t kLongRun = 64;
  const bool is_narrow = self.scalar_type() == kHalf || self.scalar_type() == kBFloat16;
  if (!is_narrow || self.stride(dim) < kLongRun) return false;
  const Tensor copy = index.clone(MemoryFormat::Contiguous);
  const std::span positions(copy.data_ptr<int64_t>(), copy.numel());
  std::ranges::sort(positions);
  return std::ranges::adjacent_find(positions) == positions.end();
}

void add_slices(const Tensor& self, int64_t dim, const Tensor& index, Tensor source,
                const Scalar& alpha) {
  if (self.dim() > 1 && (index.numel() == 0 || self.numel() == 0)) return;
  const Picks picks = slices_along(self, dim, apart_from(self, index));
  const std::optional<Stray> stray = picks.first_stray();
  const bool is_scaled = alpha.visit([](auto value) { return value != decltype(value){1}; });
  // PyTorch hands this case to scatter_add_(), whose error and rounding are its own.
  const bool as_scatter = self.dim() > 1 && (dim == 0 || dim == self.dim() - 1) &&
                          index.scalar_type() == kLong && !is_scaled && !alpha.isBoolean();
  if (stray && as_scatter)
    fail_outside<RuntimeError>(stray->position, dim, picks.positions.range.size);
  // Otherwise it adds slice by slice, and checks the first two as add_() would.
  if (self.dim() > 1 && !as_scatter && self.is_alias_of(source)) {
    require_no_partial_overlap(self.select(dim, 0), source.select(dim, 0));
  }
  require<IndexError>(!stray || stray->ordinal > 0 || self.dim() <= 1, kOutOfRange);
  const Tensor factor = is_scaled ? element_of(alpha, self.scalar_type()) : Tensor();
  require<IndexError>(!stray, kOutOfRange);
  const Tensor terms = apart_from(self, std::move(source));
  if (is_scaled) return add_scaled_slices(self, dim, picks.positions.tensor, terms, factor);
  as_scatter && !round_once_anyway(self, dim, index)
      ? add_widely(self, dim, picks, terms, slices_along)
      : picks.write(self, elements_from_1d(terms), Write::Add);
}

void require_copyable(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) {
  require<IndexError>(index.dim() <= 1,
                      "index_copy_(): Index should have dimension 1 or 0 (got {})", index.dim());
  require<IndexError>(
      source.dim() > 0 || index.numel() == 1,
      "index_copy_(): When source is scalar, index should have one element (got {})",
      index.numel());
  require<IndexError>(source.dim() == self.dim() || source.dim() == 0 || self.dim() == 0,
                      "index_copy_(): When source and destination are not scalars, their "
                      "dimensionality must match. Source dimensionality ({}), destination "
                      "dimensionality ({})",
                      source.dim(), self.dim());
  require(index.scalar_type() == kLong,
          "index_copy_(): Expected a long tensor for index, but got {}", index.scalar_type());
  require(self.scalar_type() == source.scalar_type(),
          "index_copy_(): self and source expected to have the same dtype, but got (self) {} and "
          "(source) {}",
          self.scalar_type(), source.scalar_type());
  const DimVector wanted = slice_sizes(self, dim);
  const DimVector given = slice_sizes(source, dim);
  if (wanted != given) {
    fail(
        "index_copy_(): Source/destination tensor must have same slice shapes. Destination slice "
        "shape: {} at dimension {} and source slice shape: {} at dimension 0.",
        spaced(wanted), dim, spaced(given));
  }
  require<IndexError>(
      index.numel() == sizes_from_1d(source)[dim],
      "index_copy_(): Number of indices ({}) should be equal to source.size(dim) ({})",
      index.numel(), sizes_from_1d(source)[dim]);
}

/// PyTorch first lays the picks over the storage, which an empty dim may leave too short for them.
void require_room(const Tensor& self, const Picks& picks) {
  if (picks.positions.range.size == 0) self.as_strided(picks.sizes, picks.strides);
}

void copy_slices(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) {
  const Picks picks = slices_along(self, dim, apart_from(self, index));
  require_room(self, picks);
  if (const auto stray = picks.first_stray()) {
    fail<IndexError>("index_copy_(): index {} is out of bounds for dimension {} with size {}",
                     stray->position, dim, picks.positions.range.size);
  }
  const Tensor values = apart_from(self, source);
  picks.write(self, elements_from_1d(values), Write::Assign);
}

}  // namespace

Tensor Tensor::index_select(int64_t dim, const Tensor& index) const {
  const int64_t rank = this->dim();
  dim = wrap_dim(dim, rank);
  require<IndexError>(index.dim() <= 1, "index_select(): Index is supposed to be a vector");
  require(rank > 0 || index.numel() == 1,
          "index_select(): Index to scalar can have only 1 value, got {} value(s)", index.numel());
  require(holds_positions(index), "index_select(): Expected dtype int32 or int64 for index");
  const Tensor source = resolved(*this);
  Picks picks = slices_along(source, dim, index);
  Tensor result = empty(rank > 0 ? IntArrayRef(picks.sizes) : IntArrayRef(), scalar_type());
  if (index.numel() == 0) return result;
  // Unlike its kin, this op checks the positions even if the slices are empty.
  const bool has_empty_source = rank > 1 && numel() == 0;
  if (has_empty_source) {
    require(picks.positions.range.size > 0,
            "index_select(): self indexing axis dim should be positive");
    picks.sizes = DimVector(rank, 1);
    picks.sizes[dim] = index.numel();
  } else if (picks.read(source, result, strides_from_1d(result))) {
    return result;
  }
  if (const auto stray = picks.first_stray()) {
    require<IndexError>(has_empty_source || dim == 1, kOutOfRange);
    fail("INDICES element is out of DATA bounds, id={} axis_dim={}", stray->position,
         picks.positions.range.size);
  }
  return result;
}

const Tensor& Tensor::index_add_(int64_t dim, const Tensor& index, const Tensor& source,
                                 const Scalar& alpha) const {
  dim = wrap_dim(dim, this->dim());
  require_addable(*this, dim, index, source);
  write_resolved(*this, [&](const Tensor& target) {
    Tensor terms = resolved(source);
    require_apart(target, index, terms);
    add_slices(target, dim, index, std::move(terms), alpha);
  });
  return *this;
}

Tensor Tensor::index_add(int64_t dim, const Tensor& index, const Tensor& source,
                         const Scalar& alpha) const {
  return clone(MemoryFormat::Contiguous).index_add_(dim, index, source, alpha);
}

const Tensor& Tensor::index_copy_(int64_t dim, const Tensor& index, const Tensor& source) const {
  dim = wrap_dim(dim, this->dim());
  write_resolved(*this, [&](const Tensor& target) {
    const Tensor values = resolved(source);
    require_apart(target, resolved(index), values);
    require_copyable(target, dim, index, values);
    copy_slices(target, dim, index, values);
  });
  return *this;
}

Tensor Tensor::index_copy(int64_t dim, const Tensor& index, const Tensor& source) const {
  return clone(MemoryFormat::Contiguous).index_copy_(dim, index, source);
}

const Tensor& Tensor::index_fill_(int64_t dim, const Tensor& index, const Scalar& value) const {
  require<IndexError>(index.scalar_type() == kLong,
                      "index_fill_(): Expected dtype int64 for index.");
  write_resolved(*this, [&](const Tensor& target) {
    require_no_overlap(target, index);
    require(is_complex() || !value.isComplex(),
            "index_fill_(): Converting complex Scalar to non-complex type is not supported");
    dim = wrap_dim(dim, target.dim());
    require(index.dim() <= 1, "Index has to be a vector/scalar");
    Picks picks = slices_along(target, dim, apart_from(target, index));
    picks.positions.range.from_end = true;
    require_room(target, picks);
    Element element(value, scalar_type(), picks.sizes.size());
    if (const auto stray = picks.first_stray()) {
      fail_outside<IndexError>(stray->position, dim, picks.positions.range.size);
    }
    picks.write(target, element.everywhere(), Write::Assign);
  });
  return *this;
}

const Tensor& Tensor::index_fill_(int64_t dim, const Tensor& index, const Tensor& value) const {
  require(value.dim() == 0,
          "index_fill_ only supports a 0-dimensional value tensor, but got tensor with {} "
          "dimension(s).",
          value.dim());
  return index_fill_(dim, index, value.item());
}

Tensor Tensor::index_fill(int64_t dim, const Tensor& index, const Scalar& value) const {
  return clone().index_fill_(dim, index, value);
}

Tensor Tensor::index_fill(int64_t dim, const Tensor& index, const Tensor& value) const {
  return clone().index_fill_(dim, index, value);
}

}  // namespace strided
