#pragma once

#include <optional>
#include <vector>

#include "strided/literal.hpp"
#include "strided/tensor.hpp"

// New tensors, contiguous unless strides or a format are given. Unless `options` name a dtype, it
// follows from the numbers as in Python (bool, int64, float32, complex64), or else is float32.
namespace strided {

/// A copy of `data`. Throws RuntimeError if a number does not fit the dtype.
Tensor tensor(const Literal& data, TensorOptions options = {});

namespace detail {
Tensor tensor_of_array(const void* data, size_t count, ScalarType type, TensorOptions options);
}

/// The same for an array of one type, which is converted as a whole and so many times faster.
template <ElementType T>
Tensor tensor(ArrayRef<T> data, TensorOptions options = {}) {
  return detail::tensor_of_array(data.data(), data.size(), kScalarTypeOf<T>, options);
}
template <ElementType T>
  requires(!std::same_as<T, bool>)
Tensor tensor(const std::vector<T>& data, TensorOptions options = {}) {
  return tensor(ArrayRef<T>(data), options);
}

/// `start`, `start + step`, ... up to but not including `end`.
Tensor arange(const Scalar& end, TensorOptions options = {});
Tensor arange(const Scalar& start, const Scalar& end, TensorOptions options = {});
Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step,
              TensorOptions options = {});

/// Every element is 0, 1 or `fill_value`.
Tensor zeros(IntArrayRef size, TensorOptions options = {});
Tensor ones(IntArrayRef size, TensorOptions options = {});
Tensor full(IntArrayRef size, const Scalar& fill_value, TensorOptions options = {});

/// The elements are uninitialised.
Tensor empty(IntArrayRef size, TensorOptions options = {},
             std::optional<MemoryFormat> memory_format = std::nullopt);
Tensor empty_strided(IntArrayRef size, IntArrayRef stride, TensorOptions options = {});

}  // namespace strided
