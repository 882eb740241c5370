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
#include <tuple>
#include <utility>

#include "kernels/lanes-inl.hpp"
#include "kernels/math.hpp"

// A function is a struct derived from Cheap or Costly, with some of these:
//   of_vectors(d, V...)    for the kinds of dtype that its base names. It may return a mask.
//   of(T...)               for one element, of any other dtype that it accepts.
//   vectors_hold(d, V...)  the lanes in which `of_vectors` is right, if `of` must do the rest.
HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;
template <class T>
concept Complex = kIsComplex<T>;
template <class T>
concept Fractional = std::floating_point<T> || Complex<T>;

// Kinds of dtype, as bits.
inline constexpr unsigned kBools = 1;
inline constexpr unsigned kIntegers = 2;
inline constexpr unsigned kWideFloats = 4;
inline constexpr unsigned kNarrowFloats = kHasHalfInstructions ? 8 : 0;
inline constexpr unsigned kComplexes = 16;
inline constexpr unsigned kFloats = kWideFloats | kNarrowFloats;
inline constexpr unsigned kReals = kIntegers | kFloats;
inline constexpr unsigned kNumbers = kReals | kComplexes;

template <class T>
constexpr unsigned kind_of() {
  if (std::integral<T>) return Integer<T> ? kIntegers : kBools;
  if (Fractional<T>) return Complex<T> ? kComplexes : kWideFloats;
  return kNarrowFloats;
}

template <size_t Inputs, unsigned Kinds, bool IsCheap>
struct Function {
  static constexpr size_t kInputs = Inputs;
  static constexpr unsigned kVectorKinds = Kinds;
  static constexpr bool kIsCheap = IsCheap;
};

/// It takes less time than a pass through a buffer, so its loop takes repeated inputs as they lie.
template <size_t Inputs, unsigned Kinds>
using Cheap = Function<Inputs, Kinds, true>;
template <size_t Inputs, unsigned Kinds = kWideFloats>
using Costly = Function<Inputs, Kinds, false>;

template <class T, size_t>
using Input = T;

template <auto kDenseLoop>
void by_rows(const Block& block) {
  each_row(block, kDenseLoop);
}

template <class F, class T, size_t... K>
void element_loop(const Pointers& given, int64_t count) {
  using Result = decltype(F::of(Input<T, K>{}...));
  const Pointers runs = given;
  each_index<Result, T>(count, [&](int64_t i) HWY_ATTR {
    store_element(F::of(element_at<T>(runs[K + 1], i)...), runs[0] + i * sizeof(Result));
  });
}

/// `result`, but with `F::of` in the lanes that `lanes` has bits for.
template <class F, class T, class D, class V, class... Inputs>
HWY_NOINLINE V mend_lanes(D d, V result, uint64_t lanes, Inputs... inputs) {
  using Elements = std::array<T, hn::MaxLanes(D())>;
  const auto elements_of = [d](V vector) HWY_ATTR {
    Elements elements;
    store_elements<T>(vector, d, reinterpret_cast<std::byte*>(elements.data()));
    return elements;
  };
  Elements mended = elements_of(result);
  [&](const auto&... arguments) HWY_ATTR {
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      mended[lane] = F::of(arguments[lane]...);
    }
  }(elements_of(inputs)...);
  return load_elements<T>(d, reinterpret_cast<const std::byte*>(mended.data()));
}

template <class F, class D, class... V>
STRIDED_INLINE auto apply_to_vectors(D d, V... inputs) {
  const auto result = F::of_vectors(d, inputs...);
  if constexpr (requires { F::vectors_hold(d, inputs...); }) {
    const auto holds = F::vectors_hold(d, inputs...);
    if (!hn::AllTrue(d, holds)) [[unlikely]] {
      return mend_lanes<F, hn::TFromD<D>>(d, result, hn::BitsFromMask(d, hn::Not(holds)),
                                          inputs...);
    }
  }
  return result;
}

/// Fills a vector's worth of elements at `to` with the one at `from`.
template <class T, class D>
STRIDED_INLINE void repeat_element(D d, const std::byte* from, std::byte* to) {
  if constexpr (Complex<T>) {
    const T value = load_element<T>(from);
    store_elements<T>(Parts<hn::Vec<D>>{hn::Set(d, value.real()), hn::Set(d, value.imag())}, d, to);
  } else {
    using Bits = hwy::UnsignedFromSize<sizeof(T)>;
    const hn::Rebind<Bits, D> bits;
    store(hn::Set(bits, load_element<Bits>(from)), bits, to);
  }
}

