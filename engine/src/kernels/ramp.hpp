#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>

#include "strided/scalar.hpp"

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

/// Writes `first + step * i`, rounded after each operation, to element i of `out` for i in
/// [begin, end). The dtype is real and not bool. Integers wrap, and 16-bit floats are worked out in
/// float.
void write_range(std::byte* out, ScalarType dtype, int64_t begin, int64_t end, const Scalar& first,
                 const Scalar& step);

}  // namespace strided::kernels
