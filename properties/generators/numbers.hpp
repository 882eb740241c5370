#pragma once

#include <cstdint>
#include <vector>

#include "properties/generators/dice.hpp"
#include "properties/rules/rules.hpp"

// Shapes and numbers, drawn where real libraries have had faults.
namespace stridecheck {

int64_t draw_rank(Dice& dice);

/// Mostly tiny, with 0 and 1 in every position; sometimes with a length around a vector's or a
/// tile's width; now and then large enough for tiled and threaded kernels.
Ints draw_shape(Dice& dice, int64_t rank);

/// Of `most` / 256 to `most` elements: a line, planes of a few channels, or several long dims.
Ints draw_large_shape(Dice& dice, int64_t rank, int64_t most = Budget().elements);

/// A shape that broadcasts to `sizes`, and is mostly that shape itself.
Ints draw_broadcastable(Dice& dice, const Ints& sizes);

/// `rank` sizes whose product is `count`; at rank 0, none.
Ints draw_factors(Dice& dice, int64_t count, int64_t rank);

/// A shape of the same count: mostly a few merges, splits and size-1 dims away from `sizes`, where
/// the strides decide whether it is a view.
Ints draw_regrouped(Dice& dice, Ints sizes);

/// A dim of a tensor of this rank, from either end. Rank 0 takes 0 and -1.
int64_t draw_dim(Dice& dice, int64_t rank);

/// Near a power of two at which some integer type, or a count of bytes, overflows.
int64_t draw_extreme_int(Dice& dice);

/// An infinity, a NaN, a signed zero, or a number at an edge of some float type's range or
/// precision.
double draw_extreme_float(Dice& dice);

/// At an edge of what an element of `dtype` holds.
Number draw_extreme_element(Dice& dice, DType dtype);

/// A number that an element of `dtype` holds, of the kind that Python would give for it.
Number draw_element(Dice& dice, DType dtype);

/// A number of any kind, now and then extreme.
Number draw_number(Dice& dice);

/// `count` elements for `dtype`: all different as far as it has room, and sometimes extreme.
std::vector<Number> draw_elements(Dice& dice, DType dtype, int64_t count);

int64_t product_of(const Ints& sizes);

}  // namespace stridecheck
