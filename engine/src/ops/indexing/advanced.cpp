// NumPy's advanced indexing: tensors of positions and masks, over several dims at once.
#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/require.hpp"
#include "layout/arithmetic.hpp"
#include "layout/broadcast.hpp"
#include "layout/dense.hpp"
#include "layout/extent.hpp"
#include "layout/regroup.hpp"
#include "ops/indexing/picks.hpp"
#include "strided/ops/factories.hpp"

namespace strided {

using namespace picking;

namespace {

void require_an_index(bool has_one) {
  require(has_one, "index_put_(): no index has a dimension to pick along");
}

void require_few_enough(const Tensor& self, TensorList indices) {
  require<IndexError>(std::ssize(indices) <= self.dim(),
                      "too many indices for tensor of dimension {} (got {})", self.dim(),
                      indices.size());
}

void require_mask_fits(const Tensor& self, int64_t dim, const Tensor& mask) {
  for (int64_t d = 0; d < mask.dim(); ++d) {
    require<IndexError>(mask.size(d) == self.size(dim + d),
                        "The shape of the mask {} at index {} does not match the shape of the "
                        "indexed tensor {} at index {}",
                        mask.sizes(), d, self.sizes(), dim + d);
  }
}

bool broadcasts_to(IntArrayRef from, IntArrayRef to) {
  return from.size() <= to.size() && std::ranges::equal(from, to.slice(to.size() - from.size()),
                                                        [](int64_t size, int64_t wanted) {
                                                          return size == wanted || size == 1;
                                                        });
}

/// Indices laid against a tensor's dims.
class Indexed {
 public:
  /// Checks all but the positions.
  Indexed(const Tensor& self, TensorList indices) : self_(self) {
    list_positions(indices);
    broadcast_positions();
    // The shape of the positions goes where their dims were, or first if those are apart.
    const bool adjacent =
        axes_.empty() || axes_.back().dim - axes_.front().dim + 1 == std::ssize(axes_);
    first_picked_ = adjacent && !axes_.empty() ? axes_.front().dim : 0;
    place_ = self.geometry();
    bool has_empty_axis = false;
    for (const Axis& axis : axes_) has_empty_axis |= self.size(axis.dim) == 0;
    require<IndexError>(!has_empty_axis || std::ranges::count(shape_, 0) > 0,
                        "index is out of bounds for dimension with size 0");
    for (size_t k = axes_.size(); k-- > 0;) {
      place_.sizes.erase_at(axes_[k].dim);
      place_.strides.erase_at(axes_[k].dim);
    }
    for (size_t d = 0; d < shape_.size(); ++d) {
      place_.sizes.insert_at(first_picked_ + d, shape_[d]);
      place_.strides.insert_at(first_picked_ + d, 0);
    }
  }

  IntArrayRef sizes() const { return place_.sizes; }

  /// As an elementwise result of `self` and then the positions would be laid out.
  DimVector result_strides() const {
    const bool has_one_shape = place_.numel() <= 1 && sizes().equals(among_others(shape_, 1));
    if (has_one_shape || sizes().size() <= 1) return contiguous_strides(sizes());
    std::vector<DimVector> strides;
    strides.reserve(1 + axes_.size());
    strides.push_back(place_.strides);
    for (const Axis& axis : axes_) {
      Layout layout = expanded(axis.positions.geometry(), shape_, kLong);
      // PyTorch works from an int64 copy.
      if (axis.positions.scalar_type() == kInt) layout.strides = copy_strides(layout, std::nullopt);
      strides.push_back(broadcast_strides(viewed(layout, among_others(shape_, 1)), sizes()));
    }
    const DimVector order =
        stride_order(sizes(), std::vector<IntArrayRef>(strides.begin(), strides.end()));
    if (std::ranges::is_sorted(order, std::greater())) return contiguous_strides(sizes());
    DimVector result(order.size());
    int64_t stride = 1;
    for (const int64_t d : order) {
      result[d] = std::exchange(stride, saturating_product(stride, sizes()[d]));
    }
    return result;
  }

  /// The result is not empty. The positions are still to be checked.
  Picks picks() const {
    require_an_index(!axes_.empty());
    Picks picks{place_.sizes, place_.strides, positions_of(axes_[0].positions, range_of(axes_[0]))};
    if (axes_.size() == 2) picks.second = positions_of(axes_[1].positions, range_of(axes_[1]));
    if (axes_.size() > 2) picks.second = positions_of(later_offsets(), kOffsets);
    return picks;
  }

  void require_inside() const {
    std::optional<Stray> first;
    size_t culprit = 0;
    for (size_t k = 0; k < axes_.size(); ++k) {
      const DimVector strides = broadcast_strides(axes_[k].positions.geometry(), shape_);
      const std::optional<Stray> stray = kernels::first_stray(
          shape_, {elements_of(axes_[k].positions, strides), range_of(axes_[k])});
      if (!stray || (first && first->ordinal <= stray->ordinal)) continue;
      first = stray;
      culprit = k;
    }
    // PyTorch's message counts only the dims that are indexed.
    if (first) fail_outside<IndexError>(first->position, culprit, range_of(axes_[culprit]).size);
  }

 private:
  struct Axis {
    int64_t dim;
    Tensor positions;
  };

