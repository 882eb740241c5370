#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "oracle/program/elements.hpp"
#include "properties/rules/overflow.hpp"
#include "properties/rules/precision.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

using Complex = std::complex<double>;

/// A NaN part counts for nothing, so that the other part can still be compared.
double magnitude(const Number& number) {
  const Complex value = as_complex(number);
  const auto known = [](double part) { return std::isnan(part) ? 0 : part; };
  return std::hypot(known(value.real()), known(value.imag()));
}

/// The first two operands of an elementwise step, at each position of its result.
class Operands {
 public:
  explicit Operands(const Call& call) {
    const TensorState& output = *call.output();
    // The dtype that it computes in is decided by tensors with dims, then by those without.
    std::array<std::optional<DType>, 2> by_rank;
    for (size_t p = 0; p < call.step.arguments.size() && values_.size() < 2; ++p) {
      const Value& argument = call.step.arguments[p];
      if (const auto* number = std::get_if<Number>(&argument)) {
        values_.push_back({*number});
        is_complex |= std::holds_alternative<Complex>(*number);
        is_integer &= number->index() <= 1;
      } else if (std::holds_alternative<Ref>(argument) && call.step.op->params[p].name != "out") {
        TensorState tensor = call[std::get<Ref>(argument)];
        if (p == 0 && call.step.op->name == "outer") {
          tensor.sizes.push_back(1);
          tensor.strides.push_back(0);
        }
        values_.push_back(values_of(tensor, output.sizes));
        is_complex |= stridecheck::is_complex(tensor.dtype);
        if (is_integral(tensor.dtype)) continue;
        is_integer = false;
        std::optional<DType>& held = by_rank[tensor.rank() == 0];
        held = held ? finer(*held, tensor.dtype) : tensor.dtype;
      }
    }
    computed = FloatFormat(by_rank[0].value_or(by_rank[1].value_or(DType::kFloat32)));
    stored = FloatFormat(output.dtype);
  }

  Complex at(size_t operand, int64_t position) const {
    if (operand >= values_.size()) return 0;
    return as_complex(values_[operand][values_[operand].size() == 1 ? 0 : position]);
  }

  /// Whether the two are at most `units` roundings of a number of size `scale` apart, when
  /// computed, and one more when stored. An infinity counts as the number after the largest.
  bool agree(const Number& expected, const Number& actual, double units, double scale) const {
    const double largest = std::min(computed.largest, stored.largest);
    const auto finite = [&](const Number& number) {
      const Complex value = as_complex(number);
      return Complex(std::clamp(value.real(), -largest, largest),
                     std::clamp(value.imag(), -largest, largest));
    };
    const auto step = [](const FloatFormat& of, double size) {
      return of.epsilon * (size >= of.least_normal ? std::min(size, of.largest) : of.least_normal);
    };
    const double storing =
        stored.epsilon > computed.epsilon ? step(stored, magnitude(expected)) : 0;
    return within(finite(expected), finite(actual), units * step(computed, scale) + storing);
  }

  bool is_complex = false;
  bool is_integer = true;
  FloatFormat computed{DType::kFloat32};
  FloatFormat stored{DType::kFloat32};

 private:
  static DType finer(DType a, DType b) {
    if (a != b && element_size(a) == 2 && element_size(b) == 2) return DType::kFloat32;
    return epsilon_of(a) < epsilon_of(b) ? a : b;
  }

  std::vector<std::vector<Number>> values_;
};

/// A tolerance from a test that is given the operands too.
template <class Test>
Tolerance with_operands(Operands operands, Test test) {
  return [operands = std::move(operands), test](int64_t position, const Number& expected,
                                                const Number& actual) {
    return test(operands, operands.at(0, position), operands.at(1, position), expected, actual);
  };
}

Tolerance scaled_sum(const Call& call, int32_t /*item*/) {
  Operands operands(call);
  const Complex alpha = as_complex(*call.step.find<Number>("alpha"));
  if (operands.is_integer || (alpha == 1.0 && !operands.is_complex)) return {};
  const bool scales_first = call.step.op->name == "rsub";
  return with_operands(std::move(operands), [=](const Operands& all, Complex a, Complex b,
                                                const Number& expected, const Number& actual) {
    if (scales_first) std::swap(a, b);
    const double product = std::abs(alpha) * std::abs(b);
    if (!(product < all.computed.largest / 2) && (all.is_complex || std::isfinite(b.real())))
      return true;
    return all.agree(expected, actual, alpha == 1.0 ? 0 : 2, magnitude(a) + product);
  });
}

Tolerance complex_rounding(const Call& call, int32_t /*item*/) {
  Operands operands(call);
  if (!operands.is_complex) return {};
  return with_operands(std::move(operands), [](const Operands& all, Complex a, Complex b,
                                               const Number& expected, const Number& actual) {
    return all.computed.is_extreme(a) || all.computed.is_extreme(b) ||
           all.agree(expected, actual, 4, magnitude(expected));
  });
}

