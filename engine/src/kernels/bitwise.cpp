// Functions of bits and of truth values.
#include <type_traits>

#include "kernels/math.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bitwise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

struct And : Cheap<2, kBools | kIntegers> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return hn::And(a, b); }
};

struct Or : Cheap<2, kBools | kIntegers> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return hn::Or(a, b); }
};

struct Xor : Cheap<2, kBools | kIntegers> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return hn::Xor(a, b); }
};

struct Not : Cheap<1, kIntegers> {
  static auto of_vectors(auto /*d*/, auto a) { return hn::Not(a); }
};

struct LogicalNot : Cheap<1, kBools | kNumbers> {
  template <class D>
  static auto of_vectors(D d, hn::Vec<D> a) {
    return a == hn::Zero(d);
  }
  template <class D>
  static auto of_vectors(D d, Parts<hn::Vec<D>> a) {
    return hn::And(of_vectors(d, a.real), of_vectors(d, a.imag));
  }
};

template <class F>
struct Logical : Cheap<2, kBools | kNumbers> {
  static auto of_vectors(auto d, auto a, auto b) {
    return F::of_vectors(d, hn::Not(LogicalNot::of_vectors(d, a)),
                         hn::Not(LogicalNot::of_vectors(d, b)));
  }
};

/// A negative count, or one of the width or more, shifts every bit out.
template <class D, class V>
HWY_INLINE auto shifts_all_out(D d, V count) {
  return hn::AndNot(hn::Set(d, 8 * sizeof(hn::TFromD<D>) - 1), count) != hn::Zero(d);
}

struct ShiftLeft : Cheap<2, kIntegers> {
  static auto of_vectors(auto d, auto a, auto count) {
    const auto all_out = shifts_all_out(d, count);
    return hn::IfThenZeroElse(all_out, hn::Shl(a, hn::IfThenZeroElse(all_out, count)));
  }
};

struct ShiftRight : Cheap<2, kIntegers> {
  template <class D>
  static auto of_vectors(D d, auto a, auto count) {
    using T = hn::TFromD<D>;
    const auto all_out = shifts_all_out(d, count);
    const auto shifted = hn::Shr(a, choose(all_out, hn::Set(d, 8 * sizeof(T) - 1), count));
    return std::is_signed_v<T> ? shifted : hn::IfThenZeroElse(all_out, shifted);
  }
};

/// Narrower dtypes lose too little by a pass through bools to be worth loops of their own.
template <class F>
MathLoop logical_loop_in_kind(ScalarType dtype) {
  if (dtype == kLong) return VectorLoop<Logical<F>, int64_t, int64_t, int64_t>::loop();
  return dtype == kDouble ? VectorLoop<Logical<F>, double, double, double>::loop() : MathLoop{};
}

MathLoop find_bitwise(Math math, ScalarType dtype) {
  using enum Math;
  // clang-format off
  switch (math) {
    case kAnd: return loop_for<And>(dtype);
    case kOr: return loop_for<Or>(dtype);
    case kXor: return loop_for<Xor>(dtype);
    case kNot: return dtype == kBool ? VectorLoop<LogicalNot, bool, bool>::loop() : loop_for<Not>(dtype);
    case kShiftLeft: return loop_for<ShiftLeft>(dtype);
    case kShiftRight: return loop_for<ShiftRight>(dtype);
    case kLogicalAnd: return loop_for<Logical<And>>(dtype);
    case kLogicalOr: return loop_for<Logical<Or>>(dtype);
    case kLogicalXor: return loop_for<Logical<Xor>>(dtype);
    case kLogicalAndInKind: return logical_loop_in_kind<And>(dtype);
    case kLogicalOrInKind: return logical_loop_in_kind<Or>(dtype);
    case kLogicalXorInKind: return logical_loop_in_kind<Xor>(dtype);
    default: return {};
  }
  // clang-format on
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(find_bitwise);

MathLoop bitwise_loop(Math math, ScalarType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_bitwise)(math, dtype);
}

}  // namespace strided::kernels
#endif
