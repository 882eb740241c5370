#include "kernels/folds.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/folds.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// Combines the lanes by halves, until the first `kept` hold them all.
template <class Op, class D, class V>
HWY_INLINE V halved(D d, V vector, size_t kept) {
#pragma GCC unroll 4
  for (size_t half = hn::MaxLanes(d) / 2; half >= kept; half /= 2) {
    if constexpr (std::is_same_v<V, hn::Vec<D>>) {
      vector = Op::vectors(vector, hn::SlideDownLanes(d, vector, half));
    } else {
      vector = Op::vectors(vector, V{hn::SlideDownLanes(d, vector.real, half),
                                     hn::SlideDownLanes(d, vector.imag, half)});
    }
  }
  return vector;
}

// Each way of combining has its identity, and forms for two numbers, two vectors and one's lanes.

struct Sum {
  template <class T>
  static constexpr T kIdentity = T{0};

  template <class T>
  static HWY_INLINE T numbers(T a, T b) {
    return a + b;
  }
  template <class V>
  static HWY_INLINE V vectors(V a, V b) {
    return hn::Add(a, b);
  }
  template <class D>
  static HWY_INLINE hn::TFromD<D> lanes(D d, hn::Vec<D> v) {
    return hn::ReduceSum(d, v);
  }
};

struct Product {
  template <class T>
  static constexpr T kIdentity = T{1};

  template <class T>
  static HWY_INLINE T numbers(T a, T b) {
    return times(a, b);
  }
  template <class V>
  static HWY_INLINE V vectors(V a, V b) {
    return a * b;
  }
  template <class D, class V>
  static HWY_INLINE auto lanes(D d, V v) {
    const V product = halved<Product>(d, v, 1);
    if constexpr (std::is_same_v<V, hn::Vec<D>>) {
      return hn::GetLane(product);
    } else {
      return std::complex(hn::GetLane(product.real), hn::GetLane(product.imag));
    }
  }
};

/// A NaN beats every number.
template <bool kLargest>
struct Extreme {
  template <class T, class Limits = std::numeric_limits<T>>
  static constexpr T kIdentity =
      Limits::has_infinity ? (kLargest ? -Limits::infinity() : Limits::infinity())
                           : (kLargest ? Limits::lowest() : Limits::max());

  template <class T>
  static HWY_INLINE T numbers(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isnan(b)) return b;
    }
    return kLargest ? std::max(a, b) : std::min(a, b);
  }
  template <class V>
  static HWY_INLINE V vectors(V a, V b) {
    const V chosen = kLargest ? hn::Max(a, b) : hn::Min(a, b);
    if constexpr (std::is_floating_point_v<hn::TFromV<V>>) {
      // With every bit set, a float is a NaN.
      return hn::Or(chosen, hn::VecFromMask(hn::DFromV<V>(), hn::IsEitherNaN(a, b)));
    } else {
      return chosen;
    }
  }
  template <class D>
  static HWY_INLINE hn::TFromD<D> lanes(D d, hn::Vec<D> v) {
    if constexpr (std::is_floating_point_v<hn::TFromD<D>>) {
      if (!hn::AllFalse(d, hn::IsNaN(v))) return std::numeric_limits<hn::TFromD<D>>::quiet_NaN();
    }
    return kLargest ? hn::ReduceMax(d, v) : hn::ReduceMin(d, v);
  }
};

constexpr std::integral_constant<int64_t, 4> kFour;

template <class Op, class Element, class Total>
struct Loops {
  /// A sum of complex numbers is two sums of real ones.
  static constexpr bool kAddsParts = kIsComplex<Total> && std::is_same_v<Op, Sum>;

  static HWY_INLINE Total number_at(const std::byte* run, int64_t index) {
    return static_cast<Total>(element_at<Element>(run, index));
  }

