#include "strided/scalar_type.hpp"

#include <array>

namespace strided {

const char* toString(ScalarType dtype) {
  static constexpr std::array kNames{"Bool",  "Byte",   "Char",         "Short",
                                     "Int",   "Long",   "Half",         "BFloat16",
                                     "Float", "Double", "ComplexFloat", "ComplexDouble"};
  return kNames.at(static_cast<size_t>(dtype));
}

const char* python_name(ScalarType dtype) {
  static constexpr std::array kNames{"bool",    "uint8",   "int8",      "int16",
                                     "int32",   "int64",   "float16",   "bfloat16",
                                     "float32", "float64", "complex64", "complex128"};
  return kNames.at(static_cast<size_t>(dtype));
}

}  // namespace strided
