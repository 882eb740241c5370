// Elements of every dtype as the lanes of vectors. Highway includes this once for each target.
#if defined(STRIDED_KERNELS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDED_KERNELS_LANES_INL
#undef STRIDED_KERNELS_LANES_INL
#else
#define STRIDED_KERNELS_LANES_INL
#endif

#include <complex>
#include <concepts>
#include <type_traits>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {

/// Whether part of a vector is read or written as fast as a whole one, whatever its lanes.
inline constexpr bool kHasMaskedMoves = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;

template <class T>
constexpr auto lane_for() {
  if constexpr (kIsComplex<T>) {
    return typename T::value_type{};
  } else if constexpr (kIsNarrowFloat<T>) {
    return float{};
  } else {
    return std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>{};
  }
}

/// The type of the lanes in which elements of type T are computed.
template <class T>
using LaneFor = decltype(lane_for<T>());

/// Highway's name for a real element type.
template <class T>
using Stored =
    std::conditional_t<std::is_same_v<T, Half>, hwy::float16_t,
                       std::conditional_t<std::is_same_v<T, BFloat16>, hwy::bfloat16_t, T>>;

/// A vector of complex numbers. Its operators also serve where V is a plain number.
template <class V>
struct Parts {
  V real;
  V imag;
};

template <class V>
STRIDED_INLINE Parts<V> operator+(Parts<V> a, Parts<V> b) {
  return {a.real + b.real, a.imag + b.imag};
}

template <class V>
STRIDED_INLINE Parts<V> operator-(Parts<V> a, Parts<V> b) {
  return {a.real - b.real, a.imag - b.imag};
}

