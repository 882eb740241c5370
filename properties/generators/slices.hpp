#pragma once

#include "properties/generators/dice.hpp"

namespace stridecheck {

/// A position along a dim of this size, from either end; 0 if there is none.
inline int64_t draw_position(Dice& dice, int64_t size) {
  const int64_t position = dice.below(size);
  return dice.one_in(3) ? position - size : position;
}

/// A slice's start or stop: mostly one that leaves elements, sometimes past either end.
inline int64_t draw_bound(Dice& dice, int64_t size, bool is_stop) {
  if (dice.one_in(8)) return dice.between(-size - 2, size + 2);
  const int64_t inset = dice.between(0, size / 2);
  const int64_t bound = is_stop ? size - inset : inset;
  return bound < size && dice.one_in(3) ? bound - size : bound;
}

inline int64_t draw_step(Dice& dice) { return dice.among({1, 1, 2, 2, 2, 3, 4, 7}); }

/// An int or a slice for a dim of this size.
Index draw_index(Dice& dice, int64_t size);

/// A subscript of ints, slices, None and `...` for a tensor of these sizes.
Subscript draw_basic_subscript(Dice& dice, const Ints& sizes);

}  // namespace stridecheck
