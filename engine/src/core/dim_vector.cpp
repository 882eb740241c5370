#include "strided/dim_vector.hpp"

#include <algorithm>

#include "core/require.hpp"

namespace strided {

void DimVector::grow(size_t count) {
  constexpr size_t kMostDims = size_t{1} << 30;
  require(count <= kMostDims, "a list of {} dimensions is over the limit of {}", count, kMostDims);
  const size_t capacity = std::max(count, size_t{2} * capacity_);
  auto* larger = new int64_t[capacity];
  std::copy_n(data_, size_, larger);
  release();
  data_ = larger;
  capacity_ = static_cast<uint32_t>(capacity);
}

}  // namespace strided
