#pragma once

#include <cstdint>
#include <utility>

#include "kernels/map.hpp"

// The loops of elementwise ops.
namespace strided::kernels {

/// The result has the inputs' dtype, unless noted. Each group has a file of its own.
enum class Math : uint8_t {
  kAdd,
  kSubtract,
  kAddScaled,  ///< a + c * b.
  kMultiply,
  kDivide,
  kMultiplyByFloat,  ///< Like the next, it takes a float32 on the right of a narrower float.
  kDivideByFloat,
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
  // The same six, as 0 or 1 in the inputs' dtype.
  kEqualInKind,
  kNotEqualInKind,
  kLessInKind,
  kLessOrEqualInKind,
  kGreaterInKind,
  kGreaterOrEqualInKind,
  kSelect,  ///< a ? b : c, where a is bools.

  kAnd,
  kOr,
  kXor,
  kNot,
  kShiftLeft,
  kShiftRight,
  kLogicalAnd,  ///< Like the next two, it gives bools.
  kLogicalOr,
  kLogicalXor,
  // The same three in the inputs' dtype, for int64 and float64 alone.
  kLogicalAndInKind,
  kLogicalOrInKind,
  kLogicalXorInKind,

  // Those that are not correctly rounded, or not for every dtype.
  kSqrt,
  kRsqrt,
  kExp,
  kLog,
  kSin,
  kCos,
  kTanh,
  kSigmoid,
  kPolar,  ///< It gives complex numbers.

  kPower,
};

/// As the members of a Loop.
struct MathLoop {
  void (*rows)(const Block&) = nullptr;
  bool takes_repeats = false;
  void (*stepped_rows)(const Block&) = nullptr;

  explicit operator bool() const { return rows != nullptr; }
  /// It must not outlive this.
  Loop weighing(int64_t weight) const { return {rows, takes_repeats, weight, stepped_rows}; }
};

/// Empty if there is none for inputs of `dtype`.
MathLoop arithmetic_loop(Math math, ScalarType dtype);
MathLoop division_loop(Math math, ScalarType dtype);
MathLoop comparison_loop(Math math, ScalarType dtype);
MathLoop bitwise_loop(Math math, ScalarType dtype);
MathLoop elementary_loop(Math math, ScalarType dtype);
MathLoop power_loop(ScalarType dtype);

inline bool is_elementary(Math math) { return math >= Math::kSqrt; }

/// About how many times as long as moving its operands it takes.
inline int64_t weight_of(Math math) {
  const bool divides = math >= Math::kRoundToFraction && math < Math::kMaximum;
  return is_elementary(math) || divides ? 4 : 1;
}

inline MathLoop math_loop(Math math, ScalarType dtype) {
  if (math < Math::kDivideTruncating) return arithmetic_loop(math, dtype);
  if (math < Math::kMaximum) return division_loop(math, dtype);
  if (math < Math::kAnd) return comparison_loop(math, dtype);
  if (!is_elementary(math)) return bitwise_loop(math, dtype);
  return math == Math::kPower ? power_loop(dtype) : elementary_loop(math, dtype);
}

/// The loop, and the dtype that it reads: float32 in place of a narrower float that has none.
inline std::pair<MathLoop, ScalarType> loop_or_wider(Math math, ScalarType dtype) {
  const MathLoop own = math_loop(math, dtype);
  if (own || (dtype != kHalf && dtype != kBFloat16)) return {own, dtype};
  return {math_loop(math, kFloat), kFloat};
}

}  // namespace strided::kernels
