// The functional, in-place and out= forms of each definition.
#include "ops/elementwise/definitions.hpp"

namespace strided {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists of parameters.
#define STRIDED_LIST(...) __VA_ARGS__
#define STRIDED_FORMS(name, Self, parameters, arguments)                                    \
  Tensor Tensor::name(STRIDED_LIST parameters) const {                                      \
    return elementwise::name({}, *this, STRIDED_LIST arguments);                            \
  }                                                                                         \
  const Tensor& Tensor::name##_(STRIDED_LIST parameters) const {                            \
    elementwise::name({this, true}, *this, STRIDED_LIST arguments);                         \
    return *this;                                                                           \
  }                                                                                         \
  const Tensor& name##_outf(const Self& self, STRIDED_LIST parameters, const Tensor& out) { \
    elementwise::name({&out}, self, STRIDED_LIST arguments);                                \
    return out;                                                                             \
  }
#define STRIDED_FORMS_WITH_NUMBER_FIRST(name, parameters, arguments) \
  STRIDED_FORMS(name, Operand, parameters, arguments)                \
  Tensor name(const Operand& self, STRIDED_LIST parameters) {        \
    return elementwise::name({}, self, STRIDED_LIST arguments);      \
  }

#define STRIDED_BINARY_FORMS(name) \
  STRIDED_FORMS_WITH_NUMBER_FIRST(name, (const Operand& other), (other))
#define STRIDED_UNARY_FORMS(name)                                      \
  Tensor Tensor::name() const { return elementwise::name({}, *this); } \
  const Tensor& Tensor::name##_() const {                              \
    elementwise::name({this, true}, *this);                            \
    return *this;                                                      \
  }                                                                    \
  const Tensor& name##_outf(const Tensor& self, const Tensor& out) {   \
    elementwise::name({&out}, self);                                   \
    return out;                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): these are ATen's signatures.
STRIDED_UNARY_OPS(STRIDED_UNARY_FORMS)
STRIDED_BINARY_OPS(STRIDED_BINARY_FORMS)
STRIDED_FORMS_WITH_NUMBER_FIRST(add, (const Operand& other, const Scalar& alpha), (other, alpha))
STRIDED_FORMS_WITH_NUMBER_FIRST(sub, (const Operand& other, const Scalar& alpha), (other, alpha))
STRIDED_FORMS_WITH_NUMBER_FIRST(div,
                                (const Operand& other,
                                 std::optional<std::string_view> rounding_mode),
                                (other, rounding_mode))
STRIDED_FORMS(round, Tensor, (int64_t decimals), (decimals))
STRIDED_FORMS(clamp, Tensor, (const std::optional<Scalar>& min, const std::optional<Scalar>& max),
              (min, max))
STRIDED_FORMS(clamp, Tensor, (const std::optional<Tensor>& min, const std::optional<Tensor>& max),
              (min, max))

Tensor polar(const Tensor& abs, const Tensor& angle) { return elementwise::polar({}, abs, angle); }

const Tensor& polar_outf(const Tensor& abs, const Tensor& angle, const Tensor& out) {
  elementwise::polar({&out}, abs, angle);
  return out;
}

Tensor Tensor::where(const Tensor& condition, const Operand& other) const {
  return elementwise::where({}, condition, *this, other);
}

Tensor where(const Tensor& condition, const Operand& self, const Operand& other) {
  return elementwise::where({}, condition, self, other);
}

const Tensor& where_outf(const Tensor& condition, const Tensor& self, const Tensor& other,
                         const Tensor& out) {
  elementwise::where({&out}, condition, self, other);
  return out;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

Tensor Tensor::max(const Tensor& other) const { return maximum(other); }
Tensor Tensor::min(const Tensor& other) const { return minimum(other); }

}  // namespace strided
