#pragma once

#include <cfloat>
#include <cmath>

#include "oracle/program/elements.hpp"

// What tolerances are made of.
namespace stridecheck {

/// The gap between 1 and the next number of a float or complex dtype; 0 for the others.
constexpr double epsilon_of(DType dtype) {
  if (is_integral(dtype)) return 0;
  if (dtype == DType::kFloat16) return 0x1p-10;
  if (dtype == DType::kBFloat16) return 0x1p-7;
  return dtype == DType::kFloat32 || dtype == DType::kComplex64 ? 0x1p-23 : 0x1p-52;
}

/// The range and precision of a float dtype, or of each part of a complex one.
struct FloatFormat {
  double epsilon;
  double least_normal;
  double largest;

  explicit FloatFormat(DType dtype) : epsilon(epsilon_of(dtype)) {
    const bool is_double = epsilon <= DBL_EPSILON;
    least_normal = dtype == DType::kFloat16 ? 0x1p-14 : (is_double ? DBL_MIN : FLT_MIN);
    largest = dtype == DType::kFloat16 ? 65504 : (is_double ? DBL_MAX : 0x1p127 * (2 - epsilon));
  }

  /// LibTorch adds 16-bit floats in float32.
  static FloatFormat of_accumulator(DType dtype) {
    return FloatFormat(element_size(dtype) == 2 ? DType::kFloat32 : dtype);
  }

  /// Whether the number is so large or small that squaring it leaves the normal range.
  bool is_extreme(double part) const {
    const double size = std::abs(part);
    const bool is_moderate = size >= 4 * std::sqrt(least_normal) && size <= std::sqrt(largest) / 4;
    return part != 0 && !is_moderate;
  }
  bool is_extreme(std::complex<double> value) const {
    return is_extreme(value.real()) || is_extreme(value.imag());
  }
};

inline bool is_finite(const Number& number) {
  const std::complex<double> parts = as_complex(number);
  return std::isfinite(parts.real()) && std::isfinite(parts.imag());
}

/// Whether each part is equal, NaN in both, or finite in both and at most `bound` apart.
inline bool within(const Number& expected, const Number& actual, double bound) {
  if (std::holds_alternative<int64_t>(expected)) return expected == actual;
  const auto close = [&](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           (std::isfinite(a) && std::isfinite(b) && std::abs(a - b) <= bound);
  };
  const std::complex<double> a = as_complex(expected);
  const std::complex<double> b = as_complex(actual);
  return close(a.real(), b.real()) && close(a.imag(), b.imag());
}

}  // namespace stridecheck
