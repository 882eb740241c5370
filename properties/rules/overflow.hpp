#pragma once

#include <cstdint>
#include <limits>
#include <span>

// Telling where LibTorch's int64 arithmetic wraps.
namespace stridecheck {

using Wide = __int128_t;

inline constexpr int64_t kMaxInt = std::numeric_limits<int64_t>::max();
inline constexpr int64_t kMinInt = std::numeric_limits<int64_t>::min();

inline bool overflows(Wide value) { return value > kMaxInt || value < kMinInt; }

/// Whether the product of the positive `sizes`, times `factor`, overflows.
inline bool product_overflows(std::span<const int64_t> sizes, int64_t factor = 1) {
  for (const int64_t size : sizes) {
    if (size > 0 && __builtin_mul_overflow(factor, size, &factor)) return true;
  }
  return false;
}

}  // namespace stridecheck
