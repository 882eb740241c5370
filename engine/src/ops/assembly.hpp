#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <utility>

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

/// The dim along which threads share a result that takes several passes, so that no line goes
/// from one core's cache to another's between them: the slowest that divides evenly enough.
inline int64_t dim_to_share(IntArrayRef sizes, IntArrayRef strides) {
  const auto merit = [&](int64_t d) {
    return std::pair(std::min<int64_t>(sizes[d], 8), strides[d]);
  };
  return std::ranges::max(std::views::iota(int64_t{0}, std::ssize(sizes)), {}, merit);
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
