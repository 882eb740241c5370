#pragma once

#include <cmath>

#include "properties/rules/precision.hpp"

// How far apart two orders of adding the same terms can end.
namespace stridecheck {

/// The sum of the sizes of its finite parts.
inline double finite_size(const Number& number) {
  const auto size = [](double part) { return std::isfinite(part) ? std::abs(part) : 0; };
  const std::complex<double> parts = as_complex(number);
  return size(parts.real()) + size(parts.imag());
}

/// Whether two totals of `dtype` agree within `bound`, given that no partial total exceeds `reach`.
/// Where one may overflow, whether it does depends on the order. So does which parts of a complex
/// number an infinity or a NaN spreads to.
inline bool totals_agree(const Number& expected, const Number& actual, DType dtype, double bound,
                         double reach) {
  if (within(expected, actual, bound)) return true;
  const int not_finite = !is_finite(expected) + !is_finite(actual);
  if (not_finite == 2 && is_complex(dtype)) return true;
  return not_finite > 0 && reach + bound >= FloatFormat(dtype).largest;
}

}  // namespace stridecheck
