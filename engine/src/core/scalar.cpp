#include "strided/scalar.hpp"

#include <array>
#include <cstring>

#include "core/convert.hpp"
#include "core/fits.hpp"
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
