#include "layout/extent.hpp"

#include "core/require.hpp"
#include "layout/arithmetic.hpp"

namespace strided {
namespace {

/// Unsigned, and overflow sticks: like LibTorch, it refuses (2^62, 4, 0) but not (0, 2^62, 4).
class Count {
 public:
  explicit Count(int64_t value) : value_(static_cast<uint64_t>(value)) {}

  Count& times(int64_t factor) {
    overflowed_ |= __builtin_mul_overflow(value_, static_cast<uint64_t>(factor), &value_);
    return *this;
  }
  Count& plus(const Count& term) {
    overflowed_ |= __builtin_add_overflow(value_, term.value_, &value_) || term.overflowed_;
    return *this;
  }
  bool fits() const { return !overflowed_ && value_ <= static_cast<uint64_t>(kInt64Max); }
  int64_t value() const { return static_cast<int64_t>(value_); }

 private:
  uint64_t value_;
  bool overflowed_ = false;
};

Count product(IntArrayRef sizes) {
  Count count(1);
  for (const int64_t size : sizes) count.times(size);
  return count;
}

}  // namespace

void require_non_negative_sizes(IntArrayRef sizes) {
  for (const int64_t size : sizes) {
    require(size >= 0, "Trying to create tensor with negative dimension {}: {}", size, sizes);
  }
}

int64_t checked_numel(IntArrayRef sizes) {
  const Count count = product(sizes);
  require(count.fits(), "numel: integer multiplication overflow");
  return count.value();
}

int64_t dense_nbytes(IntArrayRef sizes, int64_t element_size, int64_t offset) {
  const Count bytes = product(sizes).plus(Count(offset)).times(element_size);
  require(bytes.fits(), "Storage size calculation overflowed with sizes={}", sizes);
  return bytes.value();
}

int64_t reached_nbytes(IntArrayRef sizes, IntArrayRef strides, int64_t element_size,
                       int64_t offset) {
  if (sizes.empty()) return dense_nbytes(sizes, element_size, offset);
  Count reach = Count(offset).plus(Count(1));
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (sizes[d] == 0) return 0;
    const auto last = static_cast<int64_t>(static_cast<uint64_t>(sizes[d]) - 1);
    reach.plus(Count(strides[d]).times(last));
  }
  require(reach.times(element_size).fits(),
          "Storage size calculation overflowed with sizes={} and strides={}", sizes, strides);
  return reach.value();
}

}  // namespace strided