/// Lanes from elements `step` bytes apart. Gather instructions are slower than this.
template <class D>
STRIDED_INLINE hn::Vec<D> load_spaced(D d, const std::byte* from, int64_t step) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return load(d, from);
  } else {
    const hn::Half<D> half;
    // Unqualified, as the scalar target lacks it.
    return Combine(d, load_spaced(half, from + hn::MaxLanes(half) * step, step),
                   load_spaced(half, from, step));
  }
}

/// The way back, as elements of type T.
template <class T, class D, class V>
STRIDED_INLINE void store_spaced(V values, D d, std::byte* to, int64_t step) {
  if (step == sizeof(T)) return store_elements<T>(values, d, to);
  constexpr int64_t kLanes = hn::MaxLanes(D());
  HWY_ALIGN std::byte dense[kLanes][sizeof(T)];
  store_elements<T>(values, d, dense[0]);
#pragma GCC unroll 4
  for (int64_t i = 0; i < kLanes; ++i) std::memcpy(to + i * step, dense[i], sizeof(T));
}

/// Every element goes through `of_vectors`, so a result does not depend on where its inputs lie.
/// The last input's type decides the lanes.
template <class F, class Out, class... In>
class VectorLoop {
  using Last = decltype((In{}, ...));
  static constexpr size_t kOperands = 1 + sizeof...(In);

  /// The vector that starts `skipped` elements on.
  template <class D>
  static STRIDED_INLINE auto compute(D d, const Pointers& at, const Axis& row, int64_t skipped,
                                     auto... count) {
    return [&]<size_t... K>(std::index_sequence<K...>) HWY_ATTR {
      return apply_to_vectors<F>(
          d, load_elements<In>(d, at[K + 1] + skipped * row.steps[K + 1], count...)...);
    }(std::index_sequence_for<In...>());
  }

  /// Does as many whole vectors as `left` elements make, and moves past them. The inputs that
  /// `kHeld` has bits for are repeated ones, which stay in registers.
  template <unsigned kHeld = 0, class D>
  static STRIDED_INLINE void advance(D d, Pointers& at, const Axis& row, int64_t& left) {
    constexpr int64_t kLanes = hn::MaxLanes(D());
    if (left < kLanes) return;
    [&]<size_t... K>(std::index_sequence<K...>) HWY_ATTR {
      const std::tuple first{load_elements<In>(d, at[K + 1])...};
      for (; left >= kLanes; left -= kLanes) {
        const auto result = apply_to_vectors<F>(
            d, (kHeld >> K & 1) != 0 ? std::get<K>(first) : load_elements<In>(d, at[K + 1])...);
        store_elements<Out>(result, d, at[0]);
        at[0] += kLanes * sizeof(Out);
        ((at[K + 1] += (kHeld >> K & 1) != 0 ? 0 : kLanes * row.steps[K + 1]), ...);
      }
    }(std::index_sequence_for<In...>());
  }

  /// A load from one place in every step would keep meeting stores a multiple of 4 KiB away.
  template <class D>
  static STRIDED_INLINE void advance_holding(D d, Pointers& at, const Axis& row, int64_t& left) {
    if constexpr (F::kIsCheap && sizeof...(In) > 1) {
      if (row.steps[2] == 0 && row.steps[3] == 0) return advance<0b110>(d, at, row, left);
    }
    advance(d, at, row, left);
  }

  /// Does a row whose last vector has `count` elements, or is whole. That one steps back, as one
  /// that reached into the next row would stall its loads.
  template <class D>
  static STRIDED_INLINE void step_back(D d, Pointers& at, const Axis& row, auto... count) {
    constexpr int64_t kLanes = hn::MaxLanes(D());
    const int64_t skipped = row.size - std::min(row.size, kLanes);
    // It is computed first, since the others may write over its inputs.
    const auto last = compute(d, at, row, skipped, count...);
    std::byte* const last_place = at[0] + skipped * sizeof(Out);
    int64_t left = row.size - 1;
    advance_holding(d, at, row, left);
    ((count == kLanes) && ...) ? store_elements<Out>(last, d, last_place)
                               : store_elements<Out>(last, d, last_place, count...);
  }

