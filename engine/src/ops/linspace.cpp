#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <optional>

#include "core/convert.hpp"
#include "core/require.hpp"
#include "kernels/cast.hpp"
#include "kernels/parallel.hpp"
#include "kernels/ramp.hpp"
#include "layout/arithmetic.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/patterns.hpp"

namespace strided {
namespace {

using Complex = std::complex<double>;

/// Terms are worked out this many at a time, in a buffer that stays in the cache.
constexpr int64_t kBatch = 512;

/// PyTorch rounds the count, the product and the sum to a 16-bit float, each in its turn.
void write_narrow_ramp(double* terms, int32_t count, const kernels::Ramp& ramp, ScalarType dtype) {
  std::array<std::byte, 2 * kBatch> narrow;
  const auto round = [&] {
    kernels::cast_run(narrow.data(), dtype, reinterpret_cast<std::byte*>(terms), kDouble, count);
    kernels::cast_run(reinterpret_cast<std::byte*>(terms), kDouble, narrow.data(), dtype, count);
  };
  const double step = ramp.step.real();
  const double base = ramp.base.real();
  kernels::write_ramp(terms, count, {0, 1, ramp.first, ramp.direction}, /*both_parts=*/false);
  round();
#pragma omp simd
  for (int32_t i = 0; i < count; ++i) terms[i] *= step;
  round();
#pragma omp simd
  for (int32_t i = 0; i < count; ++i) terms[i] += base;
}

void write_batch(std::byte* out, ScalarType dtype, int32_t count, const kernels::Ramp& ramp) {
  const bool is_complex = isComplexType(dtype);
  const ScalarType real = toRealValueType(dtype);
  if (real == kDouble) {
    return kernels::write_ramp(reinterpret_cast<double*>(out), count, ramp, is_complex);
  }
  std::array<double, 2 * kBatch> terms;
  if (dtype == kHalf || dtype == kBFloat16) {
    write_narrow_ramp(terms.data(), count, ramp, dtype);
  } else {
    kernels::write_ramp(terms.data(), count, ramp, is_complex);
  }
  kernels::cast_run(out, real, reinterpret_cast<std::byte*>(terms.data()), kDouble,
                    int64_t{count} * (is_complex ? 2 : 1));
}

/// Each half counts from its own end, so that both ends are exact.
void write_terms(const Tensor& result, Complex start, Complex end, Complex step) {
  const int64_t steps = result.numel();
  const int64_t unit = result.element_size();
  auto* const out = static_cast<std::byte*>(result.data_ptr());
  kernels::parallel_for(steps, 2 * unit, [&](int64_t first, int64_t last) {
    while (first < last) {
      const bool is_early = first < steps / 2;
      const int64_t stop = std::min({first + kBatch, last, is_early ? steps / 2 : steps});
      write_batch(out + first * unit, result.scalar_type(), static_cast<int32_t>(stop - first),
                  is_early ? kernels::Ramp{start, step, static_cast<double>(first), 1}
                           : kernels::Ramp{end, -step, static_cast<double>(steps - 1 - first), -1});
      first = stop;
    }
  });
}

/// The step as PyTorch rounds it; nothing if that or a term would overflow between finite ends.
template <class T>
std::optional<double> step_between(T start, T end, int64_t steps) {
  using Step = std::conditional_t<std::is_integral_v<T>, double, T>;
  if constexpr (std::is_same_v<T, int64_t>) {
    if (static_cast<double>(std::max(start, end)) >= 0x1p63) return std::nullopt;
  }
  const Step span = convert<Step>(end) - convert<Step>(start);
  const auto gaps = convert<Step>(steps - 1);
  const auto is_finite = [](auto value) { return std::isfinite(convert<double>(value)); };
  if (is_finite(start) && is_finite(end) && !(is_finite(span) && is_finite(gaps))) {
    return std::nullopt;
  }
  const Step step = span / gaps;
  return convert<double>(step);
}

/// Slowly, but with no number on the way that is larger than the ends.
template <class T>
void interpolate(T* out, Complex start, Complex end, int64_t steps) {
  for (int64_t i = 0; i < steps; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(steps - 1);
    const Complex term(std::lerp(start.real(), end.real(), share),
                       std::lerp(start.imag(), end.imag(), share));
    if constexpr (std::is_same_v<T, int64_t>) {
      out[i] = term.real() >= 0x1p63 ? kInt64Max : convert<T>(term);
    } else {
      out[i] = convert<T>(term);
    }
  }
}

template <class T>
void write_between(const Tensor& result, T start, T end) {
  const int64_t steps = result.numel();
  std::optional<double> real_step;
  std::optional<double> imaginary_step = 0;
  if constexpr (kIsComplex<T>) {
    real_step = step_between(start.real(), end.real(), steps);
    imaginary_step = step_between(start.imag(), end.imag(), steps);
  } else {
    real_step = step_between(start, end, steps);
  }
  const auto from = convert<Complex>(start);
  const auto to = convert<Complex>(end);
  if (!real_step || !imaginary_step) return interpolate(result.data_ptr<T>(), from, to, steps);
  write_terms(result, from, to, {*real_step, *imaginary_step});
}

}  // namespace

Tensor linspace(const Scalar& start, const Scalar& end, int64_t steps, TensorOptions options) {
  require(steps >= 0, "number of steps must be non-negative");
  const bool is_complex = start.isComplex() || end.isComplex();
  const ScalarType dtype = options.dtype_or(is_complex ? kComplexFloat : kFloat);
  require(!is_complex || isComplexType(dtype),
          "torch.linspace(): inferred dtype c10::complex<float> can't be safely cast to passed "
          "dtype {}",
          dtype);
  Tensor result = empty({steps}, dtype);
  if (steps < 2) return steps == 0 ? result : result.fill_(start);
  dispatch(dtype, [&]<class T>(std::type_identity<T>) {
    if constexpr (std::is_same_v<T, bool>) {
      fail<NotImplementedError>("\"linspace_cpu\" not implemented for '{}'", dtype);
    } else {
      const T first = start.to<T>();
      write_between(result, first, end.to<T>());
    }
  });
  return result;
}

}  // namespace strided
