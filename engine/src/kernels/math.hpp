#pragma once

#include <cstdint>

#include "kernels/plan.hpp"

// The dense loops of elementwise ops. None takes float16 or bfloat16 but kSelect, kNegate and
// kAbs: those are computed as float32.
namespace strided::kernels {

/// The result has the inputs' dtype, unless noted.
enum class Math : uint8_t {
  kAdd,
  kSubtract,
  kAddScaled,  ///< a + c * b.
  kMultiply,
  kDivide,
  kDivideTruncating,  ///< Like the next three, it needs integer divisors other than 0.
  kDivideFlooring,
  kRemainder,
  kFmod,
  // These take floats, and round each step to the narrower type, as PyTorch does.
  kDivideTruncatingHalf,
  kDivideTruncatingBFloat16,
  kDivideFlooringHalf,
  kDivideFlooringBFloat16,
  kMaximum,
  kMinimum,
  kClamp,
  kEqual,  ///< Like the next five, it gives bools.
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  // The same six for reals, as 0 or 1 in the inputs' dtype.
  kEqualInKind,
  kNotEqualInKind,
  kLessInKind,
  kLessOrEqualInKind,
  kGreaterInKind,
  kGreaterOrEqualInKind,
  kAnd,
  kOr,
  kXor,
  kNot,
  kShiftLeft,
  kShiftRight,
  kNegate,
  kAbs,  ///< It gives reals.
  kSign,
  kReciprocal,
  kOne,
  kIdentity,
  kSquare,
  kCube,
  kInverseSquare,
  kFloor,
  kCeil,
  kRound,
  kTrunc,
  kRoundToFraction,  ///< round(a * b) / b.
  kRoundToMultiple,  ///< round(a / b) * b.
  kSelect,           ///< a ? b : c, where a is bools.

  // Those that are not correctly rounded, or not for every dtype.
  kSqrt,
  kRsqrt,
  kExp,
  kLog,
  kSin,
  kCos,
  kTanh,
  kSigmoid,
  kPower,
  kPolar,  ///< It gives complex numbers.
};

/// As a DenseLoop.
using MathLoop = void (*)(const Pointers& runs, int64_t count);

/// Null if there is none for inputs of `dtype`.
MathLoop arithmetic_loop(Math math, ScalarType dtype);
MathLoop elementary_loop(Math math, ScalarType dtype);

inline bool is_elementary(Math math) { return math >= Math::kSqrt; }

inline MathLoop math_loop(Math math, ScalarType dtype) {
  return is_elementary(math) ? elementary_loop(math, dtype) : arithmetic_loop(math, dtype);
}

}  // namespace strided::kernels
