#include <algorithm>
#include <cmath>

#include "core/convert.hpp"
#include "core/require.hpp"
#include "kernels/parallel.hpp"
#include "layout/arithmetic.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/patterns.hpp"

namespace strided {
namespace {

/// `from + step * count`, rounded as PyTorch rounds it on a processor with fused multiply-add.
template <class T, class Step>
T term(T from, Step step, int64_t count) {
  if constexpr (kIsNarrowFloat<T>) {
    return from + T(step * convert<T>(count));
  } else if constexpr (std::is_same_v<T, float>) {
    // The product is exact in double, which saves a call.
    return static_cast<float>(double{from} + double{step} * static_cast<float>(count));
  } else {
    const double value = std::fma(step, static_cast<double>(count), static_cast<double>(from));
    if constexpr (std::is_same_v<T, int64_t>) {
      if (value >= 0x1p63) return kInt64Max;
    }
    return convert<T>(value);
  }
}

/// Writes two terms or more, `Pitch` apart. Each half counts from its own end, so both are exact.
template <int64_t Pitch, class T>
void write_terms(T* out, T start, T end, int64_t steps) {
  using Step = std::conditional_t<std::is_integral_v<T>, double, T>;
  const Step span = convert<Step>(end) - convert<Step>(start);
  const auto gaps = convert<Step>(steps - 1);
  const auto is_finite = [](auto value) { return std::isfinite(convert<double>(value)); };
  if (is_finite(start) && is_finite(end) && !(is_finite(span) && is_finite(gaps))) {
    for (int64_t i = 0; i < steps; ++i) {
      const double share = static_cast<double>(i) / static_cast<double>(steps - 1);
      out[i * Pitch] = convert<T>(std::lerp(convert<double>(start), convert<double>(end), share));
    }
    return;
  }
  const Step step = span / gaps;
  const Step back = -step;
  kernels::parallel_for(steps, 32, [=](int64_t first, int64_t last) {
    const int64_t middle = std::clamp(steps / 2, first, last);
    for (int64_t i = first; i < middle; ++i) out[i * Pitch] = term(start, step, i);
    for (int64_t i = middle; i < last; ++i) out[i * Pitch] = term(end, back, steps - 1 - i);
  });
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
      const T last = end.to<T>();
      if constexpr (kIsComplex<T>) {
        auto* parts = static_cast<typename T::value_type*>(result.data_ptr());
        write_terms<2>(parts, first.real(), last.real(), steps);
        write_terms<2>(parts + 1, first.imag(), last.imag(), steps);
      } else {
        write_terms<1>(result.data_ptr<T>(), first, last, steps);
      }
    }
  });
  return result;
}

}  // namespace strided
