#pragma once

#include <cstddef>

#include "core/require.hpp"
#include "ops/shared.hpp"

// The steps of ops that assemble a new tensor from pieces of others.
namespace strided {

inline bool has_flips(const Tensor& tensor) { return tensor.is_conj() || tensor.is_neg(); }

/// The tensor itself, or a copy that stores its values as they read. PyTorch hands most ops such a
/// copy, so that is also the layout from which their results follow.
inline Tensor without_flips(const Tensor& tensor) {
  return has_flips(tensor) ? tensor.clone() : tensor;
}

/// The elements of a tensor that has some, from the one `skipped` cells after its first.
inline kernels::Strided elements_from(const Tensor& tensor, int64_t skipped) {
  kernels::Strided elements = elements_of(tensor);
  elements.data += skipped * tensor.element_size();
  return elements;
}

/// For the sizes of a result, which LibTorch lets wrap.
inline int64_t size_sum(int64_t left, int64_t right) {
  require(!__builtin_add_overflow(left, right, &left), "the result's size overflows an int64");
  return left;
}
inline int64_t size_product(int64_t left, int64_t right) {
  require(!__builtin_mul_overflow(left, right, &left), "the result's size overflows an int64");
  return left;
}

}  // namespace strided
