#pragma once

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
