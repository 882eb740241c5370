#include "oracle/script/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "oracle/script/numerals.hpp"

namespace stridecheck::script {
namespace {

constexpr double kIntegerRange = 0x1p127;

Integer product(Integer left, Integer right) {
  if (__builtin_mul_overflow(left, right, &left)) refuse(kIntegerLimit);
  return left;
}

Integer sum(Integer left, Integer right) {
  if (__builtin_add_overflow(left, right, &left)) refuse(kIntegerLimit);
  return left;
}

template <class T, class Multiply>
T power(T base, Integer exponent, Multiply multiply) {
  T result = 1;
  for (; exponent > 0; exponent >>= 1) {
    if (exponent & 1) result = multiply(result, base);
    if (exponent > 1) base = multiply(base, base);
  }
  return result;
}

void require_divisor(bool is_nonzero, const char* message) {
  if (!is_nonzero) raise("ZeroDivisionError", message);
}

// std::complex recovers infinities from NaN parts, and Python does not.
Complex complex_product(Complex left, Complex right) {
  return {left.real() * right.real() - left.imag() * right.imag(),
          left.real() * right.imag() + left.imag() * right.real()};
}

/// Smith's method, as in Python.
Complex complex_quotient(Complex left, Complex right) {
  require_divisor(right != Complex(), "complex division by zero");
  if (std::abs(right.real()) < std::abs(right.imag())) {
    const double ratio = right.real() / right.imag();
    return Complex(left.real() * ratio + left.imag(), left.imag() * ratio - left.real()) /
           (right.real() * ratio + right.imag());
  }
  const double ratio = right.imag() / right.real();
  return Complex(left.real() + left.imag() * ratio, left.imag() - left.real() * ratio) /
         (right.real() + right.imag() * ratio);
}

Complex complex_power(Complex base, Complex exponent) {
  const double real = exponent.real();
  require_divisor(base != Complex() || (exponent.imag() == 0 && real >= 0),
                  "0.0 to a negative or complex power");
  if (exponent.imag() == 0 && real == std::floor(real) && std::abs(real) <= 100) {
    const Complex whole = power(base, static_cast<Integer>(std::abs(real)), complex_product);
    return real < 0 ? complex_quotient(1, whole) : whole;
  }
  if (base == Complex()) return {};
  const double length = std::pow(std::abs(base), real) / std::exp(std::arg(base) * exponent.imag());
  const double angle = std::arg(base) * real + exponent.imag() * std::log(std::abs(base));
  return {length * std::cos(angle), length * std::sin(angle)};
}

std::optional<Object> complex_binary(std::string_view symbol, Complex left, Complex right) {
  if (symbol == "+") return Object{left + right};
  if (symbol == "-") return Object{left - right};
  if (symbol == "*") return Object{complex_product(left, right)};
  if (symbol == "/") return Object{complex_quotient(left, right)};
  if (symbol == "**") return Object{complex_power(left, right)};
  return std::nullopt;
}

Object float_power(double base, double exponent) {
  const bool are_finite = std::isfinite(base) && std::isfinite(exponent);
  require_divisor(!are_finite || base != 0 || exponent >= 0,
                  "0.0 cannot be raised to a negative power");
  if (are_finite && base < 0 && exponent != std::floor(exponent)) {
    return {complex_power(base, exponent)};
  }
  const double result = std::pow(base, exponent);
  if (are_finite && std::isinf(result)) {
    raise("OverflowError", "(34, 'Numerical result out of range')");
  }
  return {result};
}

std::optional<Object> float_binary(std::string_view symbol, double left, double right) {
  if (symbol == "+") return Object{left + right};
  if (symbol == "-") return Object{left - right};
  if (symbol == "*") return Object{left * right};
  if (symbol == "**") return float_power(left, right);
  if (symbol == "/") {
    require_divisor(right != 0, "float division by zero");
    return Object{left / right};
  }
  if (symbol != "//" && symbol != "%") return std::nullopt;
  require_divisor(right != 0,
                  symbol == "%" ? "float modulo by zero" : "float floor division by zero");
  const double rest = std::fmod(left, right);
  const bool wraps = rest != 0 && (rest < 0) != (right < 0);
  if (symbol == "%") return Object{wraps ? rest + right : std::copysign(rest, right)};
  const double quotient = (left - rest) / right - (wraps ? 1 : 0);
  if (quotient == 0) return Object{std::copysign(0.0, left / right)};
  return Object{std::floor(quotient) + (quotient - std::floor(quotient) > 0.5 ? 1 : 0)};
}

Object integer_quotient(Integer left, Integer right) {
  require_divisor(right != 0, "division by zero");
  const auto is_exact = [](Integer value) { return std::abs(static_cast<double>(value)) < 0x1p53; };
  if (is_exact(left) && is_exact(right)) {
    return {static_cast<double>(left) / static_cast<double>(right)};
  }
  return {static_cast<double>(static_cast<long double>(left) / static_cast<long double>(right))};
}

std::optional<Object> integer_binary(std::string_view symbol, Integer left, Integer right) {
  if (symbol == "+") return Object{sum(left, right)};
  if (symbol == "-") return Object{sum(left, product(right, -1))};
  if (symbol == "*") return Object{product(left, right)};
  if (symbol == "/") return integer_quotient(left, right);
  if (symbol == "&") return Object{left & right};
  if (symbol == "|") return Object{left | right};
  if (symbol == "^") return Object{left ^ right};
  if (symbol == "**") {
    if (right >= 0) return Object{power(left, right, product)};
    return float_power(static_cast<double>(left), static_cast<double>(right));
  }
  if (symbol == "<<" || symbol == ">>") {
    if (right < 0) raise("ValueError", "negative shift count");
    if (symbol == ">>") return Object{left >> std::min<Integer>(right, 127)};
    return Object{left == 0 ? left : product(left, power(Integer{2}, right, product))};
  }
  if (symbol != "//" && symbol != "%") return std::nullopt;
  require_divisor(right != 0,
                  symbol == "%" ? "integer modulo by zero" : "integer division or modulo by zero");
  if (right == -1) return Object{symbol == "%" ? Integer{0} : product(left, -1)};
  const bool wraps = left % right != 0 && (left < 0) != (right < 0);
  return Object{symbol == "%" ? left % right + (wraps ? right : 0) : left / right - wraps};
}

}  // namespace

Complex to_complex(const Object& number) {
  return number.is<Complex>() ? *number.as<Complex>() : Complex(*number.real());
}

Integer truncated(double value) {
  if (std::isnan(value)) raise("ValueError", "cannot convert float NaN to integer");
  if (std::isinf(value)) raise("OverflowError", "cannot convert float infinity to integer");
  if (std::abs(value) >= kIntegerRange) refuse(kIntegerLimit);
  return static_cast<Integer>(value);
}

std::optional<Object> number_binary(std::string_view symbol, const Object& left,
                                    const Object& right) {
  if (left.integer() && right.integer()) {
    std::optional<Object> result = integer_binary(symbol, *left.integer(), *right.integer());
    const bool is_logical = symbol == "&" || symbol == "|" || symbol == "^";
    if (is_logical && left.is<bool>() && right.is<bool>()) return Object{truth(*result)};
    return result;
  }
  if (left.real() && right.real()) return float_binary(symbol, *left.real(), *right.real());
  if (!left.is_number() || !right.is_number()) return std::nullopt;
  return complex_binary(symbol, to_complex(left), to_complex(right));
}

std::optional<Object> number_unary(std::string_view symbol, const Object& operand) {
  if (const auto whole = operand.integer()) {
    return Object{symbol == "~" ? ~*whole : product(*whole, symbol == "-" ? -1 : 1)};
  }
  if (!operand.is_number() || symbol == "~") return std::nullopt;
  if (symbol == "+") return operand;
  return operand.real() ? Object{-*operand.real()} : Object{-*operand.as<Complex>()};
}

std::partial_ordering compare_numbers(const Object& left, const Object& right) {
  if (left.is<Complex>() || right.is<Complex>()) {
    return to_complex(left) == to_complex(right) ? std::partial_ordering::equivalent
                                                 : std::partial_ordering::unordered;
  }
  const double rounded = *left.real();
  const std::partial_ordering order = rounded <=> *right.real();
  if (order != 0 || (!left.integer() && !right.integer())) return order;
  // Different ints may round to one float.
  const auto exact = [&](const Object& number) {
    if (number.integer()) return *number.integer();
    return rounded < kIntegerRange ? static_cast<Integer>(rounded) : ~(Integer{1} << 127);
  };
  return exact(left) <=> exact(right);
}

}  // namespace stridecheck::script
