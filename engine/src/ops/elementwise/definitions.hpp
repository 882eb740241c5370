#pragma once

#include <optional>
#include <string_view>

#include "ops/elementwise/driver.hpp"

// Each op once, for all of its forms. It returns what `Call::run` does.
namespace strided::elementwise {

#define STRIDED_DECLARE(name) Tensor name(const Destination& to, const Operand& self);
STRIDED_UNARY_OPS(STRIDED_DECLARE)
#undef STRIDED_DECLARE

#define STRIDED_DECLARE(name) \
  Tensor name(const Destination& to, const Operand& self, const Operand& other);
STRIDED_BINARY_OPS(STRIDED_DECLARE)
#undef STRIDED_DECLARE

Tensor add(const Destination& to, const Operand& self, const Operand& other, const Scalar& alpha);
Tensor sub(const Destination& to, const Operand& self, const Operand& other, const Scalar& alpha);
Tensor div(const Destination& to, const Operand& self, const Operand& other,
           std::optional<std::string_view> rounding_mode);
Tensor round(const Destination& to, const Operand& self, int64_t decimals);
Tensor clamp(const Destination& to, const Operand& self, const std::optional<Scalar>& min,
             const std::optional<Scalar>& max);
Tensor clamp(const Destination& to, const Operand& self, const std::optional<Tensor>& min,
             const std::optional<Tensor>& max);
Tensor polar(const Destination& to, const Operand& abs, const Operand& angle);
Tensor where(const Destination& to, const Operand& condition, const Operand& self,
             const Operand& other);

/// The call of most ops: the inputs are promoted, and the result is cast to the output.
inline Call promoting(const Destination& to, std::initializer_list<const Operand*> inputs) {
  Call call(to, inputs, common_dtype(inputs));
  call.require_castable();
  return call;
}

/// The same, but integers become float32.
inline Call promoting_to_float(const Destination& to,
                               std::initializer_list<const Operand*> inputs) {
  const ScalarType common = common_dtype(inputs);
  Call call(to, inputs, isIntegralType(common, true) ? kFloat : common);
  call.require_castable();
  return call;
}

/// Throws if a number that is an argument, and no operand, does not fit `dtype`.
inline void require_fits(const Scalar& number, ScalarType dtype) {
  std::array<std::byte, sizeof(std::complex<double>)> element;
  number.store(dtype, element.data());
}

inline bool equals(const Scalar& number, double value) {
  return number.visit([&](auto held) { return std::complex<double>(held) == value; });
}

}  // namespace strided::elementwise