  template <class D>
  static HWY_INLINE auto vector_at(D d, const std::byte* run, int64_t index, auto... count) {
    const std::byte* from = run + index * sizeof(Element);
    if constexpr (std::is_same_v<LaneFor<Element>, hn::TFromD<D>> ||
                  std::is_same_v<Element, bool>) {
      return load_elements<Element>(d, from, count...);
    } else if constexpr (kIsComplex<Element>) {
      const auto parts = load_elements<Element>(hn::Rebind<float, D>(), from);
      return Parts<hn::Vec<D>>{hn::PromoteTo(d, parts.real), hn::PromoteTo(d, parts.imag)};
    } else {
      const auto narrow = load_elements<Element>(hn::Rebind<Element, D>(), from, count...);
      if constexpr (std::is_same_v<Element, int32_t>) {
        return hn::BitCast(d, hn::PromoteTo(hn::RebindToSigned<D>(), narrow));
      } else {
        return hn::PromoteTo(d, narrow);
      }
    }
  }

  /// One to four of `at(0)`, `at(1)` and so on as one, which alone waits for the running total.
  static HWY_INLINE auto few(auto at, auto combine, auto count) {
    const auto first = count > 1 ? combine(at(0), at(1)) : at(0);
    if (count <= 2) return first;
    return combine(first, count > 3 ? combine(at(2), at(3)) : at(2));
  }

  /// The same for vectors that lie `step` bytes apart.
  template <class D>
  static HWY_INLINE auto few_at(D d, const std::byte* run, int64_t index, int64_t step, auto count,
                                auto... part) {
    const auto combine = [&](auto a, auto b) HWY_ATTR {
      if constexpr (HWY_NATIVE_FMA && std::is_same_v<Op, Sum> &&
                    std::is_floating_point_v<LaneFor<Total>> && sizeof(Element) < sizeof(Total)) {
        // The same sum, on the multipliers, as widening keeps the adders busy.
        return hn::MulAdd(a, hn::Set(d, 1), b);
      } else {
        return Op::vectors(a, b);
      }
    };
    return few([&](int64_t n) HWY_ATTR { return vector_at(d, run + n * step, index, part...); },
               combine, count);
  }

  static HWY_INLINE void add_to(std::byte* totals, int64_t index, Total value) {
    store_element(Op::numbers(element_at<Total>(totals, index), value),
                  totals + index * sizeof(Total));
  }

  static void start(std::byte* totals, int64_t count) {
    each_index<Total>(count, [=](int64_t i) HWY_ATTR {
      store_element(Op::template kIdentity<Total>, totals + i * sizeof(Total));
    });
  }

  static void merge(std::byte* totals, const std::byte* others, int64_t count) {
    each_index<Total>(count,
                      [=](int64_t i) HWY_ATTR { add_to(totals, i, element_at<Total>(others, i)); });
  }

  /// The fewest elements that are worth a vector.
  static constexpr int64_t kFewestLanes =
      std::min<int64_t>(hn::MaxLanes(hn::ScalableTag<LaneFor<Total>>()),
                        kHasMaskedMoves && !kIsComplex<Total> ? 8 : HWY_MAX_BYTES);

  /// Combines a run, of kFewestLanes or more, into `vector`.
  template <class D>
  static HWY_INLINE void add_run(D d, auto& vector, const std::byte* run, int64_t count) {
    const int64_t lanes = hn::Lanes(d);
    if constexpr (kFewestLanes < hn::MaxLanes(D())) {
      if (count < lanes) {
        vector =
            choose(hn::FirstN(d, count), Op::vectors(vector, vector_at(d, run, 0, count)), vector);
        return;
      }
    }
    int64_t i = 0;
    for (; i + 4 * lanes <= count; i += 4 * lanes) {
      vector = Op::vectors(vector, few_at(d, run, i, lanes * sizeof(Element), kFour));
    }
    for (; i + lanes <= count; i += lanes) vector = Op::vectors(vector, vector_at(d, run, i));
    if (i == count) return;
    // The last vector starts with elements that are in already.
    vector = choose(hn::FirstN(d, lanes - (count - i)), vector,
                    Op::vectors(vector, vector_at(d, run, count - lanes)));
  }

