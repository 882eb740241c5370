#include "strided/scalar.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/convert.hpp"
#include "core/require.hpp"

namespace strided {
namespace {

const char* cpp_name(ScalarType dtype) {
  static constexpr std::array kNames{"bool",
                                     "uint8_t",
                                     "int8_t",
                                     "int16_t",
                                     "int",
                                     "int64_t",
                                     "c10::Half",
                                     "c10::BFloat16",
                                     "float",
                                     "double",
                                     "c10::complex<float>",
                                     "c10::complex<double>"};
  return kNames.at(static_cast<size_t>(dtype));
}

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
    return value >= static_cast<double>(std::numeric_limits<To>::min()) &&
           value < largest<To>() + 1;
  }
}

}  // namespace

bool Scalar::fits(ScalarType dtype) const {
  return dispatch(dtype, [&]<class T>(std::type_identity<T>) {
    return visit([](auto value) { return fits_in<T>(value); });
  });
}

void Scalar::store(ScalarType dtype, void* element) const {
  if (!fits(dtype)) fail("value cannot be converted to type {} without overflow", cpp_name(dtype));
  dispatch(dtype, [&]<class T>(std::type_identity<T>) {
    const T converted = visit([](auto value) { return convert<T>(value); });
    std::memcpy(element, &converted, sizeof converted);
  });
}

Scalar Scalar::load(ScalarType dtype, const void* element) {
  return dispatch(dtype,
                  [&]<class T>(std::type_identity<T>) { return Scalar(load_element<T>(element)); });
}

}  // namespace strided
