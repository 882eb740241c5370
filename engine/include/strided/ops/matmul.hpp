#pragma once

#include <optional>

#include "strided/tensor.hpp"

namespace strided {

// ATen's function forms of the members in strided/methods/matmul.inc.
inline Tensor matmul(const Tensor& self, const Tensor& other) { return self.matmul(other); }
inline Tensor mm(const Tensor& self, const Tensor& mat2) { return self.mm(mat2); }
inline Tensor bmm(const Tensor& self, const Tensor& mat2) { return self.bmm(mat2); }
inline Tensor outer(const Tensor& self, const Tensor& vec2) { return self.outer(vec2); }

/// `input.matmul(weight.t()) + bias`.
Tensor linear(const Tensor& input, const Tensor& weight,
              const std::optional<Tensor>& bias = std::nullopt);

}  // namespace strided
