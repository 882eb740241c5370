#include <algorithm>
#include <cmath>
#include <complex>

#include "core/convert.hpp"
#include "kernels/math.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementary.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles it for each target.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/math-inl.hpp"
#include "kernels/series-inl.hpp"

// Highway's functions serve the usual range of each; the standard library's serve the rest.
HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// A function that has vectors for reals alone.
template <class F, class D>
HWY_INLINE auto apply_to_lanes(D d, hn::Vec<D> a) {
  return apply_to_vectors<F>(d, a);
}
template <class F, class D>
HWY_INLINE auto apply_to_lanes(D d, Parts<hn::Vec<D>> a) {
  return mend_lanes<F, std::complex<hn::TFromD<D>>>(d, a, (uint64_t{1} << hn::Lanes(d)) - 1, a);
}

struct Sqrt : Costly<1, kFloats> {
  template <Complex T>
  static T of(T a) {
    const double real = a.real();
    const double imag = a.imag();
    const double squares = real * real + imag * imag;
    // The library's takes several times as long, to guard against what cannot happen in this range.
    const bool is_in_range = squares > 0x1p-900 && squares < 0x1p900;
    if (!is_in_range) return std::sqrt(a);
    const double larger = std::sqrt((std::abs(real) + std::sqrt(squares)) / 2);
    const double smaller = imag / (2 * larger);
    return T(real >= 0 ? std::complex(larger, smaller)
                       : std::complex(std::abs(smaller), std::copysign(larger, imag)));
  }
  static auto of_vectors(auto /*d*/, auto a) { return hn::Sqrt(a); }
};

struct Rsqrt : Costly<1, kWideFloats | kComplexes> {
  static auto of_vectors(auto d, auto a) { return one_like(d, a) / apply_to_lanes<Sqrt>(d, a); }
};

struct Log : Costly<1> {
  template <Fractional T>
  static T of(T a) {
    return std::log(a);
  }
  static auto of_vectors(auto d, auto a) { return hn::Log(d, a); }
  static auto vectors_hold(auto d, auto a) { return is_positive_normal(d, a); }
};

struct Periodic : Costly<1> {
  static auto vectors_hold(auto d, auto a) { return hn::Le(hn::Abs(a), hn::Set(d, 39000)); }
};

struct Sin : Periodic {
  template <Fractional T>
  static T of(T a) {
    return std::sin(a);
  }
  static auto of_vectors(auto d, auto a) {
    // Highway's sine of -0 is +0.
    return hn::IfThenElse(hn::Eq(a, hn::Zero(d)), a, hn::Sin(d, a));
  }
};

struct Cos : Periodic {
  template <Fractional T>
  static T of(T a) {
    return std::cos(a);
  }
  static auto of_vectors(auto d, auto a) { return hn::Cos(d, a); }
};

struct Tanh : Costly<1> {
  template <Fractional T>
  static T of(T a) {
    return std::tanh(a);
  }
  static auto of_vectors(auto d, auto a) { return hn::Tanh(d, a); }
  static auto vectors_hold(auto /*d*/, auto a) { return hn::IsFinite(a); }
};

struct Sigmoid : Costly<1, kWideFloats | kComplexes> {
  template <class D, class V>
  static V of_vectors(D d, V a) {
    if constexpr (std::is_same_v<V, hn::Vec<D>>) {
      // The result is 1 long before, and the exponential stays on its fast path.
      const V most = hn::Set(d, kMostExponent<D>);
      a = choose(a > most, most, a);
    }
    return one_like(d, a) / (one_like(d, a) + apply_to_lanes<Exp>(d, negated(a)));
  }
};

/// Sines and cosines come a stretch at a time from their own loops.
template <class T>
void polar_loop(const Pointers& runs, int64_t count) {
  constexpr int64_t kStretch = 256;
  std::byte cosines[kStretch * sizeof(T)];
  std::byte sines[kStretch * sizeof(T)];
  for (int64_t start = 0; start < count; start += kStretch) {
    const int64_t length = std::min(kStretch, count - start);
    const Axis stretch{length, {sizeof(T), sizeof(T)}};
    VectorLoop<Cos, T, T>::loop().rows({{cosines, runs[2] + start * sizeof(T)}, stretch, {1, {}}});
    VectorLoop<Sin, T, T>::loop().rows({{sines, runs[2] + start * sizeof(T)}, stretch, {1, {}}});
    const std::byte* radii = runs[1] + start * sizeof(T);
    std::byte* results = runs[0] + start * 2 * sizeof(T);
    each_index<T>(length, [&](int64_t i) HWY_ATTR {
      const T radius = element_at<T>(radii, i);
      store_element(
          std::complex(radius * element_at<T>(cosines, i), radius * element_at<T>(sines, i)),
          results + i * 2 * sizeof(T));
    });
  }
}

MathLoop polar_loop_for(ScalarType dtype) {
  if (dtype == kFloat) return {by_rows<polar_loop<float>>};
  return {by_rows<polar_loop<double>>};
}

MathLoop find_elementary(Math math, ScalarType dtype) {
  using enum Math;
  // clang-format off
  switch (math) {
    case kSqrt: return loop_for<Sqrt>(dtype);
    case kRsqrt: return loop_for<Rsqrt>(dtype);
    case kExp: return loop_for<Exp>(dtype);
    case kLog: return loop_for<Log>(dtype);
    case kSin: return loop_for<Sin>(dtype);
    case kCos: return loop_for<Cos>(dtype);
    case kTanh: return loop_for<Tanh>(dtype);
    case kSigmoid: return loop_for<Sigmoid>(dtype);
    case kPolar: return polar_loop_for(dtype);
    default: return {};
  }
  // clang-format on
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(find_elementary);

MathLoop elementary_loop(Math math, ScalarType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_elementary)(math, dtype);
}

}  // namespace strided::kernels
#endif
