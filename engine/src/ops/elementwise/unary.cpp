#include <cmath>

#include "core/require.hpp"
#include "layout/dense.hpp"
#include "ops/elementwise/definitions.hpp"
#include "ops/shared.hpp"
#include "strided/promotion.hpp"

namespace strided::elementwise {
namespace {

using enum Math;

Call keeping_dtype(const Destination& to, const Operand& self) {
  Call call(to, {&self}, self.scalar_type());
  call.require_same_dtype();
  return call;
}

Tensor to_float(const Destination& to, const Operand& self, Math math) {
  return promoting_to_float(to, {&self}).run({math});
}

Tensor rounded(const Destination& to, const Operand& self, Kernel kernel) {
  Call call = keeping_dtype(to, self);
  const bool changes_nothing = to.in_place && isIntegralType(call.common(), false);
  return changes_nothing ? Tensor() : call.run(kernel);
}

Tensor to_whole(const Destination& to, const Operand& self, const char* name, Kernel kernel) {
  require<NotImplementedError>(!isComplexType(self.scalar_type()),
                               "{} is not supported for complex inputs", name);
  return rounded(to, self, kernel);
}

/// The magnitudes of complex numbers are laid out as a copy would be, and copied to an output.
Tensor magnitudes(const Destination& to, const Operand& self) {
  const ScalarType real = toRealValueType(self.scalar_type());
  if (to.out && to.out->is_complex()) {
    require(!to.in_place, "In-place abs is not supported for complex tensors.");
    return keeping_dtype(to, self).run({kAbs}, real);
  }
  if (to.out) {
    require(canCast(real, to.out->scalar_type()),
            "result type {} can't be cast to the desired output type {}", real,
            to.out->scalar_type());
  }
  const Layout& layout = self.tensor()->geometry();
  Tensor result = allocate(layout.sizes, copy_strides(layout, std::nullopt), real);
  Call({&result}, {&self}, self.scalar_type()).run({kAbs}, real);
  if (to.out) to.out->resize_(result.sizes()).copy_(result);
  return result;
}

}  // namespace

Tensor neg(const Destination& to, const Operand& self) {
  require<NotImplementedError>(
      self.scalar_type() != kBool,
      "Negation, the `-` operator, on a bool tensor is not supported. If you are trying to invert "
      "a mask, use the `~` or `logical_not()` operator instead.");
  return keeping_dtype(to, self).run({kNegate});
}

Tensor abs(const Destination& to, const Operand& self) {
  if (isComplexType(self.scalar_type())) return magnitudes(to, self);
  return keeping_dtype(to, self).run({kAbs, "abs_cpu"});
}

Tensor sign(const Destination& to, const Operand& self) {
  require<NotImplementedError>(!isComplexType(self.scalar_type()),
                               "Unlike NumPy, torch.sign is not intended to support complex "
                               "numbers. Please use torch.sgn instead.");
  return keeping_dtype(to, self).run({kSign});
}

Tensor floor(const Destination& to, const Operand& self) {
  return to_whole(to, self, "floor", {kFloor, "floor_vml_cpu"});
}

Tensor ceil(const Destination& to, const Operand& self) {
  return to_whole(to, self, "ceil", {kCeil, "ceil_vml_cpu"});
}

Tensor trunc(const Destination& to, const Operand& self) {
  return to_whole(to, self, "trunc", {kTrunc, "trunc_vml_cpu"});
}

Tensor round(const Destination& to, const Operand& self) {
  return rounded(to, self, {kRound, "round_vml_cpu"});
}

Tensor round(const Destination& to, const Operand& self, int64_t decimals) {
  Call call = keeping_dtype(to, self);
  require<NotImplementedError>(isFloatingType(call.common()), "\"{}\" not implemented for '{}'",
                               decimals == 0 ? "round_vml_cpu" : "round_cpu", call.common());
  const Operand scale = std::pow(10.0, std::abs(static_cast<double>(decimals)));
  call.add_parameter(scale, call.common() == kDouble ? kDouble : kFloat);
  return call.run({decimals < 0 ? kRoundToMultiple : kRoundToFraction});
}

Tensor reciprocal(const Destination& to, const Operand& self) {
  return to_float(to, self, kReciprocal);
}
Tensor sqrt(const Destination& to, const Operand& self) { return to_float(to, self, kSqrt); }
Tensor rsqrt(const Destination& to, const Operand& self) { return to_float(to, self, kRsqrt); }
Tensor exp(const Destination& to, const Operand& self) { return to_float(to, self, kExp); }
Tensor log(const Destination& to, const Operand& self) { return to_float(to, self, kLog); }
Tensor sin(const Destination& to, const Operand& self) { return to_float(to, self, kSin); }
Tensor cos(const Destination& to, const Operand& self) { return to_float(to, self, kCos); }
Tensor tanh(const Destination& to, const Operand& self) { return to_float(to, self, kTanh); }
Tensor sigmoid(const Destination& to, const Operand& self) { return to_float(to, self, kSigmoid); }

Tensor square(const Destination& to, const Operand& self) { return pow(to, self, 2); }

Tensor relu(const Destination& to, const Operand& self) {
  require<NotImplementedError>(self.scalar_type() != kBool,
                               "Boolean inputs not supported for relu");
  return clamp_min(to, self, 0);
}

Tensor bitwise_not(const Destination& to, const Operand& self) {
  return keeping_dtype(to, self).run({kNot, "bitwise_not_cpu"});
}

}  // namespace strided::elementwise
