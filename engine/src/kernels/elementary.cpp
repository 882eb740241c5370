#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <numbers>
#include <utility>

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
constexpr hn::TFromD<D> kMostExponent = sizeof(hn::TFromD<D>) == 4 ? 86 : 706;

/// The sum of `coefficient(n) * x^n` for n from 0 to Degree.
template <int Degree, class D, class V, class Coefficient>
HWY_INLINE V polynomial(D d, V x, Coefficient coefficient) {
  V sum = hn::Set(d, coefficient(Degree));
#pragma GCC unroll 16
  for (int n = Degree - 1; n >= 0; --n) sum = hn::MulAdd(sum, x, hn::Set(d, coefficient(n)));
  return sum;
}

constexpr std::array<double, 14> kInverseFactorials = [] {
  std::array<double, 14> inverses{};
  double factorial = 1;
  for (int n = 0; n < 14; factorial *= ++n) inverses[n] = 1 / factorial;
  return inverses;
}();

/// The degree at which the series of e^x, for |x| up to ln(2) / 2, is exact to a T's last bit.
template <class T>
constexpr int kExpDegree = sizeof(T) == 4 ? 7 : 13;

/// e^x for |x| up to kMostExponent, as 2^n e^r. It has none of Highway's steps for the extremes.
template <int Degree, class D, class V>
HWY_INLINE V moderate_exp(D d, V x) {
  using T = hn::TFromD<D>;
  constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  // ln(2) in two parts, the first so short that its product with n is exact.
  constexpr double kHigh = sizeof(T) == 4 ? 0x1.62e4p-1 : 0x1.62e42feep-1;
  constexpr double kLow = sizeof(T) == 4 ? std::numbers::ln2 - kHigh : 0x1.a39ef35793c76p-33;
  const hn::RebindToUnsigned<D> bits;
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  const V rounder = hn::Set(d, static_cast<T>(uint64_t{3} << (kFractionBits - 1)));
  const V shifted = hn::MulAdd(x, hn::Set(d, std::numbers::log2e), rounder);
  const V n = hn::Sub(shifted, rounder);
  const V r = hn::NegMulAdd(n, hn::Set(d, kLow), hn::NegMulAdd(n, hn::Set(d, kHigh), x));
  const V series = polynomial<Degree>(d, r, [](int k) { return kInverseFactorials[k]; });
  return hn::BitCast(d, hn::Add(hn::BitCast(bits, series),
                                hn::ShiftLeft<kFractionBits>(hn::BitCast(bits, shifted))));
}

/// ln(x) for a positive normal double, as n ln(2) + 2 atanh((m - 1) / (m + 1)) with m near 1.
template <int Degree, class D, class V>
HWY_INLINE V moderate_log(D d, V x) {
  const hn::RebindToUnsigned<D> bits;
  const V one = hn::Set(d, 1);
  const V two_to_52 = hn::Set(d, 0x1p52);
  const auto least_m = hn::BitCast(bits, hn::Set(d, std::numbers::sqrt2 / 2));
  const auto moved = hn::Add(hn::BitCast(bits, x), hn::Sub(hn::BitCast(bits, one), least_m));
  const V m =
      hn::BitCast(d, hn::Add(hn::And(moved, hn::Set(bits, (uint64_t{1} << 52) - 1)), least_m));
  const V n = hn::Sub(hn::Or(hn::BitCast(d, hn::ShiftRight<52>(moved)), two_to_52),
                      hn::Set(d, 0x1p52 + 1023));
  const V z = hn::Div(hn::Sub(m, one), hn::Add(m, one));
  const V series = polynomial<Degree>(d, hn::Mul(z, z), [](int k) { return 2.0 / (2 * k + 1); });
  return hn::MulAdd(z, series, hn::Mul(n, hn::Set(d, std::numbers::ln2)));
}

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
  template <class D>
  static auto of_vectors(D d, auto a) {
    return hn::IfThenZeroElse(vanishes(d, a), moderate_exp<kExpDegree<hn::TFromD<D>>>(d, a));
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
      const Wide product = hn::Clamp(hn::Mul(e, moderate_log<5>(wide, b)), hn::Neg(limit), limit);
      return hn::DemoteTo(half, moderate_exp<8>(wide, product));
    };
    return hn::Combine(d, power(hn::PromoteUpperTo(wide, base), hn::PromoteUpperTo(wide, exponent)),
                       power(hn::PromoteLowerTo(wide, base), hn::PromoteLowerTo(wide, exponent)));
  }
  static auto vectors_hold(auto d, auto base, auto exponent) {
    return hn::And(Log::vectors_hold(d, base), hn::IsFinite(exponent));
  }
#endif
};

/// By squaring, a bit of the exponents at a time for a stretch of elements, so that it vectorises.
template <Integer T>
void integer_power_loop(const Pointers& runs, int64_t count) {
  using Bits = std::make_unsigned_t<T>;
  constexpr int64_t kStretch = 128 / sizeof(T);
  for (int64_t start = 0; start < count; start += kStretch) {
    const size_t nbytes = std::min(kStretch, count - start) * sizeof(T);
    std::array<T, kStretch> bases{};
    std::array<Bits, kStretch> exponents{};
    std::array<T, kStretch> results;
    std::memcpy(bases.data(), runs[1] + start * sizeof(T), nbytes);
    std::memcpy(exponents.data(), runs[2] + start * sizeof(T), nbytes);
    Bits all_bits = 0;
    for (int64_t i = 0; i < kStretch; ++i) {
      // A negative power is 0, unless the base is 1 or -1.
      const bool is_negative = std::cmp_less(static_cast<T>(exponents[i]), 0);
      const bool is_unit = bases[i] == 1 || bases[i] == static_cast<T>(-1);
      results[i] = !is_negative || is_unit;
      exponents[i] = is_negative ? exponents[i] & 1 : exponents[i];
      all_bits |= exponents[i];
    }
    for (Bits bit = 1; bit != 0 && bit <= all_bits; bit <<= 1) {
      for (int64_t i = 0; i < kStretch; ++i) {
        const T base = bases[i];
        results[i] = times(results[i], (exponents[i] & bit) != 0 ? base : T{1});
        bases[i] = times(base, base);
      }
    }
    std::memcpy(runs[0] + start * sizeof(T), results.data(), nbytes);
  }
}

MathLoop power_loop_for(ScalarType dtype) {
  return dispatch(dtype, [&]<class T>(std::type_identity<T>) -> MathLoop {
    if constexpr (Integer<T>) return integer_power_loop<T>;
    return loop_for<Power>(dtype);
  });
}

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
    case kPower: return power_loop_for(dtype);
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