Tolerance quotient(const Call& call, int32_t item) {
  Operands operands(call);
  if (operands.is_complex) return complex_rounding(call, item);
  return with_operands(std::move(operands), [](const Operands& all, Complex a, Complex b,
                                               const Number& expected, const Number& /*actual*/) {
    // Rounding the operands to the dtype can bring the quotient to twice its size.
    const bool overflows = b != 0.0 && std::abs(a) / std::abs(b) > all.computed.largest / 2;
    return overflows && std::isnan(as_double(expected));
  });
}

Tolerance elementary(const Call& call, int32_t /*item*/) {
  return with_operands(Operands(call), [](const Operands& all, Complex /*a*/, Complex /*b*/,
                                          const Number& expected, const Number& actual) {
    return all.agree(expected, actual, all.computed.epsilon > 0x1p-23 ? 1 : 4, magnitude(expected));
  });
}

/// The positions of the result at which the base or the exponent is a signalling NaN.
std::vector<bool> signalling_positions(const Call& call) {
  std::vector<bool> found(call.output()->numel());
  for (const TensorState* tensor : {call.operand("self"), call.operand("exponent")}) {
    if (!tensor || !is_floating(tensor->dtype)) continue;
    // The highest bit of the fraction.
    const int64_t quiet_bit = -std::ilogb(epsilon_of(tensor->dtype)) - 1;
    CellWalk cells(*tensor, call.output()->sizes);
    for (size_t position = 0; cells.left() > 0; ++position) {
      const int64_t cell = cells.next();
      const std::byte byte = element_in(*tensor, cell)[quiet_bit / 8];
      const bool is_quiet = (std::to_integer<int>(byte) >> quiet_bit % 8 & 1) != 0;
      if (!is_quiet && std::isnan(as_double(value_in(*tensor, cell)))) found[position] = true;
    }
  }
  return found;
}

Tolerance power(const Call& call, int32_t /*item*/) {
  Operands operands(call);
  if (operands.is_integer) return {};
  return [all = std::move(operands), signals = signalling_positions(call)](
             int64_t position, const Number& expected, const Number& actual) {
    const Complex a = all.at(0, position);
    const Complex b = all.at(1, position);
    const auto is_one_or_nan = [](const Number& result) {
      return as_complex(result) == 1.0 || std::isnan(as_double(result));
    };
    if (signals[position] && (a == 1.0 || b == 0.0) && is_one_or_nan(expected) &&
        is_one_or_nan(actual))
      return true;
    if (all.is_complex && !is_finite(expected) && !is_finite(actual) &&
        (all.computed.is_extreme(a) || std::pow(std::abs(a), b.real()) > all.computed.largest)) {
      return true;
    }
    const double narrowed = static_cast<float>(b.real());
    const bool has_plain_base = a.real() > 0 && std::isfinite(a.real());
    if (!has_plain_base && narrowed != b.real() && narrowed == std::trunc(narrowed) &&
        all.computed.epsilon == 0x1p-23)
      return true;
    const double growth = std::abs(b * std::log(all.is_complex ? a : std::abs(a)));
    return all.agree(expected, actual, 4 + (std::isfinite(growth) ? 2 * growth : 0),
                     magnitude(expected));
  };
}

Tolerance either_zero(const Call& /*call*/, int32_t /*item*/) {
  return [](int64_t /*position*/, const Number& expected, const Number& actual) {
    return within(expected, actual, 0);
  };
}

Tolerance complex_zero(const Call& call, int32_t item) {
  return is_complex(call.self().dtype) ? either_zero(call, item) : nullptr;
}

/// Whether float16 or bfloat16 meets a complex operand that it outranks.
bool promotes_to_complex32(const Call& call) {
  // For numbers, 0-dim tensors and the others: which dtypes are among them, as bits.
  std::array<uint32_t, 3> dtypes{};
  const auto bit = [](DType dtype) { return 1U << static_cast<int>(dtype); };
  for (size_t p = 0; p < call.step.arguments.size(); ++p) {
    const std::string_view name = call.step.op->params[p].name;
    if (name == "out" || name == "alpha" || name == "condition") continue;
    const Value& argument = call.step.arguments[p];
    if (const Ref* ref = std::get_if<Ref>(&argument)) {
      // The product to which `linear` adds its bias is 0-dim if both factors are vectors.
      const bool is_dot = (name == "input" || name == "weight") &&
                          call.operand("input")->rank() == 1 && call.operand("weight")->rank() == 1;
      dtypes[call[*ref].rank() == 0 || is_dot ? 1 : 2] |= bit(call[*ref].dtype);
    } else if (const auto* number = std::get_if<Number>(&argument);
               number && name != "min" && name != "max" &&
               std::holds_alternative<Complex>(*number)) {
      dtypes[0] = bit(DType::kComplex64);
    }
  }
  const auto is_narrow = [&](uint32_t among) {
    const uint32_t floats = among & ~(bit(DType::kFloat16) - 1);
    return floats == bit(DType::kFloat16) || floats == bit(DType::kBFloat16);
  };
  const auto has_complex = [&](uint32_t among) { return among >= bit(DType::kComplex64); };
  return (is_narrow(dtypes[2]) && has_complex(dtypes[1] | dtypes[0])) ||
         (is_narrow(dtypes[1]) && has_complex(dtypes[0]));
}