  void list_positions(TensorList indices) {
    for (const Tensor& index : indices) {
      require<IndexError>(!index.defined() || holds_positions(index) || is_mask(index),
                          "tensors used as indices must be long, int, byte or bool tensors");
    }
    axes_.reserve(self_.dim());
    int64_t dim = 0;
    for (const Tensor& index : indices) {
      if (!index.defined()) {
        ++dim;
      } else if (is_mask(index)) {
        require_mask_fits(self_, dim, index);
        const Tensor coordinates = index.nonzero();
        for (int64_t d = 0; d < index.dim(); ++d)
          axes_.push_back({dim++, coordinates.select(1, d)});
      } else {
        axes_.push_back({dim++, index});
      }
    }
  }

  void broadcast_positions() {
    try {
      for (const Axis& axis : axes_) shape_ = broadcast_sizes(shape_, axis.positions.sizes());
    } catch (const RuntimeError&) {
      std::string shapes;
      for (const Axis& axis : axes_) {
        shapes += fmt::format("{}{}", shapes.empty() ? "" : ", ", axis.positions.sizes());
      }
      fail<IndexError>(
          "shape mismatch: indexing tensors could not be broadcast together with shapes {}",
          shapes);
    }
  }

  Positions positions_of(const Tensor& tensor, const Range& range) const {
    return {tensor, among_others(broadcast_strides(tensor.geometry(), shape_), 0), range};
  }

  /// The sum of the moves along all axes but the first.
  Tensor later_offsets() const {
    Tensor offsets = zeros(shape_, kLong);
    for (const Axis& axis : std::span(axes_).subspan(1)) {
      const DimVector strides = broadcast_strides(axis.positions.geometry(), shape_);
      if (!kernels::add_offsets(shape_, elements_of(offsets),
                                {elements_of(axis.positions, strides), range_of(axis)})) {
        require_inside();
      }
    }
    return offsets;
  }

  Range range_of(const Axis& axis) const {
    return {self_.size(axis.dim), self_.stride(axis.dim), /*from_end=*/true};
  }

  /// An item for each dim of the result: `picked` for those of the positions, and else `other`.
  DimVector among_others(IntArrayRef picked, int64_t other) const {
    DimVector all(sizes().size(), other);
    std::ranges::copy(picked, all.begin() + first_picked_);
    return all;
  }

  const Tensor& self_;
  std::vector<Axis> axes_;
  /// What the positions broadcast to, and where that starts among the result's dims.
  DimVector shape_;
  int64_t first_picked_;
  Layout place_;
};

/// If the only index is a mask, that mask with a dim for each of `self`'s from its first on.
Tensor only_mask(const Tensor& self, TensorList indices) {
  const auto* first = std::ranges::find_if(indices, &Tensor::defined);
  if (first == indices.end() || !is_mask(*first)) return {};
  int64_t dim = first - indices.begin();
  require_mask_fits(self, dim, *first);
  if (std::any_of(first + 1, indices.end(), std::mem_fn(&Tensor::defined))) return {};
  Tensor mask = *first;
  for (dim += mask.dim(); dim < self.dim(); ++dim) mask = mask.unsqueeze(-1);
  return mask;
}

}  // namespace

Tensor picking::pick(const Tensor& self, TensorList indices) {
  require_few_enough(self, indices);
  if (indices.size() == 1 && indices[0].scalar_type() == kBool &&
      indices[0].sizes() == self.sizes()) {
    return self.masked_select(indices[0]);
  }
  const Tensor source = resolved(self);
  const Indexed indexed(source, indices);
  Tensor result = allocate(indexed.sizes(), indexed.result_strides(), self.scalar_type());
  if (result.numel() > 0 && !indexed.picks().read(source, result, result.strides())) {
    indexed.require_inside();
  }
  return result;
}

void picking::put(const Tensor& self, TensorList indices, const Tensor& values, Write how) {
  const Indexed indexed(self, indices);
  require(broadcasts_to(values.sizes(), indexed.sizes()),
          "shape mismatch: value tensor of shape {} cannot be broadcast to indexing result of "
          "shape {}",
          values.sizes(), indexed.sizes());
  require(values.scalar_type() == self.scalar_type(),
          "Index put requires the source and destination dtypes match, got {} for the destination "
          "and {} for the source.",
          self.scalar_type(), values.scalar_type());
  if (checked_numel(indexed.sizes()) == 0) return;
  indexed.require_inside();
  const Picks picks = indexed.picks();
  picks.write(self, elements_of(values, broadcast_strides(values.geometry(), picks.sizes)), how);
}

const Tensor& Tensor::index_put_(TensorList indices, const Tensor& values, bool accumulate) const {
  require_few_enough(*this, indices);
  // PyTorch runs this case as masked_fill_(), which converts the value and refuses a uint8 mask.
  if (!accumulate && values.numel() == 1) {
    require_an_index(!indices.empty());
    const Tensor mask = only_mask(*this, indices);
    if (mask.defined()) return masked_fill_(mask, values.item());
  }
  write_resolved(*this, [&](const Tensor& target) {
    const auto detached = [&](const Tensor& input) {
      require_no_overlap(target, input);
      return apart_from(target, input);
    };
    const Tensor source = detached(resolved(values));
    std::vector<Tensor> own = indices.vec();
    for (Tensor& index : own) {
      if (index.defined()) index = detached(index);
    }
    put(target, own, source, accumulate ? Write::Add : Write::Assign);
  });
  return *this;
}

Tensor Tensor::index_put(TensorList indices, const Tensor& values, bool accumulate) const {
  return clone().index_put_(indices, values, accumulate);
}

}  // namespace strided
