// Members of Tensor that compute each element from the operands' elements at the same place.
// strided/ops/elementwise.hpp has the rules that they share, and the function forms.

#define STRIDED_DECLARE(name) \
  Tensor name() const;        \
  const Tensor& name##_() const;
STRIDED_UNARY_OPS(STRIDED_DECLARE)
#undef STRIDED_DECLARE

#define STRIDED_DECLARE(name)              \
  Tensor name(const Operand& other) const; \
  const Tensor& name##_(const Operand& other) const;
STRIDED_BINARY_OPS(STRIDED_DECLARE)
#undef STRIDED_DECLARE

/// `*this + alpha * other` and `*this - alpha * other`.
Tensor add(const Operand& other, const Scalar& alpha = 1) const;
const Tensor& add_(const Operand& other, const Scalar& alpha = 1) const;
Tensor sub(const Operand& other, const Scalar& alpha = 1) const;
const Tensor& sub_(const Operand& other, const Scalar& alpha = 1) const;

/// `rounding_mode` is "trunc", "floor" or, for true division, none.
Tensor div(const Operand& other, std::optional<std::string_view> rounding_mode) const;
const Tensor& div_(const Operand& other, std::optional<std::string_view> rounding_mode) const;

/// To the nearest multiple of 10 to the power of `-decimals`; ties go to the even one.
Tensor round(int64_t decimals) const;
const Tensor& round_(int64_t decimals) const;

/// At least one bound is needed. Where `min` is above `max`, the result is `max`.
Tensor clamp(const std::optional<Scalar>& min, const std::optional<Scalar>& max = {}) const;
const Tensor& clamp_(const std::optional<Scalar>& min, const std::optional<Scalar>& max = {}) const;
Tensor clamp(const std::optional<Tensor>& min, const std::optional<Tensor>& max = {}) const;
const Tensor& clamp_(const std::optional<Tensor>& min, const std::optional<Tensor>& max = {}) const;

/// Bool tensors. A complex number is NaN or infinite if either part is.
Tensor isnan() const;
Tensor isinf() const;
Tensor isfinite() const;

/// This tensor's element where `condition` holds, and `other`'s elsewhere.
Tensor where(const Tensor& condition, const Operand& other) const;

/// Python's `.float()` is `toType(kFloat)`, and so on for its kin.
Tensor toType(ScalarType dtype) const { return to(dtype); }
