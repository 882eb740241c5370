#include "kernels/cast.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/convert.hpp"
#include "kernels/plan.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cast.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// Every cast does a multiple of this many elements in vectors alone.
constexpr int64_t kCastGrain = 64;

/// Each of these converts as many leading elements as it can do faster than `convert` can, and
/// returns their number.
template <class To, class From>
int64_t cast_leading(std::byte* /*target*/, const std::byte* /*source*/, int64_t /*count*/) {
  return 0;
}

template <std::same_as<float> To, std::same_as<Half> From>
  requires kHasHalfInstructions
int64_t cast_leading(std::byte* target, const std::byte* source, int64_t count) {
  const hn::ScalableTag<To> d;
  const hn::Rebind<hwy::float16_t, decltype(d)> half;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i + lanes <= count; i += lanes) {
    store(hn::PromoteTo(d, load(half, source + i * 2)), d, target + i * 4);
  }
  return i;
}

template <std::same_as<Half> To, std::same_as<float> From>
  requires kHasHalfInstructions
int64_t cast_leading(std::byte* target, const std::byte* source, int64_t count) {
  const hn::ScalableTag<From> d;
  const hn::Rebind<hwy::float16_t, decltype(d)> half;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i + lanes <= count; i += lanes) {
    auto v = load(d, source + i * 4);
    // Half drops a NaN's payload.
    v = hn::IfThenElse(hn::IsNaN(v),
                       hn::CopySign(hn::Set(d, std::numeric_limits<From>::quiet_NaN()), v), v);
    store(hn::DemoteTo(half, v), half, target + i * 2);
  }
  return i;
}

template <std::floating_point To, std::same_as<bool> From>
int64_t cast_leading(std::byte* target, const std::byte* source, int64_t count) {
  const hn::ScalableTag<To> d;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i + lanes <= count; i += lanes) {
    store(hn::IfThenZeroElse(false_lanes(d, source + i), hn::Set(d, 1)), d,
          target + i * sizeof(To));
  }
  return i;
}

template <std::floating_point To, std::same_as<std::complex<To>> From>
int64_t cast_leading(std::byte* target, const std::byte* source, int64_t count) {
  const hn::ScalableTag<To> d;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    hn::Vec<decltype(d)> real;
    hn::Vec<decltype(d)> imag;
    hn::LoadInterleaved2(d, reinterpret_cast<const To*>(source) + 2 * i, real, imag);
    store(real, d, target + i * sizeof(To));
  }
  return i;
}

/// Values that an int32 holds need no check of their own.
template <std::integral To, class From>
  requires(!std::is_same_v<To, bool> &&
           (std::floating_point<From> || (kIsNarrowFloat<From> && kHasHalfInstructions)))
int64_t cast_leading(std::byte* target, const std::byte* source, int64_t count) {
  using Lane = LaneFor<From>;
  const hn::Rebind<Lane, hn::ScalableTag<std::conditional_t<sizeof(To) == 8, To, Lane>>> d;
  const hn::Rebind<int32_t, decltype(d)> ints;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto values = load_elements<From>(d, source + i * sizeof(From));
    if (!hn::AllTrue(d, hn::Lt(hn::Abs(values), hn::Set(d, Lane{0x1p31})))) break;
    hn::Vec<decltype(ints)> wholes;
    if constexpr (sizeof(Lane) == 4) {
      wholes = hn::ConvertInRangeTo(ints, values);
    } else {
      wholes = hn::DemoteInRangeTo(ints, values);
    }
    std::byte* to = target + i * sizeof(To);
    if constexpr (sizeof(To) < 4) {
      const hn::Rebind<std::make_unsigned_t<To>, decltype(d)> bits;
      store(hn::TruncateTo(bits, hn::BitCast(hn::Rebind<uint32_t, decltype(d)>(), wholes)), bits,
            to);
    } else if constexpr (sizeof(To) == 4) {
      store(wholes, ints, to);
    } else {
      store(hn::PromoteTo(hn::Rebind<To, decltype(d)>(), wholes), hn::Rebind<To, decltype(d)>(),
            to);
    }
  }
  return i;
}

/// The type through which a cast goes in two steps, if there is one.
template <class To, class From>
auto middle_of() {
  constexpr bool kHasFloat = std::is_same_v<To, float> || std::is_same_v<From, float>;
  if constexpr ((kIsNarrowFloat<To> || kIsNarrowFloat<From>) && !kHasFloat) {
    return float{};
  } else if constexpr (kIsComplex<From> && std::is_arithmetic_v<To> && !std::is_same_v<To, bool>) {
    using Part = typename From::value_type;
    if constexpr (!std::is_same_v<To, Part>) return Part{};
  }
}

