#pragma once

#include <optional>

#include "strided/tensor.hpp"

// New tensors of `self`'s shape. Unless told otherwise, they have its dtype and the layout of its
// `clone`.
namespace strided {

/// The elements are uninitialised.
Tensor empty_like(const Tensor& self, TensorOptions options = {},
                  std::optional<MemoryFormat> memory_format = std::nullopt);
Tensor zeros_like(const Tensor& self, TensorOptions options = {},
                  std::optional<MemoryFormat> memory_format = std::nullopt);
Tensor ones_like(const Tensor& self, TensorOptions options = {},
                 std::optional<MemoryFormat> memory_format = std::nullopt);
Tensor full_like(const Tensor& self, const Scalar& fill_value, TensorOptions options = {},
                 std::optional<MemoryFormat> memory_format = std::nullopt);

}  // namespace strided
