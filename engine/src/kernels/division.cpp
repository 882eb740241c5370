// Division to a whole number, and what it leaves.
#include <array>
#include <cmath>
#include <limits>

#include "kernels/math.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/division.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// The lowest integer over -1 traps on x86, so it wraps here instead.
template <Integer T>
HWY_INLINE bool is_minus_one(T value) {
  return std::is_signed_v<T> && value == static_cast<T>(-1);
}

/// The lanes rounded to Narrow; as they are if that is void.
template <class Narrow, class D>
HWY_INLINE hn::Vec<D> rounded(D d, hn::Vec<D> vector) {
  if constexpr (std::is_void_v<Narrow>) {
    return vector;
  } else if constexpr (std::is_same_v<Narrow, Half> && kHasHalfInstructions) {
    return hn::PromoteTo(d, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), vector));
  } else {
    std::array<float, hn::MaxLanes(D())> lanes;
    hn::StoreU(vector, d, lanes.data());
    for (float& lane : lanes) lane = Narrow(lane);
    return hn::LoadU(d, lanes.data());
  }
}

template <class Narrow = void>
struct DivideTruncating : Costly<2> {
  template <Integer T>
  static T of(T a, T b) {
    if constexpr (sizeof(T) == 8) {
      return is_minus_one(b) ? static_cast<T>(-wrapping(a)) : a / b;
    } else {
      // The quotient of doubles truncates to the right one, and it vectorises.
      const int32_t flips = is_minus_one(b) ? 1 : 0;
      const auto whole = static_cast<int32_t>(static_cast<double>(a) / (b + 2 * flips));
      return static_cast<T>((wrapping(whole) ^ -flips) + flips);
    }
  }
  static auto of_vectors(auto d, auto a, auto b) {
    const auto quotient = rounded<Narrow>(d, hn::Div(a, b));
    return hn::CopySign(hn::Trunc(quotient), quotient);
  }
};

struct Fmod : Costly<2> {
  template <Integer T>
  static T of(T a, T b) {
    return static_cast<T>(wrapping(a) - wrapping(times(DivideTruncating<>::of(a, b), b)));
  }
  template <std::floating_point T>
  static T of(T a, T b) {
    return std::fmod(a, b);
  }

  /// The fused product is exact. The quotient is one too large where it was rounded up to a whole.
  template <class V>
  static V of_vectors(auto d, V a, V b) {
    const V size = hn::Abs(b);
    const V left = hn::NegMulAdd(hn::Trunc(hn::Div(hn::Abs(a), size)), size, hn::Abs(a));
    return hn::CopySign(hn::IfThenElse(hn::Lt(left, hn::Zero(d)), hn::Add(left, size), left), a);
  }
  template <class D, class V>
  static auto vectors_hold(D d, V a, V b) {
    constexpr auto kWholeUpTo = HWY_NATIVE_FMA / std::numeric_limits<hn::TFromD<D>>::epsilon();
    return hn::And(hn::IsFinite(b), hn::Lt(hn::Abs(hn::Div(a, b)), hn::Set(d, kWholeUpTo)));
  }
};

/// Whether truncating and flooring differ, given the remainder of truncating.
template <class T>
HWY_INLINE bool signs_differ(T left, T b) {
  return (left != 0) & ((left < 0) != (b < 0));
}
template <class D, class V>
HWY_INLINE auto signs_differ(D d, V left, V b) {
  const V zero = hn::Zero(d);
  return hn::And(hn::Ne(left, zero), hn::Xor(hn::Lt(left, zero), hn::Lt(b, zero)));
}

struct Remainder : Costly<2> {
  template <Integer T>
  static T of(T a, T b) {
    const T left = Fmod::of(a, b);
    return signs_differ(left, b) ? static_cast<T>(left + b) : left;
  }
  static auto of_vectors(auto d, auto a, auto b) {
    const auto left = apply_to_vectors<Fmod>(d, a, b);
    return hn::IfThenElse(signs_differ(d, left, b), hn::Add(left, b), left);
  }
};