template <class To, class From>
HWY_NOINLINE void cast_loop(std::byte* target, const std::byte* source, int64_t count) {
  const int64_t done = cast_leading<To, From>(target, source, count);
  target += done * sizeof(To);
  source += done * sizeof(From);
  count -= done;
  using Middle = decltype(middle_of<To, From>());
  if constexpr (!std::is_void_v<Middle>) {
    constexpr int64_t kStretch = 256;
    HWY_ALIGN std::array<std::byte, kStretch * sizeof(Middle)> middle;
    for (int64_t start = 0; start < count; start += kStretch) {
      const int64_t length = std::min(kStretch, count - start);
      cast_loop<Middle, From>(middle.data(), source + start * sizeof(From), length);
      cast_loop<To, Middle>(target + start * sizeof(To), middle.data(), length);
    }
  } else {
    each_index<To, From>(count, [=](int64_t i) HWY_ATTR {
      store_element(convert<To>(element_at<From>(source, i)), target + i * sizeof(To));
    });
  }
}

void cast_kernel(const Block& block, ScalarType to, ScalarType from) {
  using Cast = void (*)(std::byte*, const std::byte*, int64_t);
  const Cast cast = dispatch(to, [&]<class To>(std::type_identity<To>) {
    return dispatch(from, []<class From>(std::type_identity<From>) -> Cast {
      if constexpr (!std::is_same_v<To, From>) return cast_loop<To, From>;
      return nullptr;
    });
  });
  const int64_t count = block.inner.size;
  const int64_t rest = count < kCastGrain ? 0 : count % kCastGrain;
  const int64_t last = count - kCastGrain;
  for (int64_t row = 0; row < block.outer.size; ++row) {
    cast(block.at(0, row), block.at(1, row), count - rest);
    // Converting some elements twice is faster than converting the last ones singly.
    if (rest != 0) cast(block.at(0, row, last), block.at(1, row, last), kCastGrain);
  }
}

/// A float is negated by its sign bit, which `signs` holds for even and for odd parts.
template <class Bits>
void flip_signs(std::byte* target, const std::byte* source, int64_t count, bool even, bool odd) {
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  const std::array<Bits, 2> signs{even ? kSign : Bits{}, odd ? kSign : Bits{}};
  const hn::ScalableTag<Bits> d;
  const int64_t lanes = hn::Lanes(d);
  const auto mask = hn::OddEven(hn::Set(d, signs[1]), hn::Set(d, signs[0]));
  int64_t i = 0;
  for (; lanes > 1 && i + lanes <= count; i += lanes) {
    store(hn::Xor(load(d, source + i * sizeof(Bits)), mask), d, target + i * sizeof(Bits));
  }
  for (; i < count; ++i) {
    store_element<Bits>(element_at<Bits>(source, i) ^ signs[i % 2], target + i * sizeof(Bits));
  }
}

void flip_kernel(std::byte* target, const std::byte* source, ScalarType dtype, Flips flips,
                 int64_t count) {
  dispatch(dtype, [&]<class T>(std::type_identity<T>) {
    if constexpr (kIsComplex<T>) {
      flip_signs<hwy::UnsignedFromSize<sizeof(T) / 2>>(target, source, 2 * count, flips.neg,
                                                       flips.neg != flips.conj);
    } else if constexpr (std::is_integral_v<T>) {
      using Bits = hwy::UnsignedFromSize<sizeof(T)>;
      const bool negates = flips.neg && dtype != kBool;
      for (int64_t i = 0; i < count; ++i) {
        const Bits bits = element_at<Bits>(source, i);
        store_element<Bits>(negates ? -bits : bits, target + i * sizeof(T));
      }
    } else {
      flip_signs<hwy::UnsignedFromSize<sizeof(T)>>(target, source, count, flips.neg, flips.neg);
    }
  });
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(cast_kernel);
HWY_EXPORT(flip_kernel);

}  // namespace

void cast_rows(const Block& block, ScalarType to, ScalarType from) {
  HWY_DYNAMIC_DISPATCH(cast_kernel)(block, to, from);
}

void cast_run(std::byte* target, ScalarType to, const std::byte* source, ScalarType from,
              int64_t count) {
  const Axis run{count,
                 {static_cast<int64_t>(elementSize(to)), static_cast<int64_t>(elementSize(from))}};
  // A block has no read-only operands, but this one is only read.
  cast_rows({{target, const_cast<std::byte*>(source)}, run, {1, {}}}, to, from);
}

void flip_run(std::byte* target, const std::byte* source, ScalarType dtype, Flips flips,
              int64_t count) {
  HWY_DYNAMIC_DISPATCH(flip_kernel)(target, source, dtype, flips, count);
}

}  // namespace strided::kernels
#endif
