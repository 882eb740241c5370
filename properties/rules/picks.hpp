#pragma once

#include <optional>
#include <vector>

#include "properties/rules/rules.hpp"

namespace stridecheck {

/// Which elements of `self` a step's indices pick, worked out with no help from either library.
class Picks {
 public:
  /// One dim of `self`, and the positions along it.
  struct Axis {
    int64_t size;
    int64_t stride;
    Ints shape;
    Ints positions;
  };

  /// For a subscript, a list of indices, or a vector of positions along a dim. Nothing if no tensor
  /// or list picks, or the indices do not fit `self`. The operands must be within the budget.
  static std::optional<Picks> of(const Call& call);

  /// The shape of what is picked, and the part of it that the positions broadcast to.
  Ints sizes() const;
  const Ints& shape() const { return shape_; }
  const std::vector<Axis>& axes() const { return axes_; }

  /// The row-major position in `self` of each pick. No position may be outside.
  Ints targets() const;

 private:
  Picks() = default;
  bool take(const Index& index, const Call& call);
  bool take_positions(const Ints& shape, const std::vector<Number>& items, bool is_mask);
  void keep(int64_t size, int64_t stride);
  bool add_axis(Axis axis);

  /// The dims of `self`, as if it were contiguous, that no index has met yet; the next is last.
  Ints left_sizes_;
  Ints left_strides_;
  /// The dims that stay, and where among them the positions' shape goes.
  Ints kept_sizes_;
  Ints kept_strides_;
  std::optional<size_t> first_axis_at_;
  bool are_adjacent_ = true;
  int64_t offset_ = 0;
  std::vector<Axis> axes_;
  Ints shape_;
};

/// Whether an index of the step is a tensor, a list or a bool.
bool picks_elements(const Step& step);

/// How many dims an index takes up.
int64_t dims_under(const Index& index, const Call& call);

}  // namespace stridecheck
