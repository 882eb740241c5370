// Comparisons, and ops on truth values and bits.
#include <limits>

#include "core/require.hpp"
#include "layout/dense.hpp"
#include "ops/elementwise/definitions.hpp"
#include "ops/shared.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/views.hpp"

namespace strided {
namespace elementwise {
namespace {

using enum Math;

/// Any output can take a bool. `in_kind`, where it has a loop, spares the conversion to an output
/// of the inputs' dtype, as in `x.lt_(y)`.
Tensor run_test(Call& call, const Destination& to, Kernel kernel, Math in_kind) {
  const ScalarType dtype = call.common();
  const bool is_in_kind =
      to.out && to.out->scalar_type() == dtype && kernels::math_loop(in_kind, dtype);
  return is_in_kind ? call.run({in_kind, kernel.name}) : call.run(kernel, kBool);
}

Tensor compare(const Destination& to, const Operand& self, const Operand& other, Kernel kernel,
               Math in_kind) {
  Call call(to, {&self, &other}, common_dtype({&self, &other}));
  return run_test(call, to, kernel, in_kind);
}

}  // namespace

#define STRIDED_COMPARISON(name, math)                                            \
  Tensor name(const Destination& to, const Operand& self, const Operand& other) { \
    return compare(to, self, other, {math, #name "_cpu"}, math##InKind);          \
  }
STRIDED_COMPARISON(eq, kEqual)
STRIDED_COMPARISON(ne, kNotEqual)
STRIDED_COMPARISON(lt, kLess)
STRIDED_COMPARISON(le, kLessOrEqual)
STRIDED_COMPARISON(gt, kGreater)
STRIDED_COMPARISON(ge, kGreaterOrEqual)
STRIDED_COMPARISON(logical_and, kLogicalAnd)
STRIDED_COMPARISON(logical_or, kLogicalOr)
STRIDED_COMPARISON(logical_xor, kLogicalXor)

Tensor logical_not(const Destination& to, const Operand& self) {
  Call call(to, {&self}, self.scalar_type());
  const Operand zero = Scalar(0);
  call.add_parameter(zero, call.common());
  return run_test(call, to, {kEqual}, kEqualInKind);
}

#define STRIDED_BITWISE(name, math, kernel_name)                                  \
  Tensor name(const Destination& to, const Operand& self, const Operand& other) { \
    return promoting(to, {&self, &other}).run({math, kernel_name});               \
  }
STRIDED_BITWISE(bitwise_and, kAnd, "bitwise_and_cpu")
STRIDED_BITWISE(bitwise_or, kOr, "bitwise_or_cpu")
STRIDED_BITWISE(bitwise_xor, kXor, "bitwise_xor_cpu")
STRIDED_BITWISE(bitwise_left_shift, kShiftLeft, "lshift_cpu")
STRIDED_BITWISE(bitwise_right_shift, kShiftRight, "rshift_cpu")

Tensor where(const Destination& to, const Operand& condition, const Operand& self,
             const Operand& other) {
  const ScalarType dtype = common_dtype({&self, &other});
  // Unlike an operand of arithmetic, a number here must fit.
  if (!self.tensor()) return where(to, condition, full({}, self.number(), dtype), other);
  if (!other.tensor()) return where(to, condition, self, full({}, other.number(), dtype));
  if (to.out) {
    require(to.out->scalar_type() == dtype, "Expected out type to be {} but got {}", dtype,
            to.out->scalar_type());
  }
  require(condition.scalar_type() <= kByte,
          "where expected condition to be a boolean tensor, but got a tensor with dtype {}",
          condition.scalar_type());
  return Call(to, {&condition, &self, &other}, dtype, Prepares::kBranches).run({kSelect});
}

}  // namespace elementwise

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Tensor bools_like(const Tensor& self, bool value) {
  return allocate(self.sizes(), copy_strides(self.geometry(), std::nullopt), kBool).fill_(value);
}

}  // namespace

Tensor Tensor::isnan() const { return ne(*this); }

Tensor Tensor::isinf() const {
  if (isIntegralType(scalar_type(), true)) return bools_like(*this, false);
  if (!is_complex()) return abs() == kInfinity;
  const Tensor plain = resolve_conj().resolve_neg();
  return real(plain).isinf() |= imag(plain).isinf();
}

Tensor Tensor::isfinite() const {
  if (isIntegralType(scalar_type(), true)) return bools_like(*this, true);
  if (is_complex()) return real(*this).isfinite() &= imag(*this).isfinite();
  return eq(*this) & (abs() != kInfinity);
}

}  // namespace strided
