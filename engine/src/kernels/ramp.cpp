#include "kernels/ramp.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/ramp.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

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

template <class T>
void write_range_of(std::byte* out, int64_t begin, int64_t end, const Scalar& first,
                    const Scalar& step) {
  // Unsigned, because narrow integers wrap, and the terms on the way to an int64 may too.
  using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  using Real = std::conditional_t<kIsNarrowFloat<T>, float, double>;
  using Sum = std::conditional_t<std::is_integral_v<T>, Wrapping, Real>;
  const auto as_sum = [](auto number) { return convert<Sum>(number); };
  const Sum base = first.visit(as_sum);
  const Sum stride = step.visit(as_sum);
  const auto write = [=](int64_t at, Sum i) HWY_ATTR {
    store_element(convert<T>(base + stride * i), out + at * sizeof(T));
  };
  // Positions that fit an int32 convert in vectors on every processor.
  const auto low = static_cast<int32_t>(std::min<int64_t>(begin, INT32_MAX));
  const auto high = static_cast<int32_t>(std::min<int64_t>(end, INT32_MAX));
#pragma omp simd
  for (int32_t i = low; i < high; ++i) write(i, static_cast<Sum>(i));
  for (int64_t i = std::max<int64_t>(begin, high); i < end; ++i) write(i, static_cast<Sum>(i));
}

void range_kernel(std::byte* out, ScalarType dtype, int64_t begin, int64_t end, const Scalar& first,
                  const Scalar& step) {
  dispatch(dtype, [&]<class T>(std::type_identity<T>) HWY_ATTR {
    if constexpr (!std::is_same_v<T, bool> && !kIsComplex<T>)
      write_range_of<T>(out, begin, end, first, step);
  });
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(ramp_kernel);
HWY_EXPORT(range_kernel);

void write_range(std::byte* out, ScalarType dtype, int64_t begin, int64_t end, const Scalar& first,
                 const Scalar& step) {
  HWY_DYNAMIC_DISPATCH(range_kernel)(out, dtype, begin, end, first, step);
}

void write_ramp(double* out, int32_t count, const Ramp& ramp, bool both_parts) {
  HWY_DYNAMIC_DISPATCH(ramp_kernel)(out, count, ramp, both_parts);
}

}  // namespace strided::kernels
#endif
