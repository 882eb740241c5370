#pragma once

#include <cstdint>
#include <limits>

#include "core/require.hpp"

// Arithmetic on sizes, strides and offsets that never wraps.
namespace strided {

inline constexpr int64_t kInt64Max = std::numeric_limits<int64_t>::max();

/// For non-negative numbers. A stride that saturates addresses nothing, by invariant 3.
inline int64_t saturating_product(int64_t left, int64_t right) {
  int64_t product = 0;
  return __builtin_mul_overflow(left, right, &product) ? kInt64Max : product;
}

/// `offset + count * stride`. Only an empty tensor's offset can overflow.
inline int64_t advance(int64_t offset, int64_t count, int64_t stride) {
  int64_t moved = 0;
  require(!__builtin_mul_overflow(count, stride, &moved) &&
              !__builtin_add_overflow(offset, moved, &moved),
          "Storage offset calculation overflowed");
  return moved;
}

/// For a non-negative dividend and a positive divisor.
inline int64_t divide_up(int64_t dividend, int64_t divisor) {
  return dividend == 0 ? 0 : (dividend - 1) / divisor + 1;
}

}  // namespace strided
