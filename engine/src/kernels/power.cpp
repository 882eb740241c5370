#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <numbers>
#include <utility>

#include "kernels/math.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/power.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.hpp"
#include "kernels/series-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// A number as the sum of two doubles, for about twice the precision of one.
template <class V>
struct Split {
  V high;
  V low;
};

/// Exact if `large` is 0, or not below `small` in magnitude.
template <class V>
HWY_INLINE Split<V> exact_sum(V large, V small) {
  const V high = large + small;
  return {high, (large - high) + small};
}

/// It needs fused multiplication.
template <class V>
HWY_INLINE Split<V> operator*(Split<V> a, V b) {
  const V high = a.high * b;
  return {high, hn::MulAdd(a.low, b, hn::MulSub(a.high, b, high))};
}

template <class V>
HWY_INLINE Split<V> operator*(Split<V> a, Split<V> b) {
  const Split<V> most = a * b.high;
  return {most.high, hn::MulAdd(a.high, b.low, most.low)};
}

/// A positive normal double as 2^n m, with m near 1. Then ln(m) is 2 atanh((m - 1) / (m + 1)).
template <class D, class V>
HWY_INLINE void take_apart(D d, V x, V& n, V& m) {
  const hn::RebindToUnsigned<D> bits;
  const auto least_m = hn::BitCast(bits, hn::Set(d, std::numbers::sqrt2 / 2));
  const auto moved = hn::BitCast(bits, x) + (hn::BitCast(bits, hn::Set(d, 1)) - least_m);
  m = hn::BitCast(d, hn::And(moved, hn::Set(bits, (uint64_t{1} << 52) - 1)) + least_m);
  n = hn::Or(hn::BitCast(d, hn::ShiftRight<52>(moved)), hn::Set(d, 0x1p52)) -
      hn::Set(d, 0x1p52 + 1023);
}

constexpr double atanh_coefficient(int k) { return 2.0 / (2 * k + 1); }

/// ln(x), with bits to spare for a float.
template <class D, class V>
HWY_INLINE V rough_log(D d, V x) {
  V n;
  V m;
  take_apart(d, x, n, m);
  const V z = (m - hn::Set(d, 1)) / (m + hn::Set(d, 1));
  return hn::MulAdd(z, polynomial<5>(d, z * z, atanh_coefficient),
                    n * hn::Set(d, std::numbers::ln2));
}

/// ln(x) to 63 bits. Only the series' first two terms need more than a double.
template <class D, class V>
HWY_INLINE Split<V> fine_log(D d, V x) {
  V n;
  V m;
  take_apart(d, x, n, m);
  const V one = hn::Set(d, 1);
  const Split<V> below = exact_sum(one, m);
  const V inverse = one / below.high;
  const V high = (m - one) * inverse;
  const V left = hn::NegMulAdd(high, below.low, hn::NegMulAdd(high, below.high, m - one));
  const Split<V> z{high, left * inverse};
  const Split<V> square = z * z;
  const V later = polynomial<10>(d, square.high, [](int k) { return atanh_coefficient(k + 2); });
  Split<V> factor = exact_sum(hn::Set(d, 2.0 / 3), square.high * later);
  factor.low = factor.low + hn::Set(d, 0x1p-53 / 3);
  const Split<V> tail = z * square * factor;
  const Split<V> of_m = exact_sum(z.high + z.high, tail.high);
  const Split<V> all = exact_sum(n * hn::Set(d, kLn2High<double>), of_m.high);
  const V lows = (all.low + of_m.low) + (z.low + z.low + tail.low);
  return exact_sum(all.high, hn::MulAdd(n, hn::Set(d, kLn2Low<double>), lows));
}

template <class D, class V>
HWY_INLINE V fine_exp(D d, Split<V> x) {
  return exp_by_halving(d, x.high, [&](V high, V low) HWY_ATTR {
    low = low + x.low;
    const V r = high + low;
    const V later = polynomial<12>(d, r, [](int k) { return kInverseFactorials[k + 2]; });
    const Split<V> start = exact_sum(hn::Set(d, 1), high);
    return start.high + hn::MulAdd(r * r, later, start.low + low);
  });
}

struct Power : Costly<2, 0> {
  template <Fractional T>
  static T of(T base, T exponent) {
    return std::pow(base, exponent);
  }
};

/// As exp(exponent * log(|base|)), within one unit in the last place.
struct PowerOfReals : Power {
  /// Beyond this, the error of the logarithm would show in a double.
  static constexpr double kMostGrowth = 200;

  template <class D, class V>
  static V of_magnitudes(D d, V base, V exponent) {
    if constexpr (sizeof(hn::TFromD<D>) == 8) {
      return fine_exp(d, fine_log(d, base) * exponent);
    } else {
      const hn::Repartition<double, D> wide;
      const hn::Half<D> half;
      using Wide = hn::Vec<decltype(wide)>;
      const auto power = [&](Wide b, Wide e) HWY_ATTR {
        const Wide limit = hn::Set(wide, kMostGrowth);
        const Wide growth = hn::Clamp(e * rough_log(wide, b), hn::Neg(limit), limit);
        return hn::DemoteTo(half, moderate_exp<8>(wide, growth));
      };
      return hn::Combine(d,
                         power(hn::PromoteUpperTo(wide, base), hn::PromoteUpperTo(wide, exponent)),
                         power(hn::PromoteLowerTo(wide, base), hn::PromoteLowerTo(wide, exponent)));
    }
  }

  template <class D, class V>
  static V of_vectors(D d, V base, V exponent) {
    const V power = of_magnitudes(d, hn::Abs(base), exponent);
    const auto is_negative = base < hn::Zero(d);
    if (hn::AllFalse(d, is_negative)) return power;
    const V halved = exponent * hn::Set(d, 0.5);
    const V of_whole = choose(hn::Trunc(halved) == halved, power, hn::Neg(power));
    return choose(is_negative, choose(hn::Trunc(exponent) == exponent, of_whole, hn::NaN(d)),
                  power);
  }

  template <class D>
  static auto vectors_hold(D d, auto base, auto exponent) {
    const auto is_usual = is_positive_normal(d, hn::Abs(base));
    if constexpr (sizeof(hn::TFromD<D>) == 8) {
      const auto growth = fine_log(d, hn::Abs(base)).high * exponent;
      return hn::And(is_usual, hn::Abs(growth) <= hn::Set(d, kMostGrowth));
    } else {
      return hn::And(is_usual, hn::IsFinite(exponent));
    }
  }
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

MathLoop find_power(ScalarType dtype) {
  return dispatch(dtype, []<class T>(std::type_identity<T>) -> MathLoop {
    if constexpr (Integer<T>) return {by_rows<integer_power_loop<T>>};
    constexpr bool kHasDoubles = HWY_HAVE_FLOAT64 && HWY_TARGET != HWY_SCALAR;
    if constexpr (std::floating_point<T> && kHasDoubles && (sizeof(T) == 4 || HWY_NATIVE_FMA)) {
      return VectorLoop<PowerOfReals, T, T, T>::loop();
    } else {
      return loop_of<Power, T, false>(std::make_index_sequence<2>());
    }
  });
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(find_power);

MathLoop power_loop(ScalarType dtype) { return HWY_DYNAMIC_DISPATCH(find_power)(dtype); }

}  // namespace strided::kernels
#endif
