// How a function of elements becomes a MathLoop. Highway includes this once for each target.
#if defined(STRIDED_KERNELS_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDED_KERNELS_MATH_INL
#undef STRIDED_KERNELS_MATH_INL
#else
#define STRIDED_KERNELS_MATH_INL
#endif

#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <concepts>
#include <utility>

#include "kernels/math.hpp"
#include "kernels/vector-inl.hpp"

// A function is a struct with the number of its inputs, `kInputs`, and some of these:
//   of(T...)               for one element; the dtypes that it accepts are the function's.
//   of_vectors(d, V...)    for float32 and float64, where the compiler would not vectorise `of`.
//   vectors_hold(d, V...)  the lanes in which `of_vectors` is right, if that is not all of them.
HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;
template <class T>
concept Real = std::integral<T> || std::floating_point<T>;
template <class T>
concept Complex = kIsComplex<T>;
template <class T>
concept Fractional = std::floating_point<T> || Complex<T>;

template <size_t Inputs>
struct Function {
  static constexpr size_t kInputs = Inputs;
};

/// An integer as a type in which arithmetic wraps; any other number as it is.
template <class T>
HWY_INLINE auto wrapping(T value) {
  if constexpr (std::integral<T>) {
    return static_cast<std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>(value);
  } else {
    return value;
  }
}

/// Unlike std::complex's operator, it makes no call to recover infinities from NaNs.
template <class T>
HWY_INLINE T times(T a, T b) {
  if constexpr (Complex<T>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return static_cast<T>(wrapping(a) * wrapping(b));
  }
}

/// Complex numbers are divided by Smith's method, which squares no part and so seldom overflows.
template <class T>
HWY_INLINE T over(T a, T b) {
  if constexpr (Complex<T>) {
    if (b == T{}) return {a.real() / std::abs(b.real()), a.imag() / std::abs(b.imag())};
    if (std::abs(b.real()) < std::abs(b.imag())) {
      a = {a.imag(), -a.real()};
      b = {b.imag(), -b.real()};
    }
    const auto ratio = b.imag() / b.real();
    const auto scale = b.real() + b.imag() * ratio;
    return {(a.real() + a.imag() * ratio) / scale, (a.imag() - a.real() * ratio) / scale};
  } else {
    return a / b;
  }
}

template <class T, size_t>
using Input = T;

template <class F, class T, size_t... K>
void element_loop(const Pointers& given, int64_t count) {
  using Result = decltype(F::of(Input<T, K>{}...));
  const Pointers runs = given;
  each_index<Result, T>(count, [&](int64_t i) HWY_ATTR {
    store_element(static_cast<Result>(F::of(element_at<T>(runs[K + 1], i)...)),
                  runs[0] + i * sizeof(Result));
  });
}

template <class F, class D, class Mask, class... V>
HWY_NOINLINE hn::Vec<D> mend_lanes(D d, hn::Vec<D> result, Mask holds, V... inputs) {
  using Lanes = std::array<hn::TFromD<D>, hn::MaxLanes(D())>;
  const auto lanes_of = [d](hn::Vec<D> vector) HWY_ATTR {
    Lanes lanes;
    hn::StoreU(vector, d, lanes.data());
    return lanes;
  };
  Lanes mended = lanes_of(result);
  [&](const auto&... arguments) HWY_ATTR {
    for (uint64_t left = hn::BitsFromMask(d, hn::Not(holds)); left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      mended[lane] = F::of(arguments[lane]...);
    }
  }(lanes_of(inputs)...);
  return hn::LoadU(d, mended.data());
}

template <class F, class D, class... V>
HWY_INLINE hn::Vec<D> apply_to_vectors(D d, V... inputs) {
  const auto result = F::of_vectors(d, inputs...);
  if constexpr (requires { F::vectors_hold(d, inputs...); }) {
    const auto holds = F::vectors_hold(d, inputs...);
    if (!hn::AllTrue(d, holds)) [[unlikely]] {
      return mend_lanes<F>(d, result, holds, inputs...);
    }
  }
  return result;
}

/// The last elements go through vectors too, so a result does not depend on where its inputs lie.
template <class F, class T, size_t... K>
HWY_FLATTEN void vector_loop(const Pointers& given, int64_t count) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d);
  const Pointers runs = given;
  const auto at = [&](size_t k, int64_t i) { return reinterpret_cast<T*>(runs[k]) + i; };
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    hn::StoreU(apply_to_vectors<F>(d, hn::LoadU(d, at(K + 1, i))...), d, at(0, i));
  }
  if (i == count) return;
  const auto last =
      apply_to_vectors<F>(d, hn::LoadNOr(hn::Set(d, 1), d, at(K + 1, i), count - i)...);
  hn::StoreN(last, d, at(0, i), count - i);
}

template <class F, class T, size_t... K>
concept Vectorised = std::floating_point<T> && requires(hn::ScalableTag<T> d) {
  F::of_vectors(d, Input<hn::Vec<decltype(d)>, K>()...);
};

template <class F, class T, size_t... K>
constexpr MathLoop loop_of(std::index_sequence<K...> /*inputs*/) {
  if constexpr (Vectorised<F, T, K...>) {
    return vector_loop<F, T, K...>;
  } else if constexpr (!kIsNarrowFloat<T>) {
    if constexpr (requires { F::of(Input<T, K>{}...); }) return element_loop<F, T, K...>;
  }
  return nullptr;
}

template <class F>
MathLoop loop_for(ScalarType dtype) {
  return dispatch(dtype, []<class T>(std::type_identity<T>) {
    return loop_of<F, T>(std::make_index_sequence<F::kInputs>());
  });
}

}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
