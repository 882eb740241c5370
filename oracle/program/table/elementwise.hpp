#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

/// What the rows of one elementwise op have in common: its value rule, and the roles of its first
/// operand, of that operand when it is written, and of a second operand as a tensor and a number.
struct Elementwise {
  std::string_view values;
  std::string_view first;
  std::string_view target;
  std::string_view second = "peer";
  std::string_view second_number = "peer-number";

  constexpr Traits method() const { return Traits{.family = "elementwise"}.values(values); }
  constexpr Traits function() const { return method().spelled(Spelling::kFunction); }
  constexpr Traits in_place() const {
    return method().does(Effect::kWrite).spelled(Spelling::kMethodOnly);
  }
  constexpr Traits with_out() const {
    return function().does(Effect::kWrite).values(values == "exact" ? "exact-output" : values);
  }

  constexpr Elementwise dividing() const { return {values, first, target, "divisor"}; }
};

constexpr Elementwise on_any(std::string_view values) { return {values, "operand", "any-target"}; }
constexpr Elementwise on_reals(std::string_view values) { return {values, "real", "real-target"}; }
constexpr Elementwise to_floats(std::string_view values) {
  return {values, "operand", "float-target"};
}
inline constexpr Elementwise kOnBits{"exact", "bits", "bits-target"};

inline constexpr auto kOut = operand("out", "out").keyword();

