// Sums, products, signs and rounding.
#include <cmath>
#include <complex>

#include "kernels/math.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

struct Add : Cheap<2, kBools | kNumbers> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return a + b; }
};

struct Subtract : Cheap<2, kNumbers> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return a - b; }
};

struct Multiply : Cheap<2, kBools | kNumbers> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return a * b; }
};

struct AddScaled : Cheap<3, kBools | kNumbers> {
  template <class D, class V>
  static V of_vectors(D /*d*/, V a, V b, V scale) {
    if constexpr (std::is_same_v<V, hn::Vec<D>>) {
      return hn::MulAdd(scale, b, a);
    } else {
      return a + scale * b;
    }
  }
};

struct Divide : Cheap<2, kFloats | kComplexes> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return a / b; }
};

template <class F>
MathLoop by_float_loop_for([[maybe_unused]] ScalarType dtype) {
  if constexpr (kNarrowFloats != 0) {
    if (dtype == kHalf) return VectorLoop<F, Half, Half, float>::loop();
    if (dtype == kBFloat16) return VectorLoop<F, BFloat16, BFloat16, float>::loop();
  }
  return dtype == kFloat ? loop_for<F>(dtype) : MathLoop{};
}

struct Negate : Cheap<1, kIntegers | kWideFloats | kComplexes> {
  static auto of_vectors(auto /*d*/, auto a) { return negated(a); }
};

struct Abs : Cheap<1, kIntegers | kWideFloats> {
  template <class D>
  static auto of_vectors(D /*d*/, auto a) {
    if constexpr (std::is_unsigned_v<hn::TFromD<D>>) {
      return a;
    } else {
      return hn::Abs(a);
    }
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
};

/// For the bits of a float16 or a bfloat16.
struct FlipSignBit : Cheap<1, kIntegers> {
  static auto of_vectors(auto d, auto a) { return hn::Xor(a, hn::Set(d, 0x8000)); }
};

struct ClearSignBit : Cheap<1, kIntegers> {
  static auto of_vectors(auto d, auto a) { return hn::And(a, hn::Set(d, 0x7fff)); }
};

template <class F, class OfBits>
MathLoop sign_loop_for(ScalarType dtype) {
  const bool is_narrow = dtype == kHalf || dtype == kBFloat16;
  return is_narrow ? VectorLoop<OfBits, uint16_t, uint16_t>::loop() : loop_for<F>(dtype);
}

struct Sign : Cheap<1, kReals> {
  static auto of_vectors(auto d, auto a) {
    const auto one = hn::Set(d, 1);
    return hn::IfThenElseZero(hn::Zero(d) < a, one) - hn::IfThenElseZero(a < hn::Zero(d), one);
  }
};

struct Reciprocal : Cheap<1, kFloats | kComplexes> {
  static auto of_vectors(auto d, auto a) { return one_like(d, a) / a; }
};

struct One : Cheap<1, kBools | kNumbers> {
  static auto of_vectors(auto d, auto a) { return one_like(d, a); }
};

struct Identity : Cheap<1, kBools | kNumbers> {
  static auto of_vectors(auto /*d*/, auto a) { return a; }
};

struct Square : Cheap<1, kNumbers> {
  static auto of_vectors(auto /*d*/, auto a) { return a * a; }
};

struct Cube : Cheap<1, kNumbers> {
  static auto of_vectors(auto /*d*/, auto a) { return a * a * a; }
};

struct InverseSquare : Cheap<1, kFloats | kComplexes> {
  static auto of_vectors(auto d, auto a) { return one_like(d, a) / (a * a); }
};

/// An integer is whole already.
template <class F>
MathLoop rounding_loop_for(ScalarType dtype) {
  return isIntegralType(dtype, false) ? loop_for<Identity>(dtype) : loop_for<F>(dtype);
}

struct Floor : Cheap<1, kFloats> {
  static auto of_vectors(auto /*d*/, auto a) { return hn::CopySign(hn::Floor(a), a); }
};

struct Ceil : Cheap<1, kFloats> {
  static auto of_vectors(auto /*d*/, auto a) { return hn::CopySign(hn::Ceil(a), a); }
};

struct Round : Cheap<1, kFloats> {
  static auto of_vectors(auto /*d*/, auto a) { return hn::CopySign(hn::Round(a), a); }
};

struct Trunc : Cheap<1, kFloats> {
  static auto of_vectors(auto /*d*/, auto a) { return hn::CopySign(hn::Trunc(a), a); }
};

struct RoundToFraction : Cheap<2, kWideFloats> {
  static auto of_vectors(auto d, auto a, auto b) {
    return hn::Div(Round::of_vectors(d, hn::Mul(a, b)), b);
  }
};

struct RoundToMultiple : Cheap<2, kWideFloats> {
  static auto of_vectors(auto d, auto a, auto b) {
    return hn::Mul(Round::of_vectors(d, hn::Div(a, b)), b);
  }
};

MathLoop find_arithmetic(Math math, ScalarType dtype) {
  using enum Math;
  // clang-format off
  switch (math) {
    case kAdd: return loop_for<Add>(dtype);
    case kSubtract: return loop_for<Subtract>(dtype);
    case kAddScaled: return loop_for<AddScaled>(dtype);
    case kMultiply: return loop_for<Multiply>(dtype);
    case kDivide: return loop_for<Divide>(dtype);
    case kMultiplyByFloat: return by_float_loop_for<Multiply>(dtype);
    case kDivideByFloat: return by_float_loop_for<Divide>(dtype);
    case kNegate: return sign_loop_for<Negate, FlipSignBit>(dtype);
    case kAbs: return sign_loop_for<Abs, ClearSignBit>(dtype);
    case kSign: return dtype == kBool ? loop_for<Identity>(dtype) : loop_for<Sign>(dtype);
    case kReciprocal: return loop_for<Reciprocal>(dtype);
    case kOne: return loop_for<One>(dtype);
    case kIdentity: return loop_for<Identity>(dtype);
    case kSquare: return loop_for<Square>(dtype);
    case kCube: return loop_for<Cube>(dtype);
    case kInverseSquare: return loop_for<InverseSquare>(dtype);
    case kFloor: return rounding_loop_for<Floor>(dtype);
    case kCeil: return rounding_loop_for<Ceil>(dtype);
    case kRound: return rounding_loop_for<Round>(dtype);
    case kTrunc: return rounding_loop_for<Trunc>(dtype);
    case kRoundToFraction: return loop_for<RoundToFraction>(dtype);
    case kRoundToMultiple: return loop_for<RoundToMultiple>(dtype);
    default: return {};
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
