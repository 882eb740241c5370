#include "strided/ops/borrow.hpp"

#include <atomic>
#include <utility>

#include "core/require.hpp"
#include "layout/dense.hpp"
#include "layout/extent.hpp"
#include "layout/foreign.hpp"

namespace strided {
namespace {

using Deleter = std::function<void(void*)>;

}  // namespace

Tensor from_blob(void* data, IntArrayRef sizes, TensorOptions options) {
  return from_blob(data, sizes, Deleter(), options);
}

Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, TensorOptions options) {
  return from_blob(data, sizes, strides, Deleter(), options);
}

Tensor from_blob(void* data, IntArrayRef sizes, Deleter deleter, TensorOptions options) {
  require_non_negative_sizes(sizes);
  return from_blob(data, sizes, contiguous_strides(sizes), std::move(deleter), options);
}

Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, Deleter deleter,
                 TensorOptions options) {
  return from_blob(data, sizes, strides, 0, std::move(deleter), options);
}

Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, int64_t storage_offset,
                 Deleter deleter, TensorOptions options) {
  const ScalarType dtype = options.dtype_or(kFloat);
  Layout layout{DimVector(sizes), DimVector(strides), storage_offset};
  const int64_t nbytes = checked_reach(layout, dtype);
  if (nbytes > 0) {
    require(data != nullptr, "cannot borrow a null pointer for a tensor of shape {}", sizes);
    const size_t alignment = elementSize(toRealValueType(dtype));
    require(reinterpret_cast<uintptr_t>(data) % alignment == 0,
            "cannot borrow memory for dtype {} at an address that is not a multiple of {}", dtype,
            alignment);
  }
  return {Storage(data, nbytes, std::move(deleter)), std::move(layout), {dtype}};
}

void detail::pin(const Storage& storage) {
  auto* shared = static_cast<StorageImpl*>(const_cast<void*>(storage.identity()));
  std::atomic_ref(shared->resizable).store(false, std::memory_order_relaxed);
}

}  // namespace strided