template <class Narrow = void>
struct DivideFlooring : Costly<2> {
  template <Integer T>
  static T of(T a, T b) {
    return static_cast<T>(DivideTruncating<>::of(a, b) - signs_differ(Fmod::of(a, b), b));
  }

  /// As Python does it: from the remainder, so that `a` is `b * (a // b) + a % b`.
  template <class V>
  static V of_vectors(auto d, V a, V b) {
    const V one = hn::Set(d, 1);
    const V left = apply_to_vectors<Fmod>(d, a, b);
    V nearly_whole = rounded<Narrow>(d, hn::Div(rounded<Narrow>(d, hn::Sub(a, left)), b));
    nearly_whole = rounded<Narrow>(
        d, hn::Sub(nearly_whole, hn::IfThenElseZero(signs_differ(d, left, b), one)));
    V whole = hn::Floor(nearly_whole);
    whole = hn::IfThenElse(hn::Gt(hn::Sub(nearly_whole, whole), hn::Set(d, 0.5)),
                           hn::Add(whole, one), whole);
    const V quotient = hn::Div(a, b);
    whole = hn::IfThenElse(hn::Eq(nearly_whole, hn::Zero(d)), hn::CopySign(hn::Zero(d), quotient),
                           whole);
    return hn::IfThenElse(hn::Eq(b, hn::Zero(d)), quotient, whole);
  }
};

/// A division of int64s, which is exact in doubles unless they are huge, and far faster there.
template <class F>
struct ThroughDoubles : Costly<2> {
  static int64_t of(int64_t a, int64_t b) { return F::of(a, b); }
  template <class D>
  static auto of_vectors(D d, auto a, auto b) {
    const hn::RebindToFloat<D> real;
    return hn::ConvertTo(d, F::of_vectors(real, hn::ConvertTo(real, a), hn::ConvertTo(real, b)));
  }
  static auto vectors_hold(auto d, auto a, auto b) {
    const auto bias = hn::Set(d, int64_t{1} << 50);
    return hn::Eq(hn::ShiftRight<51>(hn::Or(hn::Add(a, bias), hn::Add(b, bias))), hn::Zero(d));
  }
};

template <class F>
MathLoop division_loop_for(ScalarType dtype) {
  if constexpr (HWY_NATIVE_FMA && HWY_HAVE_FLOAT64) {
    if (dtype == kLong) return VectorLoop<ThroughDoubles<F>, int64_t, int64_t, int64_t>::loop();
  }
  return loop_for<F>(dtype);
}

template <class F>
constexpr MathLoop kLoopOfFloats = VectorLoop<F, float, float, float>::loop();

MathLoop find_division(Math math, ScalarType dtype) {
  using enum Math;
  // clang-format off
  switch (math) {
    case kDivideTruncating: return division_loop_for<DivideTruncating<>>(dtype);
    case kDivideFlooring: return division_loop_for<DivideFlooring<>>(dtype);
    case kRemainder: return division_loop_for<Remainder>(dtype);
    case kFmod: return division_loop_for<Fmod>(dtype);
    case kDivideTruncatingHalf: return dtype == kFloat ? kLoopOfFloats<DivideTruncating<Half>> : MathLoop{};
    case kDivideTruncatingBFloat16: return dtype == kFloat ? kLoopOfFloats<DivideTruncating<BFloat16>> : MathLoop{};
    case kDivideFlooringHalf: return dtype == kFloat ? kLoopOfFloats<DivideFlooring<Half>> : MathLoop{};
    case kDivideFlooringBFloat16: return dtype == kFloat ? kLoopOfFloats<DivideFlooring<BFloat16>> : MathLoop{};
    default: return {};
  }
  // clang-format on
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(find_division);

MathLoop division_loop(Math math, ScalarType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_division)(math, dtype);
}

}  // namespace strided::kernels
#endif
