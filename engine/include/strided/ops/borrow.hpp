#pragma once

#include <functional>

#include "strided/tensor.hpp"

// Tensors on someone else's memory: nothing is copied, and writes go through. The layout is
// contiguous unless strides are given, and the dtype is float32 unless `options` name one.
//
// With a `deleter`, it is called once, with `data`, when the last view goes, and must not throw.
// Without one, the memory must outlive every view. The storage cannot grow.
//
// Each throws RuntimeError, without calling the deleter, for a negative size, stride or offset, and
// for `data` that is null or not aligned for the dtype while there are elements.
namespace strided {

Tensor from_blob(void* data, IntArrayRef sizes, TensorOptions options = {});
Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, TensorOptions options = {});
Tensor from_blob(void* data, IntArrayRef sizes, std::function<void(void*)> deleter,
                 TensorOptions options = {});
Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides,
                 std::function<void(void*)> deleter, TensorOptions options = {});
Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, int64_t storage_offset,
                 std::function<void(void*)> deleter, TensorOptions options = {});

namespace detail {
/// Stops the storage from growing, and so from moving, once another library holds its address.
void pin(const Storage& storage);
}  // namespace detail

}  // namespace strided
