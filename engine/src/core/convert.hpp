#pragma once

#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "strided/half.hpp"

// One element from one type to another, as a PyTorch cast does it.
namespace strided {

template <class T>
inline constexpr bool kIsComplex =
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

template <class T>
inline constexpr bool kIsNarrowFloat = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

/// Reads an element at any alignment. A bool's byte may hold any value after `view(dtype)`.
template <class T>
T load_element(const void* address) {
  std::conditional_t<std::is_same_v<T, bool>, uint8_t, T> element;
  std::memcpy(&element, address, sizeof element);
  return static_cast<T>(element);
}

template <class To, class From>
To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (kIsNarrowFloat<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != From{};
  } else if constexpr (kIsComplex<From> && !kIsComplex<To>) {
    return convert<To>(value.real());
  } else if constexpr (kIsComplex<To> && !kIsComplex<From>) {
    return To(static_cast<typename To::value_type>(value));
  } else if constexpr (kIsNarrowFloat<To>) {
    // PyTorch rounds twice, through float.
    return To(static_cast<float>(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    // Out of range the cast is undefined in C++. This is what x86 gives, and so PyTorch there.
    using Wide = std::conditional_t<sizeof(To) == 8 || std::is_unsigned_v<To>, int64_t, int32_t>;
    constexpr Wide kLowest = std::numeric_limits<Wide>::min();
    const bool in_range =
        value >= static_cast<From>(kLowest) && value < -static_cast<From>(kLowest);
    return static_cast<To>(in_range ? static_cast<Wide>(value) : kLowest);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace strided
