// maximum, minimum and clamp.
#include <array>
#include <cmath>

#include "core/require.hpp"
#include "ops/elementwise/definitions.hpp"

namespace strided::elementwise {
namespace {

using enum Math;

constexpr Kernel kLowerBound{kMaximum, "maximum_cpu"};
constexpr Kernel kUpperBound{kMinimum, "minimum_cpu"};

void require_real(ScalarType dtype) {
  require<NotImplementedError>(!isComplexType(dtype), "clamp is not supported for complex types");
}

void require_a_bound(bool has_one) {
  require(has_one, "torch.clamp: At least one of 'min' or 'max' must not be None");
}

bool is_nan(const Operand& bound) { return std::isnan(bound.number().toDouble()); }

/// Either bound may be null.
Tensor clamp_to_numbers(const Destination& to, const Operand& self, const Operand* min,
                        const Operand* max) {
  const Operand& low = min ? *min : *max;
  const Operand& high = max ? *max : *min;
  ScalarType dtype = self.scalar_type();
  require_real(dtype);
  if (!isFloatingType(dtype)) {
    dtype = common_dtype({&self, &low, &high});
    if (dtype != self.scalar_type() && to.out && to.out->is_same(*self.tensor())) {
      constexpr std::array kCppNames{"bool",      "unsigned char", "signed char",
                                     "short int", "int",           "long int"};
      fail("result type {} can't be cast to the desired output type {}", dtype,
           kCppNames.at(static_cast<size_t>(self.scalar_type())));
    }
    require_real(dtype);
  }
  Call call(to, {&self}, dtype, Prepares::kInputs);
  call.require_same_dtype();
  const bool low_is_nan = is_nan(low);
  if (!is_nan(high) && !low_is_nan) {
    const char* name = min && max ? "clamp" : (min ? "clamp_min" : "clamp_max");
    require<NotImplementedError>(dtype != kBool, "\"{}_scalar_cpu\" not implemented for 'Bool'",
                                 name);
    require_fits(low.number(), dtype);
    require_fits(high.number(), dtype);
  }
  if (min) call.add_parameter(*min, dtype);
  if (max) call.add_parameter(*max, dtype);
  return call.run({min && max ? kClamp : (min ? kMaximum : kMinimum)});
}

Tensor extreme(const Destination& to, const Operand& self, const Operand& other, const char* name,
               Kernel kernel) {
  require(!isComplexType(self.scalar_type()) && !isComplexType(other.scalar_type()),
          "{} not implemented for complex tensors.", name);
  return promoting(to, {&self, &other}).run(kernel);
}

}  // namespace

Tensor maximum(const Destination& to, const Operand& self, const Operand& other) {
  return extreme(to, self, other, "maximum", kLowerBound);
}

Tensor minimum(const Destination& to, const Operand& self, const Operand& other) {
  return extreme(to, self, other, "minimum", kUpperBound);
}

Tensor clamp_min(const Destination& to, const Operand& self, const Operand& other) {
  if (other.tensor() || !self.tensor()) return promoting(to, {&self, &other}).run(kLowerBound);
  require_real(other.scalar_type());
  return clamp_to_numbers(to, self, &other, nullptr);
}

Tensor clamp_max(const Destination& to, const Operand& self, const Operand& other) {
  if (other.tensor() || !self.tensor()) return promoting(to, {&self, &other}).run(kUpperBound);
  require_real(other.scalar_type());
  return clamp_to_numbers(to, self, nullptr, &other);
}

Tensor clamp(const Destination& to, const Operand& self, const std::optional<Scalar>& min,
             const std::optional<Scalar>& max) {
  require_a_bound(min || max);
  const Operand low = min.value_or(0);
  const Operand high = max.value_or(0);
  return clamp_to_numbers(to, self, min ? &low : nullptr, max ? &high : nullptr);
}

Tensor clamp(const Destination& to, const Operand& self, const std::optional<Tensor>& min,
             const std::optional<Tensor>& max) {
  // As in ATen, an undefined tensor is no bound.
  const bool has_min = min && min->defined();
  const bool has_max = max && max->defined();
  require_a_bound(has_min || has_max);
  require_real(self.scalar_type());
  if (!has_max) return clamp_min(to, self, *min);
  if (!has_min) return clamp_max(to, self, *max);
  const Operand low = *min;
  const Operand high = *max;
  return promoting(to, {&self, &low, &high}).run({kClamp, "clamp_cpu"});
}

}  // namespace strided::elementwise