/// Whether any element, or the number, would be `value` once it is cut to `bytes` bytes.
bool holds_integer(const Call& call, std::string_view name, int64_t value, int64_t bytes) {
  const auto matches = [&](const Number& number) {
    const auto* integer = std::get_if<int64_t>(&number);
    return integer && static_cast<uint64_t>(*integer ^ value) << (64 - 8 * bytes) == 0;
  };
  if (const auto* number = call.step.find<Number>(name)) return matches(*number);
  return std::ranges::any_of(values_of(*call.operand(name)), matches);
}

bool divides_lowest_by_minus_one(const Call& call) {
  const auto* mode = call.step.find<std::string>("rounding_mode");
  if (!mode || *mode != "trunc") return false;
  const auto traps = [&](int64_t lowest, int64_t bytes) {
    return holds_integer(call, "other", -1, bytes) && holds_integer(call, "self", lowest, bytes);
  };
  return traps(kMinInt, 8) || traps(std::numeric_limits<int32_t>::min(), 4);
}

/// Whether the step raised, or failed to, over a divisor that it had itself overwritten.
bool overwrites_its_divisor(const Call& call) {
  const TensorState* divisor = call.operand("other");
  const std::optional<Ref> target = target_of(call.step);
  if (!divisor || !target || divisor->storage_owner != call[*target].storage_owner) return false;
  if (!is_integral(divisor->dtype) || !is_integral(call[*target].dtype)) return false;
  const bool held_zero = holds_integer(call, "other", 0, element_size(divisor->dtype));
  if (call.returned()) return held_zero && call.output()->numel() > 0;
  return !held_zero && call.after->outcome.message == "ZeroDivisionError";
}

}  // namespace

void add_elementwise_rules(RuleBook& book) {
  book.values.insert(
      book.values.end(),
      {{"exact-output",
        "Bit for bit; the other bytes by which a resized `out` grows are uninitialised.",
        [](const Call& /*call*/, int32_t /*item*/) { return Tolerance(); }},
       {"either-zero", "Equal; which of 0.0 and -0.0 wins depends on LibTorch's loop.",
        either_zero},
       {"complex-zero",
        "Bit for bit, but for the sign of a complex zero, which LibTorch's vector loop drops.",
        complex_zero},
       {"scaled-sum",
        "Bit for bit if real with alpha 1. Otherwise within 2 eps of |a| + |alpha b|, as only some "
        "of LibTorch's loops fuse the product; anything where the product overflows.",
        scaled_sum},
       {"complex-rounding",
        "Bit for bit if real. If complex, within 4 eps of the magnitude, as LibTorch's loops use "
        "different formulas; anything where a part's square leaves the normal range.",
        complex_rounding},
       {"quotient",
        "As complex-rounding; and where a / b overflows, LibTorch's vector loop may give NaN.",
        quotient},
       {"elementary",
        "Within 4 eps, or 1 for float16 and bfloat16: LibTorch's functions are not correctly "
        "rounded, and differ between its builds and loops.",
        elementary},
       {"power",
        "Exact for integers. Otherwise within 4 + 2 |b log a| eps, as only some of LibTorch's "
        "loops round the exponent; anything where that rounding makes it whole and the base is not "
        "positive and finite. Where a complex power overflows, or a part's square leaves the "
        "normal range, any result that is not finite matches another. A signalling NaN to the "
        "power 0, or 1 to the power of one, is 1 in LibTorch's vector loop and NaN in its other.",
        power}});
  book.undefined.push_back({"promotes-to-complex32",
                            "Float16 or bfloat16 with a complex number or 0-dim tensor is computed "
                            "in an experimental dtype outside the twelve, which most kernels lack.",
                            {"elementwise", "linear"},
                            Undefined::kCall,
                            UndefinedRule::Asked::kBefore,
                            promotes_to_complex32});
  book.undefined.push_back(
      {"overwritten-divisor",
       "An integer division writes over its own divisor undetected, so whether it meets a 0 shows "
       "the order of its loop.",
       {"div", "div_", "floor_divide", "floor_divide_", "remainder", "remainder_", "fmod", "fmod_"},
       Undefined::kCall,
       UndefinedRule::Asked::kAfter,
       overwrites_its_divisor});
  book.undefined.push_back(
      {"lowest-over-minus-one",
       "A truncating division of the lowest int32 or int64 by -1 dies of SIGFPE.",
       {"div", "div_"},
       Undefined::kCall,
       UndefinedRule::Asked::kBefore,
       divides_lowest_by_minus_one});
}

}  // namespace stridecheck