  template <class D>
  static HWY_INLINE auto vector_of(D d, const Runs& runs) {
    decltype(vector_at(d, runs.data, 0)) vector;
    if constexpr (kIsComplex<Total>) {
      constexpr Total kStart = Op::template kIdentity<Total>;
      vector = {hn::Set(d, kStart.real()), hn::Set(d, kStart.imag())};
    } else {
      vector = hn::Set(d, Op::template kIdentity<Total>);
    }
    for (int64_t row = 0; row < runs.rows; ++row) {
      add_run(d, vector, runs.data + row * runs.pitch, runs.columns);
    }
    return vector;
  }

  static HWY_INLINE Total of_runs(const Runs& runs) {
    const auto [data, pitch, rows, columns] = runs;
    const hn::ScalableTag<LaneFor<Total>> d;
    const int64_t width = kAddsParts ? 2 * columns : columns;
    if (width < kFewestLanes || hn::Lanes(d) == 1) {
      Total total = Op::template kIdentity<Total>;
      for (int64_t row = 0; row < rows; ++row) {
        for (int64_t i = 0; i < columns; ++i) {
          total = Op::numbers(total, number_at(data + row * pitch, i));
        }
      }
      return total;
    }
    if constexpr (kAddsParts) {
      const auto parts = halved<Op>(
          d, Loops<Op, LaneFor<Element>, double>::vector_of(d, {data, pitch, rows, width}), 2);
      return {hn::GetLane(parts), hn::ExtractLane(parts, 1)};
    } else {
      return Op::lanes(d, vector_of(d, runs));
    }
  }

  static STRIDED_FLATTEN void together(std::byte* total, const Runs& runs) {
    add_to(total, 0, of_runs(runs));
  }

  static STRIDED_FLATTEN void across(std::byte* totals, const Runs& runs) {
    const auto [data, pitch, rows, columns] = runs;
    for (int64_t row = 0; row < rows; ++row)
      add_to(totals, row, of_runs({data + row * pitch, 0, 1, columns}));
  }

  static HWY_INLINE void add_rows(std::byte* totals, const std::byte* run, int64_t pitch,
                                  auto height, int64_t count) {
    int64_t i = 0;
    const hn::ScalableTag<LaneFor<Total>> d;
    const auto add_vector = [&](auto... part) HWY_ATTR {
      std::byte* total = totals + i * sizeof(Total);
      const auto rows = few_at(d, run, i, pitch, height, part...);
      store_elements<Total>(Op::vectors(load_elements<Total>(d, total, part...), rows), d, total,
                            part...);
    };
    for (const int64_t lanes = hn::Lanes(d); i + lanes <= count; i += lanes) add_vector();
    if constexpr (kHasMaskedMoves && !kIsComplex<Total>) {
      if (count - i >= 8) return add_vector(count - i);
    }
    // The same order as in a vector, since threads may cut a row anywhere.
    for (; i < count; ++i) {
      add_to(totals, i,
             few([&](int64_t n) HWY_ATTR { return number_at(run + n * pitch, i); },
                 [](Total a, Total b) HWY_ATTR { return Op::numbers(a, b); }, height));
    }
  }

  static STRIDED_FLATTEN void down(std::byte* totals, const Runs& runs) {
    const auto [data, pitch, rows, columns] = runs;
    if constexpr (kAddsParts) {
      Loops<Op, typename Element::value_type, double>::down(totals,
                                                            {data, pitch, rows, 2 * columns});
    } else {
      int64_t row = 0;
      for (; row + 4 <= rows; row += 4) add_rows(totals, data + row * pitch, pitch, kFour, columns);
      if (row < rows) add_rows(totals, data + row * pitch, pitch, rows - row, columns);
    }
  }
};

