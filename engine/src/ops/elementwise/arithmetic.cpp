#include "core/require.hpp"
#include "ops/elementwise/definitions.hpp"
#include "ops/shared.hpp"
#include "strided/ops/factories.hpp"

namespace strided::elementwise {
namespace {

using enum Math;

bool is_narrow_float(ScalarType dtype) { return dtype == kHalf || dtype == kBFloat16; }

Scalar negated(const Scalar& number) {
  if (number.isComplex()) return -number.toComplexDouble();
  if (number.isFloatingPoint()) return -number.toDouble();
  return static_cast<int64_t>(-static_cast<uint64_t>(number.toLong()));
}

Tensor add_or_subtract(const Destination& to, const Operand& self, const Operand& other,
                       const Scalar& alpha, Math math) {
  Call call = promoting(to, {&self, &other});
  const ScalarType dtype = call.common();
  require(!alpha.isBoolean() || dtype == kBool,
          "Boolean alpha only supported for Boolean results.");
  require(!isIntegralType(dtype, true) || alpha.isIntegral(true),
          "For integral input tensors, argument alpha must not be a floating point number.");
  require(isComplexType(dtype) || !alpha.isComplex(),
          "For non-complex input tensors, argument alpha must not be a complex number.");
  if (equals(alpha, 1)) return call.run({math});
  const Operand scale = math == kSubtract ? negated(alpha) : alpha;
  require_fits(scale.number(), dtype);
  call.add_parameter(scale, dtype);
  return call.run({kAddScaled});
}

/// In float16 and bfloat16, a right-hand operand that is one value keeps float32's precision.
bool keep_precision_of_right(Call& call) {
  const bool keeps = is_narrow_float(call.common()) && call.is_uniform(1);
  if (keeps) call.convert_to(1, kFloat);
  return keeps;
}

Tensor run_division(Call& call, Kernel kernel) {
  call.require_nonzero(1);
  return call.run(kernel);
}

Tensor divide_to_whole(const Destination& to, const Operand& self, const Operand& other,
                       Kernel kernel, Math for_half, Math for_bfloat16) {
  Call call = promoting(to, {&self, &other});
  if (!keep_precision_of_right(call) && is_narrow_float(call.common())) {
    kernel.math = call.common() == kHalf ? for_half : for_bfloat16;
  }
  return run_division(call, kernel);
}

Tensor power_of_number(const Destination& to, const Operand& base, const Operand& exponent) {
  if (!base.number().isBoolean() && equals(base.number(), 1)) {
    const IntArrayRef sizes = exponent.tensor()->sizes();
    if (!to.out) return ones(sizes, common_dtype({&base, &exponent}));
    return to.out->resize_(sizes).fill_(1);
  }
  Call call(to, {&base, &exponent}, common_dtype({&base, &exponent}), Prepares::kOutput);
  call.require_castable();
  return call.run({kPower, "pow"});
}

/// The loop for an exponent that needs no general power.
std::optional<Math> simple_power(const Scalar& exponent, ScalarType dtype) {
  // A root and a power differ at -inf and -0, and in float16 PyTorch takes the power.
  if (dtype == kHalf && (equals(exponent, 0.5) || equals(exponent, -0.5))) return std::nullopt;
  constexpr std::pair<double, Math> kSimple[]{{2, kSquare},   {3, kCube},
                                              {0.5, kSqrt},   {-1, kReciprocal},
                                              {-0.5, kRsqrt}, {-2, kInverseSquare}};
  for (const auto& [value, math] : kSimple) {
    if (equals(exponent, value)) return math;
  }
  return std::nullopt;
}

Tensor power_to_number(const Destination& to, const Operand& base, const Operand& exponent) {
  const Scalar& number = exponent.number();
  require(
      !isIntegralType(base.scalar_type(), true) || !number.isIntegral(true) || number.toLong() >= 0,
      "Integers to negative integer powers are not allowed.");
  const ScalarType dtype = common_dtype({&base, &exponent});
  Call call(to, {&base}, dtype, Prepares::kInputs);
  call.require_castable();
  if (equals(number, 0)) return call.run({kOne});
  if (equals(number, 1)) return call.run({kIdentity});
  if (const std::optional<Math> math = simple_power(number, dtype)) return call.run({*math});
  if (isIntegralType(dtype, true) || is_narrow_float(dtype)) require_fits(number, dtype);
  call.add_parameter(exponent, dtype);
  return call.run({kPower, "pow"});
}

}  // namespace

Tensor add(const Destination& to, const Operand& self, const Operand& other, const Scalar& alpha) {
  return add_or_subtract(to, self, other, alpha, kAdd);
}

Tensor sub(const Destination& to, const Operand& self, const Operand& other, const Scalar& alpha) {
  require<NotImplementedError>(self.scalar_type() != kBool || other.scalar_type() != kBool,
                               "Subtraction, the `-` operator, with two bool tensors is not "
                               "supported. Use the `^` or `logical_xor()` operator instead.");
  require<NotImplementedError>(
      self.scalar_type() != kBool && other.scalar_type() != kBool,
      "Subtraction, the `-` operator, with a bool tensor is not supported. If you are trying to "
      "invert a mask, use the `~` or `logical_not()` operator instead.");
  return add_or_subtract(to, self, other, alpha, kSubtract);
}

Tensor mul(const Destination& to, const Operand& self, const Operand& other) {
  Call call = promoting(to, {&self, &other});
  return call.run({keep_precision_of_right(call) ? kMultiplyByFloat : kMultiply});
}

Tensor div(const Destination& to, const Operand& self, const Operand& other) {
  Call call = promoting_to_float(to, {&self, &other});
  return call.run({keep_precision_of_right(call) ? kDivideByFloat : kDivide});
}

Tensor true_divide(const Destination& to, const Operand& self, const Operand& other) {
  return div(to, self, other);
}

Tensor floor_divide(const Destination& to, const Operand& self, const Operand& other) {
  return divide_to_whole(to, self, other, {kDivideFlooring, "div_floor_cpu"}, kDivideFlooringHalf,
                         kDivideFlooringBFloat16);
}

Tensor div(const Destination& to, const Operand& self, const Operand& other,
           std::optional<std::string_view> rounding_mode) {
  if (!rounding_mode) return div(to, self, other);
  if (rounding_mode == "floor") return floor_divide(to, self, other);
  require(rounding_mode == "trunc",
          "div expected rounding_mode to be one of None, 'trunc', or 'floor' but found '{}'",
          *rounding_mode);
  return divide_to_whole(to, self, other, {kDivideTruncating, "div_trunc_cpu"},
                         kDivideTruncatingHalf, kDivideTruncatingBFloat16);
}

Tensor remainder(const Destination& to, const Operand& self, const Operand& other) {
  Call call = promoting(to, {&self, &other});
  return run_division(call, {kRemainder, "remainder_cpu"});
}

Tensor fmod(const Destination& to, const Operand& self, const Operand& other) {
  Call call = promoting(to, {&self, &other});
  return run_division(call, {kFmod, "fmod_cpu"});
}

Tensor pow(const Destination& to, const Operand& self, const Operand& other) {
  if (self.tensor() && !other.tensor()) return power_to_number(to, self, other);
  if (!self.tensor() && other.tensor()) return power_of_number(to, self, other);
  return promoting(to, {&self, &other}).run({kPower, "pow"});
}

Tensor polar(const Destination& to, const Operand& abs, const Operand& angle) {
  const ScalarType dtype = abs.scalar_type();
  const auto is_part = [](ScalarType part) { return isFloatingType(part) && part != kBFloat16; };
  require(is_part(dtype) && is_part(angle.scalar_type()),
          "Expected both inputs to be Half, Float or Double tensors but got {} and {}", dtype,
          angle.scalar_type());
  require(dtype == angle.scalar_type(),
          "Expected object of scalar type {} but got scalar type {} for second argument", dtype,
          angle.scalar_type());
  const ScalarType result = dtype == kDouble ? kComplexDouble : kComplexFloat;
  if (to.out) {
    require(dtype != kHalf && to.out->scalar_type() == result,
            "Expected object of scalar type {} but got scalar type {} for argument 'out'",
            dtype == kHalf ? "ComplexHalf" : toString(result), to.out->scalar_type());
  }
  Call call(to, {&abs, &angle}, dtype);
  require<NotImplementedError>(
      dtype != kHalf,
      "polar of float16 gives complex32, which is not supported: convert to float32 first");
  return call.run({kPolar}, result);
}

}  // namespace strided::elementwise
