// The exponential, and its series. Highway includes this once for each target.
#if defined(STRIDED_KERNELS_SERIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDED_KERNELS_SERIES_INL
#undef STRIDED_KERNELS_SERIES_INL
#else
#define STRIDED_KERNELS_SERIES_INL
#endif

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {

template <class D, class V>
HWY_INLINE auto is_positive_normal(D d, V value) {
  using Limits = std::numeric_limits<hn::TFromD<D>>;
  return hn::And(value >= hn::Set(d, Limits::min()), value <= hn::Set(d, Limits::max()));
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

inline constexpr std::array<double, 15> kInverseFactorials = [] {
  std::array<double, 15> inverses{};
  double factorial = 1;
  for (int n = 0; n < 15; factorial *= ++n) inverses[n] = 1 / factorial;
  return inverses;
}();

/// The degree at which the series of e^x, for |x| up to ln(2) / 2, is exact to a T's last bit.
template <class T>
constexpr int kExpDegree = sizeof(T) == 4 ? 7 : 13;

/// ln(2) in two parts, the first so short that its product with an exponent is exact.
template <class T>
constexpr double kLn2High = sizeof(T) == 4 ? 0x1.62e4p-1 : 0x1.62e42feep-1;
template <class T>
constexpr double kLn2Low = sizeof(T) == 4 ? std::numbers::ln2 - kLn2High<T> : 0x1.a39ef35793c76p-33;

/// e^x for |x| up to kMostExponent, as 2^n e^r. `of_rest` gives e^r from the two parts of r.
template <class D, class V, class OfRest>
HWY_INLINE V exp_by_halving(D d, V x, OfRest of_rest) {
  using T = hn::TFromD<D>;
  constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  const hn::RebindToUnsigned<D> bits;
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  const V rounder = hn::Set(d, static_cast<T>(uint64_t{3} << (kFractionBits - 1)));
  const V shifted = hn::MulAdd(x, hn::Set(d, std::numbers::log2e), rounder);
  const V n = shifted - rounder;
  const V rest = of_rest(hn::NegMulAdd(n, hn::Set(d, kLn2High<T>), x), n * hn::Set(d, -kLn2Low<T>));
  return hn::BitCast(
      d, hn::BitCast(bits, rest) + hn::ShiftLeft<kFractionBits>(hn::BitCast(bits, shifted)));
}

/// It has none of Highway's steps for the extremes.
template <int Degree, class D, class V>
HWY_INLINE V moderate_exp(D d, V x) {
  return exp_by_halving(d, x, [d](V high, V low) HWY_ATTR {
    return polynomial<Degree>(d, high + low, [](int k) { return kInverseFactorials[k]; });
  });
}

struct Exp : Costly<1> {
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

}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
