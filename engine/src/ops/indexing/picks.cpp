#include "ops/indexing/picks.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "core/require.hpp"
#include "kernels/plan.hpp"
#include "layout/extent.hpp"
#include "strided/ops/factories.hpp"

namespace strided::picking {
namespace {

Picks picks_along(const Tensor& self, int64_t dim, Tensor index) {
  const Range range{sizes_from_1d(self)[dim], strides_from_1d(self)[dim], /*from_end=*/false};
  Picks picks{.strides = DimVector(strides_from_1d(self)),
              .positions = {std::move(index), {}, range}};
  picks.strides[dim] = 0;
  return picks;
}

template <class Use>
auto with_lookups(const Picks& picks, Use use) {
  if (!picks.second.tensor.defined()) return use({picks.positions.lookup()});
  return use({picks.positions.lookup(), picks.second.lookup()});
}

/// Copies the picked elements, and no others, between two tensors of one shape.
void convert_picked(const Tensor& to, const Picks& there, const Tensor& from, const Picks& here) {
  const Tensor values = empty(here.sizes, from.scalar_type());
  here.read(from, values, values.strides());
  there.write(to, elements_of(values.to(to.scalar_type())), Write::Assign);
}

}  // namespace

bool Picks::empty() const { return checked_numel(sizes) == 0; }

std::optional<Stray> Picks::first_stray() const {
  return empty() ? std::nullopt : kernels::first_stray(sizes, positions.lookup());
}

bool Picks::read(const Tensor& self, const Tensor& result, IntArrayRef by) const {
  return empty() || with_lookups(*this, [&](kernels::Lookups lookups) {
           return kernels::gather(sizes, elements_of(result, by), elements_of(self, strides),
                                  lookups);
         });
}

bool Picks::write(const Tensor& self, const kernels::Strided& source, Write how) const {
  return empty() || with_lookups(*this, [&](kernels::Lookups lookups) {
           return kernels::scatter(sizes, elements_of(self, strides), source, lookups, how,
                                   may_share_cells(self));
         });
}

Picks slices_along(const Tensor& self, int64_t dim, Tensor index) {
  Picks picks = picks_along(self, dim, std::move(index));
  picks.sizes = DimVector(sizes_from_1d(self));
  picks.sizes[dim] = picks.positions.tensor.numel();
  picks.positions.strides.resize(picks.sizes.size());
  picks.positions.strides[dim] = strides_from_1d(picks.positions.tensor)[0];
  return picks;
}

Picks elements_along(const Tensor& self, int64_t dim, Tensor index) {
  Picks picks = picks_along(self, dim, std::move(index));
  picks.sizes = DimVector(sizes_from_1d(picks.positions.tensor));
  picks.positions.strides = DimVector(strides_from_1d(picks.positions.tensor));
  return picks;
}

namespace {

/// Exact, at the cost of a pass over the span of a layout whose dims interleave.
bool shares_cells(const Tensor& tensor) {
  if (!may_share_cells(tensor)) return false;
  const Tensor marks = empty_strided(tensor.sizes(), tensor.strides(), kByte);
  const std::span cells(marks.data_ptr<uint8_t>(), marks.storage().nbytes());
  std::ranges::fill(cells, 0);
  marks.fill_(1);
  return std::ranges::count(cells, 1) < tensor.numel();
}

}  // namespace

bool add_widely(const Tensor& self, int64_t dim, const Picks& picks, const Tensor& source,
                decltype(elements_along)* find_picks) {
  const bool is_narrow = self.scalar_type() == kHalf || self.scalar_type() == kBFloat16;
  if (!is_narrow || shares_cells(self)) {
    return picks.write(self, elements_from_1d(source), Write::Add);
  }
  // A few picks must not cost a pass over the whole tensor.
  const bool are_few = checked_numel(picks.sizes) < self.numel() / 8;
  const Tensor sums = are_few ? empty(self.sizes(), kFloat) : self.to(kFloat);
  const Picks wide = find_picks(sums, dim, picks.positions.tensor);
  if (are_few && picks.first_stray()) return false;
  if (are_few) convert_picked(sums, wide, self, picks);
  if (!wide.write(sums, elements_from_1d(source.to(kFloat)), Write::Add)) return false;
  are_few ? convert_picked(self, picks, sums, wide) : copy_values(self, sums);
  return true;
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
