#pragma once

#include <complex>
#include <cstdint>

namespace strided::kernels {

/// Term i is `base + step * (first + direction * i)`, by a fused multiply-add in each part.
struct Ramp {
  std::complex<double> base;
  std::complex<double> step;
  double first;
  double direction;
};

/// Writes `count` terms: their real parts, or both parts side by side.
void write_ramp(double* out, int32_t count, const Ramp& ramp, bool both_parts);

}  // namespace strided::kernels
