#include <cmath>
#include <complex>
#include <limits>

#include "core/convert.hpp"
#include "kernels/math.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementary.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles it for each target.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/math-inl.hpp"

// Highway's functions serve the usual range of each; the standard library's serve the rest.
HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

template <class D, class V>
HWY_INLINE auto between(D d, V value, hn::TFromD<D> low, hn::TFromD<D> high) {
  return hn::And(hn::Ge(value, hn::Set(d, low)), hn::Le(value, hn::Set(d, high)));
}

/// Up to this magnitude, an exponential is a normal number.
template <class D>
constexpr hn::TFromD<D> kMostExponent = sizeof(hn::TFromD<D>) == 4 ? 87 : 706;

struct Sqrt : Function<1> {
  template <Complex T>
  static T of(T a) {
    return std::sqrt(a);
  }
  static auto of_vectors(auto /*d*/, auto a) { return hn::Sqrt(a); }
};

struct Rsqrt : Function<1> {
  template <Complex T>
  static T of(T a) {
    return over(T{1}, std::sqrt(a));
  }
  static auto of_vectors(auto d, auto a) { return hn::Div(hn::Set(d, 1), hn::Sqrt(a)); }
};

struct Exp : Function<1> {
  template <Fractional T>
  static T of(T a) {
    return std::exp(a);
  }

  /// Masked scores are far below zero, so those stay on the fast path.
  template <class D, class V>
  static auto vanishes(D d, V a) {
    return hn::Lt(a, hn::Set(d, sizeof(hn::TFromD<D>) == 4 ? -104 : -746));
  }
  static auto of_vectors(auto d, auto a) {
    const auto zero = vanishes(d, a);
    return hn::IfThenZeroElse(zero, hn::Exp(d, hn::IfThenZeroElse(zero, a)));
  }
  template <class D>
  static auto vectors_hold(D d, auto a) {
    return hn::Or(hn::Le(hn::Abs(a), hn::Set(d, kMostExponent<D>)), vanishes(d, a));
  }
};

struct Log : Function<1> {
  template <Fractional T>
  static T of(T a) {
    return std::log(a);
  }
  static auto of_vectors(auto d, auto a) { return hn::Log(d, a); }
  template <class D>
  static auto vectors_hold(D d, auto a) {
    using Limits = std::numeric_limits<hn::TFromD<D>>;
    return between(d, a, Limits::min(), Limits::max());
  }
};

struct Periodic : Function<1> {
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

struct Tanh : Function<1> {
  template <Fractional T>
  static T of(T a) {
    return std::tanh(a);
  }
  static auto of_vectors(auto d, auto a) { return hn::Tanh(d, a); }
  static auto vectors_hold(auto /*d*/, auto a) { return hn::IsFinite(a); }
};

struct Sigmoid : Function<1> {
  template <Complex T>
  static T of(T a) {
    return over(T{1}, T{1} + std::exp(-a));
  }
  static auto of_vectors(auto d, auto a) {
    const auto one = hn::Set(d, 1);
    return hn::Div(one, hn::Add(one, apply_to_vectors<Exp>(d, hn::Neg(a))));
  }
};

struct Power : Function<2> {
  template <Fractional T>
  static T of(T base, T exponent) {
    return std::pow(base, exponent);
  }

  template <Integer T>
  static T of(T base, T exponent) {
    if constexpr (std::is_signed_v<T>) {
      if (exponent < 0 && base != 1 && base != -1) return 0;
      if (exponent < 0) exponent &= 1;
    }
    T result = 1;
    for (; exponent != 0; exponent >>= 1, base = times(base, base)) {
      if (exponent & 1) result = times(result, base);
    }
    return result;
  }

#if HWY_HAVE_FLOAT64 && HWY_TARGET != HWY_SCALAR
  /// In double, exp(exponent * log(base)) has bits to spare for a float.
  template <class D, class V>
    requires std::same_as<hn::TFromD<D>, float>
  static V of_vectors(D d, V base, V exponent) {
    const hn::Repartition<double, D> wide;
    const hn::Half<D> half;
    using Wide = hn::Vec<decltype(wide)>;
    const auto power = [&](Wide b, Wide e) HWY_ATTR {
      const Wide limit = hn::Set(wide, 200);
      const Wide product = hn::Clamp(hn::Mul(e, hn::Log(wide, b)), hn::Neg(limit), limit);
      return hn::DemoteTo(half, hn::Exp(wide, product));
    };
    return hn::Combine(d, power(hn::PromoteUpperTo(wide, base), hn::PromoteUpperTo(wide, exponent)),
                       power(hn::PromoteLowerTo(wide, base), hn::PromoteLowerTo(wide, exponent)));
  }
  static auto vectors_hold(auto d, auto base, auto exponent) {
    return hn::And(Log::vectors_hold(d, base), hn::IsFinite(exponent));
  }
#endif
};

/// Sines and cosines come a stretch at a time from their own loops.
template <class T>
void polar_loop(const Pointers& runs, int64_t count) {
  constexpr int64_t kStretch = 256;
  std::byte cosines[kStretch * sizeof(T)];
  std::byte sines[kStretch * sizeof(T)];
  for (int64_t start = 0; start < count; start += kStretch) {
    const int64_t length = std::min(kStretch, count - start);
    vector_loop<Cos, T, 0>({cosines, runs[2] + start * sizeof(T)}, length);
    vector_loop<Sin, T, 0>({sines, runs[2] + start * sizeof(T)}, length);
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
    case kPower: return loop_for<Power>(dtype);
    case kPolar: return dtype == kFloat ? polar_loop<float> : polar_loop<double>;
    default: return nullptr;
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
