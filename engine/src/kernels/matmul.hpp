#pragma once

#include <cstdint>

#include "kernels/elements.hpp"

namespace strided::kernels {

/// (rows, depth) by (depth, columns). None is 0.
struct ProductShape {
  int64_t rows;
  int64_t depth;
  int64_t columns;
};

/// The dtype in which matrices of `dtype` are multiplied.
constexpr ScalarType product_dtype(ScalarType dtype) {
  if (dtype <= kInt) return kInt;
  return dtype == kHalf || dtype == kBFloat16 ? kFloat : dtype;
}

/// Sets each matrix of `target` to a product or, with `adds`, adds the product to it. Each operand
/// has a stride for each size of `batch`, of which none is 0, and then two for its matrices. All
/// are of one dtype. The target is contiguous, and has no byte in common with the others.
void multiply(IntArrayRef batch, const ProductShape& shape, const Strided& target,
              const Strided& left, const Strided& right, bool adds);

}  // namespace strided::kernels