template <class Op, class Element, class Total, ScalarType kElement = kScalarTypeOf<Element>,
          ScalarType kTotal = kScalarTypeOf<Total>, class Own = Loops<Op, Element, Total>>
constexpr Fold kFold{kElement,  kTotal,        Own::start, Own::across,
                     Own::down, Own::together, Own::merge};

template <class Op>
const Fold* arithmetic_fold(ScalarType dtype) {
  using Complex = std::complex<double>;
  // Unsigned, so that it wraps.
  if (isIntegralType(dtype, true)) return &kFold<Op, uint64_t, uint64_t, kLong, kLong>;
  if (dtype == kComplexDouble) return &kFold<Op, Complex, Complex>;
  if (dtype == kComplexFloat) return &kFold<Op, std::complex<float>, Complex>;
  return dtype == kDouble ? &kFold<Op, double, double> : &kFold<Op, float, double>;
}

template <class Op>
const Fold* narrow_float_fold(ScalarType dtype) {
  if (dtype == kBFloat16) return &kFold<Op, BFloat16, float>;
  return &kFold<Op, std::conditional_t<kHasHalfInstructions, Half, float>, float>;
}

const Fold* sum_fold(ScalarType dtype) {
  if (dtype == kBool) return &kFold<Sum, bool, uint64_t, kBool, kLong>;
  if (dtype == kByte) return &kFold<Sum, uint8_t, uint64_t, kByte, kLong>;
  if (dtype <= kInt) return &kFold<Sum, int32_t, uint64_t, kInt, kLong>;
  const bool is_narrow = dtype == kHalf || dtype == kBFloat16;
  return is_narrow ? narrow_float_fold<Sum>(dtype) : arithmetic_fold<Sum>(dtype);
}

template <class Op>
const Fold* extreme_fold(ScalarType dtype) {
  if (dtype == kBool) return &kFold<Op, uint8_t, uint8_t, kBool>;
  if (dtype == kByte) return &kFold<Op, uint8_t, uint8_t>;
  if (dtype <= kInt) return &kFold<Op, int32_t, int32_t>;
  if (dtype == kLong) return &kFold<Op, int64_t, int64_t>;
  if (dtype == kDouble) return &kFold<Op, double, double>;
  return dtype == kFloat ? &kFold<Op, float, float> : narrow_float_fold<Op>(dtype);
}

const Fold* choose_fold(Combine combine, ScalarType dtype) {
  if (combine == Combine::Sum) return sum_fold(dtype);
  if (combine == Combine::Product) return arithmetic_fold<Product>(dtype);
  if (combine == Combine::Largest) return extreme_fold<Extreme<true>>(dtype);
  return extreme_fold<Extreme<false>>(dtype);
}

template <class Part>
HWY_INLINE void divide_parts(std::byte* parts, int64_t count, double divisor) {
  each_index<Part>(count, [=](int64_t i) HWY_ATTR {
    store_element(static_cast<Part>(element_at<Part>(parts, i) / divisor),
                  parts + i * sizeof(Part));
  });
}

void divide_kernel(std::byte* totals, ScalarType dtype, int64_t count, double divisor) {
  if (dtype == kFloat) return divide_parts<float>(totals, count, divisor);
  divide_parts<double>(totals, isComplexType(dtype) ? 2 * count : count, divisor);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(choose_fold);
HWY_EXPORT(divide_kernel);

}  // namespace

const Fold& fold_for(Combine combine, ScalarType dtype) {
  return *HWY_DYNAMIC_DISPATCH(choose_fold)(combine, dtype);
}

void divide_totals(std::byte* totals, ScalarType dtype, int64_t count, double divisor) {
  HWY_DYNAMIC_DISPATCH(divide_kernel)(totals, dtype, count, divisor);
}

}  // namespace strided::kernels
#endif
