#include "ops/indexing/picks.hpp"

#include "core/require.hpp"
#include "kernels/plan.hpp"
#include "layout/extent.hpp"

namespace strided::picking {
namespace {

Picks picks_along(const Tensor& self, int64_t dim, const Tensor& index) {
  Picks picks{.strides = DimVector(strides_from_1d(self)),
              .positions = index.to(kLong),
              .range = {sizes_from_1d(self)[dim], strides_from_1d(self)[dim], /*from_end=*/false}};
  picks.strides[dim] = 0;
  return picks;
}

}  // namespace

bool Picks::empty() const { return checked_numel(sizes) == 0; }

std::optional<Stray> Picks::first_stray() const {
  return empty() ? std::nullopt : kernels::first_stray(sizes, lookup());
}

bool Picks::read(const Tensor& self, const Tensor& result, IntArrayRef by) const {
  if (empty()) return true;
  return range.size > 0 &&
         kernels::gather(sizes, elements_of(result, by), elements_of(self, strides), lookup());
}

void Picks::write(const Tensor& self, const Tensor& source, IntArrayRef by, Write how) const {
  if (empty()) return;
  kernels::scatter(sizes, elements_of(self, strides), elements_of(source, by), lookup(), how,
                   may_share_cells(self));
}

void Picks::fill(const Tensor& self, const Tensor& element) const {
  write(self, element, DimVector(sizes.size()), Write::Assign);
}

Picks slices_along(const Tensor& self, int64_t dim, const Tensor& index) {
  Picks picks = picks_along(self, dim, index);
  picks.sizes = DimVector(sizes_from_1d(self));
  picks.sizes[dim] = index.numel();
  picks.position_strides.resize(picks.sizes.size());
  picks.position_strides[dim] = strides_from_1d(picks.positions)[0];
  return picks;
}

Picks elements_along(const Tensor& self, int64_t dim, const Tensor& index) {
  Picks picks = picks_along(self, dim, index);
  picks.sizes = DimVector(sizes_from_1d(index));
  picks.position_strides = DimVector(strides_from_1d(picks.positions));
  return picks;
}

void add_widely(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source,
                decltype(elements_along)* find_picks) {
  const bool widens =
      (self.scalar_type() == kHalf || self.scalar_type() == kBFloat16) && !may_share_cells(self);
  const Tensor sums = widens ? self.to(kFloat) : self;
  const Tensor terms = source.to(sums.scalar_type());
  find_picks(sums, dim, index).write(sums, terms, strides_from_1d(terms), Write::Add);
  if (widens) copy_values(self, sums);
}

template <class Kind>
void fail_outside(int64_t position, int64_t dim, int64_t size) {
  fail<Kind>("index {} is out of bounds for dimension {} with size {}", position, dim, size);
}
template void fail_outside<IndexError>(int64_t, int64_t, int64_t);
template void fail_outside<RuntimeError>(int64_t, int64_t, int64_t);

Tensor element_of(const Scalar& value, ScalarType dtype) {
  Tensor element = allocate({}, {}, dtype);
  value.store(dtype, element.data_ptr());
  return element;
}

bool may_share_cells(const Tensor& tensor) {
  return !tensor.is_contiguous() &&
         kernels::Plan(tensor.sizes(), {elements_of(tensor)}).target_may_share_cells();
}

void require_no_overlap(const Tensor& target, const Tensor& input) {
  require(!target.is_same(input) &&
              !(target.is_alias_of(input) && may_overlap(target, input) &&
                target.is_non_overlapping_and_dense() && input.is_non_overlapping_and_dense()),
          "unsupported operation: some elements of the input tensor and the written-to tensor "
          "refer to a single memory location. Please clone() the tensor before performing the "
          "operation.");
}

}  // namespace strided::picking
