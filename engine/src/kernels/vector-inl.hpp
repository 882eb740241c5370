// What the kernels share within one vector target. Highway includes it once for each.
#if defined(STRIDED_KERNELS_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDED_KERNELS_VECTOR_INL
#undef STRIDED_KERNELS_VECTOR_INL
#else
#define STRIDED_KERNELS_VECTOR_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/convert.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr bool kHasHalfInstructions =
    (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) || HWY_TARGET == HWY_NEON_WITHOUT_AES;

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const std::byte* from) {
  return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(from));
}

template <class D>
HWY_INLINE void store(hn::Vec<D> vector, D d, std::byte* to) {
  hn::StoreU(vector, d, reinterpret_cast<hn::TFromD<D>*>(to));
}

/// The lanes for which a run of bools, one for each lane, holds false.
template <class D>
HWY_INLINE hn::Mask<D> false_lanes(D d, const std::byte* bools) {
  const hn::RebindToUnsigned<D> wide;
  const auto bytes = load(hn::Rebind<uint8_t, D>(), bools);
  if constexpr (sizeof(hn::TFromD<D>) == 1) {
    return hn::RebindMask(d, hn::Eq(bytes, hn::Zero(wide)));
  } else {
    return hn::RebindMask(d, hn::Eq(hn::PromoteTo(wide, bytes), hn::Zero(wide)));
  }
}

/// Compilers vectorise loops over plain numbers only, so a bool comes as the byte 0 or 1, and a
/// complex number is read and written in parts.
template <class T>
HWY_INLINE auto element_at(const std::byte* run, int64_t index) {
  if constexpr (std::is_same_v<T, bool>) {
    return std::min(static_cast<uint8_t>(run[index]), uint8_t{1});
  } else if constexpr (kIsComplex<T>) {
    using Part = typename T::value_type;
    return T(element_at<Part>(run, 2 * index), element_at<Part>(run, 2 * index + 1));
  } else {
    return load_element<T>(run + index * sizeof(T));
  }
}

template <class T>
HWY_INLINE void store_element(T element, std::byte* to) {
  if constexpr (std::is_same_v<T, bool>) {
    *to = static_cast<std::byte>(element ? 1 : 0);
  } else if constexpr (kIsNarrowFloat<T>) {
    store_element(element.x, to);
  } else if constexpr (kIsComplex<T>) {
    store_element(element.real(), to);
    store_element(element.imag(), to + sizeof element / 2);
  } else {
    std::memcpy(to, &element, sizeof element);
  }
}

/// Calls `body(0)` to `body(count - 1)` in a form that compilers vectorise even at -O2.
/// No call may read what another writes. `Types` are those of the elements that it touches.
template <class... Types, class Body>
HWY_INLINE void each_index(int64_t count, Body body) {
  constexpr int64_t kChunk = std::max<size_t>(HWY_MAX_BYTES / std::min({sizeof(Types)...}), 2);
  int64_t start = 0;
  for (; start + kChunk <= count; start += kChunk) {
#if HWY_COMPILER_GCC_ACTUAL
#pragma GCC ivdep
#endif
    for (int64_t i = 0; i < kChunk; ++i) body(start + i);
  }
  for (; start < count; ++start) body(start);
}

}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
