// Comparisons, and the choices that follow from them.
#include <complex>
#include <concepts>

#include "kernels/math.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/comparison.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

constexpr bool kIsX86 = HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE2;

// A NaN wins, and of two equals the first. On x86, Max and Min give their second argument for
// equals and for NaNs, which saves a comparison.
struct Maximum : Cheap<2, kBools | kReals> {
  template <class D>
  static auto of_vectors(D /*d*/, auto a, auto b) {
    if constexpr (std::integral<hn::TFromD<D>>) {
      return hn::Max(a, b);
    } else {
      return choose(hn::IsNaN(b), b, kIsX86 ? hn::Max(b, a) : choose(a < b, b, a));
    }
  }
};

struct Minimum : Cheap<2, kBools | kReals> {
  template <class D>
  static auto of_vectors(D /*d*/, auto a, auto b) {
    if constexpr (std::integral<hn::TFromD<D>>) {
      return hn::Min(a, b);
    } else {
      return choose(hn::IsNaN(b), b, kIsX86 ? hn::Min(b, a) : choose(a > b, b, a));
    }
  }
};

struct Clamp : Cheap<3, kReals> {
  static auto of_vectors(auto d, auto a, auto low, auto high) {
    return Minimum::of_vectors(d, Maximum::of_vectors(d, a, low), high);
  }
};

struct Equal : Cheap<2, kBools | kNumbers> {
  template <class D>
  static auto of_vectors(D /*d*/, hn::Vec<D> a, hn::Vec<D> b) {
    return a == b;
  }
  template <class D>
  static auto of_vectors(D /*d*/, Parts<hn::Vec<D>> a, Parts<hn::Vec<D>> b) {
    return hn::And(a.real == b.real, a.imag == b.imag);
  }
};

struct NotEqual : Cheap<2, kBools | kNumbers> {
  static auto of_vectors(auto d, auto a, auto b) { return hn::Not(Equal::of_vectors(d, a, b)); }
};

struct Less : Cheap<2, kBools | kReals> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return a < b; }
};

struct LessOrEqual : Cheap<2, kBools | kReals> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return a <= b; }
};

struct Greater : Cheap<2, kBools | kReals> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return a > b; }
};

struct GreaterOrEqual : Cheap<2, kBools | kReals> {
  static auto of_vectors(auto /*d*/, auto a, auto b) { return a >= b; }
};

struct Select : Cheap<3, kBools | kNumbers> {
  template <class D>
  static auto of_vectors(D d, auto condition, auto yes, auto no) {
    const hn::RebindToUnsigned<D> bits;
    return choose(hn::RebindMask(d, hn::BitCast(bits, condition) == hn::Zero(bits)), no, yes);
  }
};

/// It moves bits, so one loop serves all dtypes of a size.
MathLoop select_loop_for(ScalarType dtype) {
  return dispatch(dtype, []<class T>(std::type_identity<T>) {
    using Bits =
        std::conditional_t<sizeof(T) == 16, T, hwy::UnsignedFromSize<HWY_MIN(sizeof(T), 8)>>;
    return VectorLoop<Select, Bits, bool, Bits, Bits>::loop();
  });
}

MathLoop find_comparison(Math math, ScalarType dtype) {
  using enum Math;
  // clang-format off
  switch (math) {
    case kMaximum: return loop_for<Maximum>(dtype);
    case kMinimum: return loop_for<Minimum>(dtype);
    case kClamp: return loop_for<Clamp>(dtype);
    case kEqual: return loop_for<Equal>(dtype);
    case kNotEqual: return loop_for<NotEqual>(dtype);
    case kLess: return loop_for<Less>(dtype);
    case kLessOrEqual: return loop_for<LessOrEqual>(dtype);
    case kGreater: return loop_for<Greater>(dtype);
    case kGreaterOrEqual: return loop_for<GreaterOrEqual>(dtype);
    case kEqualInKind: return loop_for<Equal, true>(dtype);
    case kNotEqualInKind: return loop_for<NotEqual, true>(dtype);
    case kLessInKind: return loop_for<Less, true>(dtype);
    case kLessOrEqualInKind: return loop_for<LessOrEqual, true>(dtype);
    case kGreaterInKind: return loop_for<Greater, true>(dtype);
    case kGreaterOrEqualInKind: return loop_for<GreaterOrEqual, true>(dtype);
    case kSelect: return select_loop_for(dtype);
    default: return {};
  }
  // clang-format on
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(find_comparison);

MathLoop comparison_loop(Math math, ScalarType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_comparison)(math, dtype);
}

}  // namespace strided::kernels
#endif
