#pragma once

#include <array>
#include <cstddef>

#include "strided/scalar_type.hpp"

namespace strided {

/// The element type as g++ spells it, which a few of PyTorch's messages use: "long int".
inline const char* cpp_name(ScalarType dtype) {
  static constexpr std::array kNames{
      "bool",  "unsigned char", "signed char",         "short int",
      "int",   "long int",      "c10::Half",           "c10::BFloat16",
      "float", "double",        "c10::complex<float>", "c10::complex<double>"};
  return kNames.at(static_cast<size_t>(dtype));
}

}  // namespace strided