/// Unlike std::complex's operator, it makes no call to recover infinities from NaNs.
template <class V>
STRIDED_INLINE Parts<V> operator*(Parts<V> a, Parts<V> b) {
  return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

/// An integer as a type in which arithmetic wraps.
template <std::integral T>
STRIDED_INLINE auto wrapping(T value) {
  return static_cast<std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>(value);
}

/// The product of two numbers, in the same way.
template <class T>
STRIDED_INLINE T times(T a, T b) {
  if constexpr (kIsComplex<T>) {
    using Part = typename T::value_type;
    const auto product = Parts<Part>{a.real(), a.imag()} * Parts<Part>{b.real(), b.imag()};
    return {product.real, product.imag};
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(wrapping(a) * wrapping(b));
  } else {
    return a * b;
  }
}

template <class Mask, class V>
STRIDED_INLINE V choose(Mask mask, V yes, V no) {
  return hn::IfThenElse(mask, yes, no);
}
template <class Mask, class V>
STRIDED_INLINE Parts<V> choose(Mask mask, Parts<V> yes, Parts<V> no) {
  return {choose(mask, yes.real, no.real), choose(mask, yes.imag, no.imag)};
}

/// By Smith's method, which squares no part and so seldom overflows.
template <class V>
STRIDED_INLINE Parts<V> operator/(Parts<V> a, Parts<V> b) {
  const auto turns = hn::Abs(b.real) < hn::Abs(b.imag);
  a = choose(turns, {a.imag, hn::Neg(a.real)}, a);
  b = choose(turns, {b.imag, hn::Neg(b.real)}, b);
  const V zero = hn::Zero(hn::DFromV<V>());
  const auto by_zero = hn::And(b.real == zero, b.imag == zero);
  const V ratio = b.imag / b.real;
  const V scale = hn::IfThenZeroElse(by_zero, b.real + b.imag * ratio);
  a = choose(by_zero, a, {a.real + a.imag * ratio, a.imag - a.real * ratio});
  return {a.real / scale, a.imag / scale};
}

template <class V>
STRIDED_INLINE V negated(V a) {
  if constexpr (std::integral<hn::TFromV<V>>) {
    return hn::Zero(hn::DFromV<V>()) - a;
  } else {
    return hn::Neg(a);
  }
}
template <class V>
STRIDED_INLINE Parts<V> negated(Parts<V> a) {
  return {hn::Neg(a.real), hn::Neg(a.imag)};
}

/// 1 in the form of the second argument.
template <class D>
STRIDED_INLINE hn::Vec<D> one_like(D d, hn::Vec<D> /*real*/) {
  return hn::Set(d, 1);
}
template <class D>
STRIDED_INLINE Parts<hn::Vec<D>> one_like(D d, Parts<hn::Vec<D>> /*complex*/) {
  return {hn::Set(d, 1), hn::Zero(d)};
}

/// As many elements as `d` has lanes or, for reals, a smaller `count`. A bool is 0 or 1 in a lane's
/// bits. The spare lanes of floats are 1, which is in every function's usual range.
template <class T, class D>
STRIDED_INLINE auto load_elements(D d, const std::byte* from, std::same_as<int64_t> auto... count) {
  if constexpr (kIsComplex<T>) {
    Parts<hn::Vec<D>> parts;
    hn::LoadInterleaved2(d, reinterpret_cast<const hn::TFromD<D>*>(from), parts.real, parts.imag);
    return parts;
  } else if constexpr (kIsNarrowFloat<T>) {
    const auto bits = load_elements<uint16_t>(hn::Rebind<uint16_t, D>(), from, count...);
    return hn::PromoteTo(d, hn::BitCast(hn::Rebind<Stored<T>, D>(), bits));
  } else if constexpr (std::is_same_v<T, bool>) {
    const hn::Rebind<uint8_t, D> bytes;
    const auto bools = hn::Min(load_elements<uint8_t>(bytes, from, count...), hn::Set(bytes, 1));
    if constexpr (sizeof(hn::TFromD<D>) == 1) {
      return bools;
    } else {
      return hn::BitCast(d, hn::PromoteTo(hn::RebindToUnsigned<D>(), bools));
    }
  } else if constexpr (sizeof...(count) == 0) {
    return load(d, from);
  } else {
    const auto spare = hn::Set(d, std::is_floating_point_v<T> ? 1 : 0);
    return hn::LoadNOr(spare, d, reinterpret_cast<const T*>(from), count...);
  }
}

/// The way back. A mask is stored as 0 or 1.
template <class T, class D, class V>
STRIDED_INLINE void store_elements(V values, D d, std::byte* to,
                                   std::same_as<int64_t> auto... count) {
  constexpr bool kIsMask = std::is_same_v<V, hn::Mask<D>>;
  if constexpr (kIsMask && std::is_same_v<T, bool>) {
    const hn::Rebind<uint8_t, D> bytes;
    if constexpr (sizeof(hn::TFromD<D>) == 1) {
      store_elements<uint8_t>(hn::RebindMask(bytes, values), bytes, to, count...);
    } else {
      store_elements<uint8_t>(hn::DemoteMaskTo(bytes, d, values), bytes, to, count...);
    }
  } else if constexpr (kIsMask && kIsNarrowFloat<T>) {
    const hn::Rebind<uint16_t, D> bits;
    const auto one = hn::Set(bits, std::is_same_v<T, Half> ? 0x3c00 : 0x3f80);
    store_elements<uint16_t>(hn::IfThenElseZero(hn::DemoteMaskTo(bits, d, values), one), bits, to,
                             count...);
  } else if constexpr (kIsMask) {
    store_elements<T>(hn::IfThenElseZero(values, hn::Set(d, 1)), d, to, count...);
  } else if constexpr (kIsComplex<T> && std::is_same_v<V, hn::Vec<D>>) {
    store_elements<T>(Parts<V>{values, hn::Zero(d)}, d, to);
  } else if constexpr (kIsComplex<T>) {
    hn::StoreInterleaved2(values.real, values.imag, d, reinterpret_cast<hn::TFromD<D>*>(to));
  } else if constexpr (kIsNarrowFloat<T>) {
    const hn::Rebind<uint16_t, D> bits;
    const auto narrow = hn::DemoteTo(hn::Rebind<Stored<T>, D>(), values);
    store_elements<uint16_t>(hn::BitCast(bits, narrow), bits, to, count...);
  } else if constexpr (std::is_same_v<T, bool>) {
    store_elements<uint8_t>(hn::Min(values, hn::Set(d, 1)), d, to, count...);
  } else if constexpr (sizeof...(count) == 0) {
    store(values, d, to);
  } else {
    hn::StoreN(values, d, reinterpret_cast<T*>(to), count...);
  }
}

}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