  static STRIDED_FLATTEN void rows(const Block& block) {
    const hn::ScalableTag<LaneFor<Last>> d;
    constexpr int64_t kLanes = hn::MaxLanes(d);
    // Wide loads of what the caller has only just stored would stall.
    Axis row{block.inner.size, {}};
#pragma GCC unroll 4
    for (size_t k = 1; k < kOperands; ++k) row.steps[k] = block.inner.steps[k];
    HWY_ALIGN std::byte repeated[kOperands][kLanes * sizeof(std::complex<LaneFor<Last>>)];
    Pointers next{};
#pragma GCC unroll 4
    for (size_t k = 0; k < kOperands; ++k) next[k] = block.data[k];
    for (int64_t r = 0; r < block.outer.size; ++r) {
      Pointers at{};
#pragma GCC unroll 4
      for (size_t k = 0; k < kOperands; ++k) {
        at[k] = std::exchange(next[k], next[k] + block.outer.steps[k]);
      }
      if constexpr (F::kIsCheap) {
        const auto repeat = [&]<class T>(size_t k) HWY_ATTR {
          if (row.steps[k] != 0) return;
          if (r == 0 || next[k] != at[k]) repeat_element<T>(d, at[k], repeated[k]);
          at[k] = repeated[k];
        };
        size_t k = 0;
        (repeat.template operator()<In>(++k), ...);
      }
      if constexpr (!Complex<Last> && (kHasMaskedMoves || !F::kIsCheap)) {
        step_back(d, at, row, std::min(row.size, kLanes));
      } else {
        int64_t left = row.size;
        if constexpr (Complex<Last>) {
          if (left >= kLanes) {
            step_back(d, at, row);
            continue;
          }
        } else {
          advance_holding(d, at, row, left);
        }
        advance(hn::CappedTag<LaneFor<Last>, 1>(), at, row, left);
      }
    }
  }

  /// In one pass, for operands with any steps.
  static STRIDED_FLATTEN void stepped_rows(const Block& block) {
    const hn::CappedTag<Last, kSteppedLanes> d;
    constexpr int64_t kLanes = hn::MaxLanes(d);
    const int64_t skipped = block.inner.size - kLanes;
    [&]<size_t... K>(std::index_sequence<K...>) HWY_ATTR {
      const std::array steps{block.inner.steps[0], block.inner.steps[K + 1]...};
      for (int64_t r = 0; r < block.outer.size; ++r) {
        std::array at{block.at(0, r), block.at(K + 1, r)...};
        // As in `step_back`.
        const auto last = apply_to_vectors<F>(
            d, load_spaced(d, at[K + 1] + skipped * steps[K + 1], steps[K + 1])...);
        std::byte* const last_place = at[0] + skipped * steps[0];
        for (int64_t i = 0; i < skipped; i += kLanes) {
          store_spaced<Out>(apply_to_vectors<F>(d, load_spaced(d, at[K + 1], steps[K + 1])...), d,
                            at[0], steps[0]);
          at[0] += kLanes * steps[0];
          ((at[K + 1] += kLanes * steps[K + 1]), ...);
        }
        store_spaced<Out>(last, d, last_place, steps[0]);
      }
    }(std::index_sequence_for<In...>());
  }

 public:
  static constexpr MathLoop loop() {
    constexpr bool kIsWide = sizeof(Last) == 8 && (std::same_as<In, LaneFor<Last>> && ...);
    if constexpr (F::kIsCheap && kIsWide) return {rows, true, stepped_rows};
    return {rows, F::kIsCheap};
  }
};

/// With kInKind, a function that returns a mask gives 0 or 1 of the inputs' dtype, not a bool.
template <class F, class T, bool kInKind, size_t... K>
constexpr MathLoop loop_of(std::index_sequence<K...> /*inputs*/) {
  if constexpr ((F::kVectorKinds & kind_of<T>()) != 0) {
    using D = hn::ScalableTag<LaneFor<T>>;
    using V = decltype(load_elements<T>(D(), nullptr));
    using Result = decltype(F::of_vectors(D(), std::declval<Input<V, K>>()...));
    using Out = std::conditional_t<std::is_same_v<Result, hn::Mask<D>> && !kInKind, bool, T>;
    return VectorLoop<F, Out, Input<T, K>...>::loop();
  } else if constexpr (!kIsNarrowFloat<T>) {
    if constexpr (requires { F::of(Input<T, K>{}...); }) return {by_rows<element_loop<F, T, K...>>};
  }
  return {};
}

template <class F, bool kInKind = false>
MathLoop loop_for(ScalarType dtype) {
  return dispatch(dtype, []<class T>(std::type_identity<T>) {
    return loop_of<F, T, kInKind>(std::make_index_sequence<F::kInputs>());
  });
}

}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
