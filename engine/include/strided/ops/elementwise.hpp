#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#include "strided/tensor.hpp"

// Elementwise ops broadcast their operands, compute in the dtype that strided/promotion.hpp gives,
// and lay the result out as the operands are laid out.
//
// `x.name_(...)` writes to `x`. `name_out(out, ...)` and `name_outf(..., out)` write to `out`,
// which is resized if its shape is another. A write acts as if every operand had been read first.
namespace strided {

/// An argument that is a tensor or a number. It must not outlive the tensor.
class Operand {
 public:
  Operand(const Tensor& tensor) : tensor_(&tensor) {}
  template <std::convertible_to<Scalar> Number>
  Operand(const Number& number) : number_(number) {}

  /// Null for a number.
  const Tensor* tensor() const { return tensor_; }
  const Scalar& number() const { return number_; }
  ScalarType scalar_type() const { return tensor_ ? tensor_->scalar_type() : number_.type(); }

 private:
  const Tensor* tensor_ = nullptr;
  Scalar number_;
};

#define STRIDED_DECLARE(name)                                                 \
  inline Tensor name(const Tensor& self) { return self.name(); }              \
  inline const Tensor& name##_(const Tensor& self) { return self.name##_(); } \
  const Tensor& name##_outf(const Tensor& self, const Tensor& out);           \
  inline const Tensor& name##_out(const Tensor& out, const Tensor& self) {    \
    return name##_outf(self, out);                                            \
  }
STRIDED_UNARY_OPS(STRIDED_DECLARE)
#undef STRIDED_DECLARE

#define STRIDED_DECLARE(name)                                                                     \
  Tensor name(const Operand& self, const Operand& other);                                         \
  const Tensor& name##_outf(const Operand& self, const Operand& other, const Tensor& out);        \
  inline const Tensor& name##_out(const Tensor& out, const Operand& self, const Operand& other) { \
    return name##_outf(self, other, out);                                                         \
  }
STRIDED_BINARY_OPS(STRIDED_DECLARE)
#undef STRIDED_DECLARE

#define STRIDED_DECLARE(name)                                                                   \
  Tensor name(const Operand& self, const Operand& other, const Scalar& alpha = 1);              \
  const Tensor& name##_outf(const Operand& self, const Operand& other, const Scalar& alpha,     \
                            const Tensor& out);                                                 \
  inline const Tensor& name##_out(const Tensor& out, const Operand& self, const Operand& other, \
                                  const Scalar& alpha = 1) {                                    \
    return name##_outf(self, other, alpha, out);                                                \
  }
STRIDED_DECLARE(add)
STRIDED_DECLARE(sub)
#undef STRIDED_DECLARE

/// `other - alpha * self`.
inline Tensor rsub(const Tensor& self, const Operand& other, const Scalar& alpha = 1) {
  return sub(other, self, alpha);
}

// ATen's function and `out` forms of the members in strided/methods/elementwise.inc.
Tensor div(const Operand& self, const Operand& other,
           std::optional<std::string_view> rounding_mode);
const Tensor& div_outf(const Operand& self, const Operand& other,
                       std::optional<std::string_view> rounding_mode, const Tensor& out);
inline const Tensor& div_out(const Tensor& out, const Operand& self, const Operand& other,
                             std::optional<std::string_view> rounding_mode) {
  return div_outf(self, other, rounding_mode, out);
}

inline Tensor round(const Tensor& self, int64_t decimals) { return self.round(decimals); }
const Tensor& round_outf(const Tensor& self, int64_t decimals, const Tensor& out);
inline const Tensor& round_out(const Tensor& out, const Tensor& self, int64_t decimals) {
  return round_outf(self, decimals, out);
}

#define STRIDED_DECLARE(Bound)                                                  \
  inline Tensor clamp(const Tensor& self, const std::optional<Bound>& min,      \
                      const std::optional<Bound>& max = {}) {                   \
    return self.clamp(min, max);                                                \
  }                                                                             \
  const Tensor& clamp_outf(const Tensor& self, const std::optional<Bound>& min, \
                           const std::optional<Bound>& max, const Tensor& out); \
  inline const Tensor& clamp_out(const Tensor& out, const Tensor& self,         \
                                 const std::optional<Bound>& min,               \
                                 const std::optional<Bound>& max = {}) {        \
    return clamp_outf(self, min, max, out);                                     \
  }
STRIDED_DECLARE(Scalar)
STRIDED_DECLARE(Tensor)
#undef STRIDED_DECLARE

inline Tensor isnan(const Tensor& self) { return self.isnan(); }
inline Tensor isinf(const Tensor& self) { return self.isinf(); }
inline Tensor isfinite(const Tensor& self) { return self.isfinite(); }

/// `abs * (cos(angle) + i sin(angle))`, from two float32 or two float64 tensors.
Tensor polar(const Tensor& abs, const Tensor& angle);
const Tensor& polar_outf(const Tensor& abs, const Tensor& angle, const Tensor& out);
inline const Tensor& polar_out(const Tensor& out, const Tensor& abs, const Tensor& angle) {
  return polar_outf(abs, angle, out);
}

/// `self` where `condition` holds, and `other` elsewhere.
Tensor where(const Tensor& condition, const Operand& self, const Operand& other);
const Tensor& where_outf(const Tensor& condition, const Tensor& self, const Tensor& other,
                         const Tensor& out);
inline const Tensor& where_out(const Tensor& out, const Tensor& condition, const Tensor& self,
                               const Tensor& other) {
  return where_outf(condition, self, other, out);
}

// With a number on the left, an operator gives Python's answer, which ATen's does not always.
#define STRIDED_OPERATOR(symbol, name, reflected)                                        \
  inline Tensor operator symbol(const Tensor& x, const Tensor& y) { return name(x, y); } \
  inline Tensor operator symbol(const Tensor& x, const Scalar& y) { return name(x, y); } \
  inline Tensor operator symbol(const Scalar& x, const Tensor& y) { return reflected; }
#define STRIDED_ARITHMETIC(symbol, name, reflected)                              \
  STRIDED_OPERATOR(symbol, name, reflected)                                      \
  inline const Tensor& operator symbol## = (const Tensor& x, const Operand& y) { \
    return x.name##_(y);                                                         \
  }
STRIDED_ARITHMETIC(+, add, add(y, x))
STRIDED_ARITHMETIC(-, sub, sub(x, y))
STRIDED_ARITHMETIC(*, mul, mul(y, x))
STRIDED_ARITHMETIC(/, div, mul(y.reciprocal(), x))
STRIDED_ARITHMETIC(%, remainder, remainder(x, y))
STRIDED_ARITHMETIC(&, bitwise_and, bitwise_and(y, x))
STRIDED_ARITHMETIC(|, bitwise_or, bitwise_or(y, x))
STRIDED_ARITHMETIC(^, bitwise_xor, bitwise_xor(y, x))
STRIDED_OPERATOR(==, eq, eq(y, x))
STRIDED_OPERATOR(!=, ne, ne(y, x))
STRIDED_OPERATOR(<, lt, gt(y, x))
STRIDED_OPERATOR(<=, le, ge(y, x))
STRIDED_OPERATOR(>, gt, lt(y, x))
STRIDED_OPERATOR(>=, ge, le(y, x))
#undef STRIDED_ARITHMETIC
#undef STRIDED_OPERATOR

inline Tensor operator-(const Tensor& x) { return x.neg(); }
inline Tensor operator~(const Tensor& x) { return x.bitwise_not(); }

}  // namespace strided
