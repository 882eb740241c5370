#include "kernels/ramp.hpp"

#include <cmath>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/ramp.cpp"
#include <hwy/foreach_target.h>

// After foreach_target.h, which includes this file once for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

void ramp_kernel(double* out, int32_t count, Ramp ramp, bool both_parts) {
  const auto term = [=](double base, double step, int32_t i)
                        HWY_ATTR { return std::fma(step, ramp.first + ramp.direction * i, base); };
  const double base = ramp.base.real();
  const double step = ramp.step.real();
  if (!both_parts) {
#pragma omp simd
    for (int32_t i = 0; i < count; ++i) out[i] = term(base, step, i);
    return;
  }
  const double imaginary_base = ramp.base.imag();
  const double imaginary_step = ramp.step.imag();
#pragma omp simd
  for (int32_t i = 0; i < count; ++i) {
    out[int64_t{2} * i] = term(base, step, i);
    out[int64_t{2} * i + 1] = term(imaginary_base, imaginary_step, i);
  }
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(ramp_kernel);

void write_ramp(double* out, int32_t count, const Ramp& ramp, bool both_parts) {
  HWY_DYNAMIC_DISPATCH(ramp_kernel)(out, count, ramp, both_parts);
}

}  // namespace strided::kernels
#endif
