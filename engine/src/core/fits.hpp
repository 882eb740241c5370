#pragma once

#include <cmath>
#include <limits>

#include "core/convert.hpp"

// Whether PyTorch lets a Python number become an element of some type.
namespace strided {

template <class T>
constexpr double largest() {
  if constexpr (std::is_same_v<T, Half>) {
    return 65504.0;
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return 0x1.fep127;
  } else {
    return static_cast<double>(std::numeric_limits<T>::max());
  }
}

template <class To, class From>
bool fits_in(From value) {
  if constexpr (std::is_same_v<To, bool> || std::is_same_v<From, bool>) {
    return true;
  } else if constexpr (kIsComplex<To>) {
    using Part = typename To::value_type;
    return fits_in<Part>(std::real(value)) && fits_in<Part>(std::imag(value));
  } else if constexpr (kIsComplex<From>) {
    return value.imag() == 0 && fits_in<To>(value.real());
  } else if constexpr (!std::is_integral_v<To>) {
    const auto real = static_cast<double>(value);
    return !std::isfinite(real) || std::abs(real) <= largest<To>();
  } else if constexpr (std::is_integral_v<From>) {
    // PyTorch lets a negative int wrap into uint8, so that `x + -1` subtracts.
    constexpr int64_t kHighest = std::numeric_limits<To>::max();
    return value <= kHighest && value >= (std::is_signed_v<To> ? -kHighest - 1 : -kHighest);
  } else {
    // Both are worked out first, so that a loop of these has no branch and vectorises.
    const bool is_high_enough = value >= static_cast<double>(std::numeric_limits<To>::min());
    const bool is_low_enough = value < largest<To>() + 1;
    return is_high_enough && is_low_enough;
  }
}

}  // namespace strided