// Three rows: `x.name(...)`, `x.name_(...)` and `torch.name(x, ..., out=y)`. The strings end the
// names of ATen's overloads; the parameters after `self` follow.
#define THREE_FORMS(name, op, overload, in_place_overload, out_overload, ...)  \
  table.add(CPP_METHOD(name), #name overload, (op).method(),                   \
            self((op).first) __VA_OPT__(, ) __VA_ARGS__);                      \
  table.add(CPP_METHOD(name##_), #name "_" in_place_overload, (op).in_place(), \
            self((op).target) __VA_OPT__(, ) __VA_ARGS__);                     \
  table.add(CPP_FUNCTION(name##_outf), #name out_overload, (op).with_out(),    \
            self((op).first) __VA_OPT__(, ) __VA_ARGS__, kOut)

#define UNARY(name, op) THREE_FORMS(name, op, "", "", ".out")

// Six rows: the three forms with a tensor for the second operand, and with a number.
#define BINARY(name, op)                                                                     \
  THREE_FORMS(name, op, ".Tensor", ".Tensor", ".Tensor_out", operand("other", (op).second)); \
  THREE_FORMS(name, op, ".Scalar", ".Scalar", ".Scalar_out", number("other", (op).second_number))

// Python passes a number to these as a tensor, on either side.
#define ARITHMETIC(name, op, overload, in_place_overload, out_overload, ...)   \
  THREE_FORMS(name, op, overload, in_place_overload, out_overload,             \
              operand("other", (op).second) __VA_OPT__(, ) __VA_ARGS__);       \
  THREE_FORMS(name, op, overload, in_place_overload, out_overload,             \
              number("other", (op).second_number) __VA_OPT__(, ) __VA_ARGS__); \
  NUMBER_FIRST(name, op, overload __VA_OPT__(, ) __VA_ARGS__)

#define NUMBER_FIRST(name, op, overload, ...)                                              \
  table.add(CPP_FUNCTION(name), #name overload, (op).function(), number("self", "number"), \
            operand("other", (op).first) __VA_OPT__(, ) __VA_ARGS__)

template <class Table>
void unary_rows(Table& table) {
  UNARY(neg, on_any("complex-zero"));
  UNARY(abs, on_any("complex-rounding"));
  UNARY(sign, on_reals("exact"));
  UNARY(reciprocal, to_floats("complex-rounding"));
  UNARY(square, on_any("complex-rounding"));
  UNARY(floor, on_reals("exact"));
  UNARY(ceil, on_reals("exact"));
  UNARY(round, on_reals("exact"));
  THREE_FORMS(round, (Elementwise{"exact", "float", "float-target"}), ".decimals", ".decimals",
              ".decimals_out", integer("decimals", "decimals").keyword());
  UNARY(trunc, on_reals("exact"));
  UNARY(sqrt, to_floats("elementary"));
  UNARY(rsqrt, to_floats("elementary"));
  UNARY(exp, to_floats("elementary"));
  UNARY(log, to_floats("elementary"));
  UNARY(sin, to_floats("elementary"));
  UNARY(cos, to_floats("elementary"));
  UNARY(tanh, to_floats("elementary"));
  UNARY(sigmoid, to_floats("elementary"));
  UNARY(logical_not, on_any("exact"));
  UNARY(bitwise_not, kOnBits);

  constexpr Elementwise kExact = on_reals("exact");
  table.add(CPP_METHOD(relu), "relu", kExact.method(), self("real"));
  table.add(CPP_METHOD(relu_), "relu_", kExact.in_place().spelled(Spelling::kMethod),
            self("real-target"));
  table.add(CPP_METHOD(isnan), "isnan", kExact.method(), self("operand"));
  table.add(CPP_METHOD(isinf), "isinf", kExact.method(), self("operand"));
  table.add(CPP_METHOD(isfinite), "isfinite", kExact.method(), self("operand"));
}

template <class Table>
void arithmetic_rows(Table& table) {
  constexpr auto kAlpha = number("alpha", "alpha").defaults(1).keyword();
  constexpr auto kMode = text("rounding_mode", "rounding-mode").or_none().keyword();
  constexpr Elementwise kSum = on_any("scaled-sum");
  constexpr Elementwise kQuotient = on_any("quotient").dividing();
  constexpr Elementwise kModulus = on_reals("quotient").dividing();

  ARITHMETIC(add, kSum, ".Tensor", ".Tensor", ".out", kAlpha);
  ARITHMETIC(sub, kSum, ".Tensor", ".Tensor", ".out", kAlpha);
  table.add(CPP_FUNCTION(rsub), "rsub.Tensor", kSum.function(), self("operand"),
            operand("other", "peer"), kAlpha);
  table.add(CPP_FUNCTION(rsub), "rsub.Scalar", kSum.function(), self("operand"),
            number("other", "peer-number"), kAlpha);
  ARITHMETIC(mul, on_any("complex-rounding"), ".Tensor", ".Tensor", ".out");
  ARITHMETIC(div, kQuotient, ".Tensor_mode", ".Tensor_mode", ".out_mode", kMode);
  ARITHMETIC(true_divide, to_floats("complex-rounding"), ".Tensor", ".Tensor", ".out");
  ARITHMETIC(floor_divide, kModulus, "", ".Tensor", ".out");
  BINARY(remainder, kModulus);
  NUMBER_FIRST(remainder, kModulus, ".Scalar_Tensor");
  BINARY(fmod, kModulus);

  constexpr Elementwise kPower = on_any("power");
  THREE_FORMS(pow, kPower, ".Tensor_Tensor", ".Tensor", ".Tensor_Tensor_out",
              operand("exponent", "peer"));
  THREE_FORMS(pow, kPower, ".Tensor_Scalar", ".Scalar", ".Tensor_Scalar_out",
              number("exponent", "exponent"));
  table.add(CPP_FUNCTION(pow), "pow.Scalar", kPower.function(), number("self", "exponent"),
            operand("exponent", "operand"));
  table.add(CPP_FUNCTION(pow_outf), "pow.Scalar_out", kPower.with_out(), number("self", "exponent"),
            operand("exponent", "operand"), kOut);

  constexpr Elementwise kPolar = to_floats("elementary");
  table.add(CPP_FUNCTION(polar), "polar", kPolar.function(), operand("abs", "radius"),
            operand("angle", "angle"));
  table.add(CPP_FUNCTION(polar_outf), "polar.out", kPolar.with_out(), operand("abs", "radius"),
            operand("angle", "angle"), kOut);
}

template <class Table>
void bound_rows(Table& table) {
  constexpr Elementwise kEitherZero = on_reals("either-zero");
  constexpr Elementwise kExact = on_reals("exact");
  constexpr auto kOther = operand("other", "peer");

  table.add(CPP_METHOD(maximum), "maximum", kEitherZero.method(), self("real"), kOther);
  table.add(CPP_FUNCTION(maximum_outf), "maximum.out", kEitherZero.with_out(), self("real"), kOther,
            kOut);
  table.add(CPP_METHOD(minimum), "minimum", kEitherZero.method(), self("real"), kOther);
  table.add(CPP_FUNCTION(minimum_outf), "minimum.out", kEitherZero.with_out(), self("real"), kOther,
            kOut);
  THREE_FORMS(clamp, kExact, "", "", ".out", number("min", "peer-number").or_none(),
              number("max", "peer-number").or_none());
  THREE_FORMS(clamp, kEitherZero, ".Tensor", ".Tensor", ".Tensor_out",
              operand("min", "peer").or_none(), operand("max", "source").or_none());
  THREE_FORMS(clamp_min, kExact, "", "", ".out", number("min", "peer-number"));
  THREE_FORMS(clamp_min, kEitherZero, ".Tensor", ".Tensor", ".Tensor_out", operand("min", "peer"));
  THREE_FORMS(clamp_max, kExact, "", "", ".out", number("max", "peer-number"));
  THREE_FORMS(clamp_max, kEitherZero, ".Tensor", ".Tensor", ".Tensor_out", operand("max", "peer"));
}

template <class Table>
void logic_rows(Table& table) {
  constexpr Elementwise kExact = on_any("exact");
  constexpr auto kOther = operand("other", "peer");

  BINARY(eq, kExact);
  BINARY(ne, kExact);
  BINARY(lt, on_reals("exact"));
  BINARY(le, on_reals("exact"));
  BINARY(gt, on_reals("exact"));
  BINARY(ge, on_reals("exact"));
  THREE_FORMS(logical_and, kExact, "", "", ".out", kOther);
  THREE_FORMS(logical_or, kExact, "", "", ".out", kOther);
  THREE_FORMS(logical_xor, kExact, "", "", ".out", kOther);
  BINARY(bitwise_and, kOnBits);
  BINARY(bitwise_or, kOnBits);
  BINARY(bitwise_xor, kOnBits);

#define SHIFT(name)                                                                    \
  THREE_FORMS(name, kOnBits, ".Tensor", ".Tensor", ".Tensor_out", kOther);             \
  THREE_FORMS(name, kOnBits, ".Tensor_Scalar", ".Tensor_Scalar", ".Tensor_Scalar_out", \
              number("other", "shift"));                                               \
  NUMBER_FIRST(name, kOnBits, ".Scalar_Tensor")
  SHIFT(bitwise_left_shift);
  SHIFT(bitwise_right_shift);
#undef SHIFT

  constexpr auto kCondition = operand("condition", "condition");
  constexpr auto kNumber = number("other", "peer-number");
  table.add(CPP_FUNCTION(where), "where.self", kExact.function(), kCondition, self("operand"),
            kOther);
  table.add(CPP_FUNCTION(where), "where.ScalarOther", kExact.function(), kCondition,
            self("operand"), kNumber);
  table.add(CPP_FUNCTION(where), "where.ScalarSelf", kExact.function(), kCondition,
            number("self", "peer-number"), operand("other", "operand"));
  table.add(CPP_FUNCTION(where), "where.Scalar", kExact.function(), operand("condition", "bools"),
            number("self", "number"), number("other", "number"));
  table.add(CPP_FUNCTION(where_outf), "where.self_out", kExact.with_out(), kCondition,
            self("operand"), kOther, kOut);
}

template <class Table>
void cast_rows(Table& table) {
  constexpr Traits kCast = on_any("exact").method().spelled(Spelling::kMethodOnly);
#define CAST(name, Dtype)                                                    \
  table.add(                                                                 \
      [](const auto& x, auto format) {                                       \
        return x.to(decltype(x.scalar_type())::Dtype, false, false, format); \
      },                                                                     \
      "to.dtype", kCast.named(name), self("operand"), kFormatKeyword)
  CAST("bool", Bool);
  CAST("byte", Byte);
  CAST("char", Char);
  CAST("short", Short);
  CAST("int", Int);
  CAST("long", Long);
  CAST("half", Half);
  CAST("bfloat16", BFloat16);
  CAST("float", Float);
  CAST("double", Double);
  CAST("cfloat", ComplexFloat);
  CAST("cdouble", ComplexDouble);
#undef CAST
}

#undef THREE_FORMS
#undef UNARY
#undef BINARY
#undef ARITHMETIC
#undef NUMBER_FIRST

template <class Table>
void elementwise_rows(Table& table) {
  unary_rows(table);
  arithmetic_rows(table);
  bound_rows(table);
  logic_rows(table);
  cast_rows(table);
}

}  // namespace stridecheck::table
