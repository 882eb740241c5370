#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>

#include "core/convert.hpp"
#include "kernels/math.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

constexpr bool kIsX86 = HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE2;

template <class T>
concept Numeric = !std::same_as<T, bool>;

struct Add : Function<2> {
  template <class T>
  static T of(T a, T b) {
    return static_cast<T>(wrapping(a) + wrapping(b));
  }
};

struct Subtract : Function<2> {
  template <Numeric T>
  static T of(T a, T b) {
    return static_cast<T>(wrapping(a) - wrapping(b));
  }
};

struct Multiply : Function<2> {
  template <class T>
  static T of(T a, T b) {
    return times(a, b);
  }
};

struct AddScaled : Function<3> {
  template <class T>
  static T of(T a, T b, T scale) {
    return Add::of(a, times(scale, b));
  }
  static auto of_vectors(auto /*d*/, auto a, auto b, auto scale) { return hn::MulAdd(scale, b, a); }
};

struct Divide : Function<2> {
  template <Fractional T>
  static T of(T a, T b) {
    return over(a, b);
  }
};

struct Negate : Function<1> {
  template <Numeric T>
  static T of(T a) {
    return static_cast<T>(-wrapping(a));
  }
};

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
struct DivideTruncating : Function<2> {
  template <Integer T>
  static T of(T a, T b) {
    if constexpr (sizeof(T) == 8) {
      return is_minus_one(b) ? Negate::of(a) : a / b;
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

struct Fmod : Function<2> {
  template <Integer T>
  static T of(T a, T b) {
    return Subtract::of(a, times(DivideTruncating<>::of(a, b), b));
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

struct Remainder : Function<2> {
  template <Integer T>
  static T of(T a, T b) {
    const T left = Fmod::of(a, b);
    return signs_differ(left, b) ? Add::of(left, b) : left;
  }
  static auto of_vectors(auto d, auto a, auto b) {
    const auto left = apply_to_vectors<Fmod>(d, a, b);
    return hn::IfThenElse(signs_differ(d, left, b), hn::Add(left, b), left);
  }
};

template <class Narrow = void>
struct DivideFlooring : Function<2> {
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
struct ThroughDoubles : Function<2> {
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
    if (dtype == kLong) return vector_loop<ThroughDoubles<F>, int64_t, 0, 1>;
  }
  return loop_for<F>(dtype);
}

// A NaN wins, and of two equals the first. On x86, Max and Min give their second argument for
// equals and for NaNs, which saves a comparison.
struct Maximum : Function<2> {
  template <std::integral T>
  static T of(T a, T b) {
    return std::max(a, b);
  }
  static auto of_vectors(auto /*d*/, auto a, auto b) {
    return hn::IfThenElse(hn::IsNaN(b), b,
                          kIsX86 ? hn::Max(b, a) : hn::IfThenElse(hn::Lt(a, b), b, a));
  }
};

struct Minimum : Function<2> {
  template <std::integral T>
  static T of(T a, T b) {
    return std::min(a, b);
  }
  static auto of_vectors(auto /*d*/, auto a, auto b) {
    return hn::IfThenElse(hn::IsNaN(b), b,
                          kIsX86 ? hn::Min(b, a) : hn::IfThenElse(hn::Gt(a, b), b, a));
  }
};

struct Clamp : Function<3> {
  template <Integer T>
  static T of(T a, T low, T high) {
    return Minimum::of(Maximum::of(a, low), high);
  }
  static auto of_vectors(auto d, auto a, auto low, auto high) {
    return Minimum::of_vectors(d, Maximum::of_vectors(d, a, low), high);
  }
};

struct Equal : Function<2> {
  template <class T>
  static bool of(T a, T b) {
    return a == b;
  }
};

struct NotEqual : Function<2> {
  template <class T>
  static bool of(T a, T b) {
    return a != b;
  }
};

struct Less : Function<2> {
  template <Real T>
  static bool of(T a, T b) {
    return a < b;
  }
};

struct LessOrEqual : Function<2> {
  template <Real T>
  static bool of(T a, T b) {
    return a <= b;
  }
};

template <class F>
struct Swapped : Function<2> {
  template <Real T>
  static bool of(T a, T b) {
    return F::of(b, a);
  }
};

template <class F>
struct InKind : Function<2> {
  template <Real T>
    requires Numeric<T>
  static T of(T a, T b) {
    return F::of(a, b) ? T{1} : T{0};
  }
};

struct And : Function<2> {
  template <std::integral T>
  static T of(T a, T b) {
    return a & b;
  }
};

struct Or : Function<2> {
  template <std::integral T>
  static T of(T a, T b) {
    return a | b;
  }
};

struct Xor : Function<2> {
  template <std::integral T>
  static T of(T a, T b) {
    return a ^ b;
  }
};

struct Not : Function<1> {
  template <Integer T>
  static T of(T a) {
    return static_cast<T>(~a);
  }
};

struct LogicalNot : Function<1> {
  template <std::integral T>
  static bool of(T a) {
    return a == 0;
  }
};

/// A negative count, or one of the width or more, shifts every bit out.
template <Integer T>
HWY_INLINE bool shifts_all_out(T count) {
  return static_cast<std::make_unsigned_t<T>>(count) >= 8 * sizeof(T);
}

struct ShiftLeft : Function<2> {
  template <Integer T>
  static T of(T a, T count) {
    return shifts_all_out(count) ? T{0} : static_cast<T>(wrapping(a) << count);
  }
};

struct ShiftRight : Function<2> {
  template <Integer T>
  static T of(T a, T count) {
    return static_cast<T>(a >> (shifts_all_out(count) ? std::numeric_limits<T>::digits : count));
  }
};

struct Abs : Function<1> {
  template <Integer T>
  static T of(T a) {
    return a > 0 || std::is_unsigned_v<T> ? a : Negate::of(a);
  }
  /// In double, the squares of floats neither overflow nor vanish.
  template <std::same_as<std::complex<float>> T>
  static float of(T a) {
    const double real = a.real();
    const double imag = a.imag();
    const double squares = real * real + imag * imag;
    return std::isnan(squares) ? std::abs(a) : static_cast<float>(std::sqrt(squares));
  }
  template <std::same_as<std::complex<double>> T>
  static double of(T a) {
    return std::abs(a);
  }
  static auto of_vectors(auto /*d*/, auto a) { return hn::Abs(a); }
};

/// For the bits of a float16 or a bfloat16.
struct FlipSignBit : Function<1> {
  static uint16_t of(uint16_t a) { return a ^ 0x8000U; }
};

struct ClearSignBit : Function<1> {
  static uint16_t of(uint16_t a) { return a & 0x7fffU; }
};

struct Sign : Function<1> {
  template <Real T>
  static T of(T a) {
    return static_cast<T>((T{} < a) - (a < T{}));
  }
};

struct Reciprocal : Function<1> {
  template <Fractional T>
  static T of(T a) {
    return over(T{1}, a);
  }
};

struct One : Function<1> {
  template <class T>
  static T of(T /*a*/) {
    return T{1};
  }
};

struct Identity : Function<1> {
  template <class T>
  static T of(T a) {
    return a;
  }
};

struct Square : Function<1> {
  template <Numeric T>
  static T of(T a) {
    return times(a, a);
  }
};

struct Cube : Function<1> {
  template <Numeric T>
  static T of(T a) {
    return times(times(a, a), a);
  }
};

struct InverseSquare : Function<1> {
  template <Fractional T>
  static T of(T a) {
    return over(T{1}, times(a, a));
  }
};

/// An integer is whole already.
struct Rounding : Function<1> {
  template <Integer T>
  static T of(T a) {
    return a;
  }
};

struct Floor : Rounding {
  static auto of_vectors(auto /*d*/, auto a) { return hn::CopySign(hn::Floor(a), a); }
};

struct Ceil : Rounding {
  static auto of_vectors(auto /*d*/, auto a) { return hn::CopySign(hn::Ceil(a), a); }
};

struct Round : Rounding {
  static auto of_vectors(auto /*d*/, auto a) { return hn::CopySign(hn::Round(a), a); }
};

struct Trunc : Rounding {
  static auto of_vectors(auto /*d*/, auto a) { return hn::CopySign(hn::Trunc(a), a); }
};

struct RoundToFraction : Function<2> {
  static auto of_vectors(auto d, auto a, auto b) {
    return hn::Div(Round::of_vectors(d, hn::Mul(a, b)), b);
  }
};

struct RoundToMultiple : Function<2> {
  static auto of_vectors(auto d, auto a, auto b) {
    return hn::Mul(Round::of_vectors(d, hn::Div(a, b)), b);
  }
};

template <class Bits>
void select_loop(const Pointers& given, int64_t count) {
  const Pointers runs = given;
  constexpr int64_t kUnit = sizeof(Bits);
  int64_t i = 0;
  if constexpr (std::integral<Bits>) {
    const hn::ScalableTag<Bits> d;
    const int64_t lanes = hn::Lanes(d);
    for (; i + lanes <= count; i += lanes) {
      const auto chosen = hn::IfThenElse(false_lanes(d, runs[1] + i), load(d, runs[3] + i * kUnit),
                                         load(d, runs[2] + i * kUnit));
      store(chosen, d, runs[0] + i * kUnit);
    }
  }
  for (; i < count; ++i) {
    std::memmove(runs[0] + i * kUnit, runs[3 - element_at<bool>(runs[1], i)] + i * kUnit, kUnit);
  }
}

MathLoop select_loop_for(ScalarType dtype) {
  return dispatch(dtype, []<class T>(std::type_identity<T>) -> MathLoop {
    if constexpr (sizeof(T) > 8) {
      return select_loop<T>;
    } else {
      return select_loop<hwy::UnsignedFromSize<sizeof(T)>>;
    }
  });
}

MathLoop find_arithmetic(Math math, ScalarType dtype) {
  using enum Math;
  const bool is_narrow = dtype == kHalf || dtype == kBFloat16;
  // clang-format off
  switch (math) {
    case kAdd: return loop_for<Add>(dtype);
    case kSubtract: return loop_for<Subtract>(dtype);
    case kAddScaled: return loop_for<AddScaled>(dtype);
    case kMultiply: return loop_for<Multiply>(dtype);
    case kDivide: return loop_for<Divide>(dtype);
    case kDivideTruncating: return division_loop_for<DivideTruncating<>>(dtype);
    case kDivideFlooring: return division_loop_for<DivideFlooring<>>(dtype);
    case kRemainder: return division_loop_for<Remainder>(dtype);
    case kFmod: return division_loop_for<Fmod>(dtype);
    case kDivideTruncatingHalf: return vector_loop<DivideTruncating<Half>, float, 0, 1>;
    case kDivideTruncatingBFloat16: return vector_loop<DivideTruncating<BFloat16>, float, 0, 1>;
    case kDivideFlooringHalf: return vector_loop<DivideFlooring<Half>, float, 0, 1>;
    case kDivideFlooringBFloat16: return vector_loop<DivideFlooring<BFloat16>, float, 0, 1>;
    case kMaximum: return loop_for<Maximum>(dtype);
    case kMinimum: return loop_for<Minimum>(dtype);
    case kClamp: return loop_for<Clamp>(dtype);
    case kEqual: return loop_for<Equal>(dtype);
    case kNotEqual: return loop_for<NotEqual>(dtype);
    case kLess: return loop_for<Less>(dtype);
    case kLessOrEqual: return loop_for<LessOrEqual>(dtype);
    case kGreater: return loop_for<Swapped<Less>>(dtype);
    case kGreaterOrEqual: return loop_for<Swapped<LessOrEqual>>(dtype);
    case kEqualInKind: return loop_for<InKind<Equal>>(dtype);
    case kNotEqualInKind: return loop_for<InKind<NotEqual>>(dtype);
    case kLessInKind: return loop_for<InKind<Less>>(dtype);
    case kLessOrEqualInKind: return loop_for<InKind<LessOrEqual>>(dtype);
    case kGreaterInKind: return loop_for<InKind<Swapped<Less>>>(dtype);
    case kGreaterOrEqualInKind: return loop_for<InKind<Swapped<LessOrEqual>>>(dtype);
    case kAnd: return loop_for<And>(dtype);
    case kOr: return loop_for<Or>(dtype);
    case kXor: return loop_for<Xor>(dtype);
    case kNot: return dtype == kBool ? element_loop<LogicalNot, bool, 0> : loop_for<Not>(dtype);
    case kShiftLeft: return loop_for<ShiftLeft>(dtype);
    case kShiftRight: return loop_for<ShiftRight>(dtype);
    case kNegate: return is_narrow ? element_loop<FlipSignBit, uint16_t, 0> : loop_for<Negate>(dtype);
    case kAbs: return is_narrow ? element_loop<ClearSignBit, uint16_t, 0> : loop_for<Abs>(dtype);
    case kSign: return loop_for<Sign>(dtype);
    case kReciprocal: return loop_for<Reciprocal>(dtype);
    case kOne: return loop_for<One>(dtype);
    case kIdentity: return loop_for<Identity>(dtype);
    case kSquare: return loop_for<Square>(dtype);
    case kCube: return loop_for<Cube>(dtype);
    case kInverseSquare: return loop_for<InverseSquare>(dtype);
    case kFloor: return loop_for<Floor>(dtype);
    case kCeil: return loop_for<Ceil>(dtype);
    case kRound: return loop_for<Round>(dtype);
    case kTrunc: return loop_for<Trunc>(dtype);
    case kRoundToFraction: return loop_for<RoundToFraction>(dtype);
    case kRoundToMultiple: return loop_for<RoundToMultiple>(dtype);
    case kSelect: return select_loop_for(dtype);
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(find_arithmetic);

MathLoop arithmetic_loop(Math math, ScalarType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_arithmetic)(math, dtype);
}

}  // namespace strided::kernels
#endif
