#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "strided/half.hpp"

namespace strided {

/// A tensor's element type, under ATen's names.
enum class ScalarType : uint8_t {
  Bool,
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  BFloat16,
  Float,
  Double,
  ComplexFloat,
  ComplexDouble,
};

inline constexpr auto kBool = ScalarType::Bool;
inline constexpr auto kByte = ScalarType::Byte, kUInt8 = kByte;
inline constexpr auto kChar = ScalarType::Char, kInt8 = kChar;
inline constexpr auto kShort = ScalarType::Short, kInt16 = kShort;
inline constexpr auto kInt = ScalarType::Int, kInt32 = kInt;
inline constexpr auto kLong = ScalarType::Long, kInt64 = kLong;
inline constexpr auto kHalf = ScalarType::Half, kFloat16 = kHalf;
inline constexpr auto kBFloat16 = ScalarType::BFloat16;
inline constexpr auto kFloat = ScalarType::Float, kFloat32 = kFloat;
inline constexpr auto kDouble = ScalarType::Double, kFloat64 = kDouble;
inline constexpr auto kComplexFloat = ScalarType::ComplexFloat;
inline constexpr auto kComplexDouble = ScalarType::ComplexDouble;

/// Calls `visit(std::type_identity<T>{})`, where T is the C++ type of `dtype`'s elements.
template <class Visitor>
constexpr decltype(auto) dispatch(ScalarType dtype, Visitor&& visit) {
  // clang-format off
  switch (dtype) {
    case kBool: return visit(std::type_identity<bool>{});
    case kByte: return visit(std::type_identity<uint8_t>{});
    case kChar: return visit(std::type_identity<int8_t>{});
    case kShort: return visit(std::type_identity<int16_t>{});
    case kInt: return visit(std::type_identity<int32_t>{});
    case kLong: return visit(std::type_identity<int64_t>{});
    case kHalf: return visit(std::type_identity<Half>{});
    case kBFloat16: return visit(std::type_identity<BFloat16>{});
    case kFloat: return visit(std::type_identity<float>{});
    case kDouble: return visit(std::type_identity<double>{});
    case kComplexFloat: return visit(std::type_identity<std::complex<float>>{});
    case kComplexDouble: break;
  }
  // clang-format on
  return visit(std::type_identity<std::complex<double>>{});
}

namespace detail {
template <class T>
constexpr std::optional<ScalarType> find_dtype() {
  for (int code = 0; code <= static_cast<int>(kComplexDouble); ++code) {
    const auto dtype = static_cast<ScalarType>(code);
    if (dispatch(dtype, []<class U>(std::type_identity<U>) { return std::is_same_v<T, U>; })) {
      return dtype;
    }
  }
  return std::nullopt;
}
}  // namespace detail

/// The C++ type of some dtype's elements.
template <class T>
concept ElementType = detail::find_dtype<T>().has_value();

/// The dtype whose elements are T.
template <ElementType T>
inline constexpr ScalarType kScalarTypeOf = detail::find_dtype<T>().value();

/// The bytes of one element.
constexpr size_t elementSize(ScalarType dtype) {
  return dispatch(dtype, []<class T>(std::type_identity<T>) { return sizeof(T); });
}
/// The kinds of dtype. A complex one is not floating.
constexpr bool isIntegralType(ScalarType dtype, bool include_bool) {
  return dtype <= kLong && (include_bool || dtype != kBool);
}
constexpr bool isFloatingType(ScalarType dtype) { return dtype >= kHalf && dtype <= kDouble; }
constexpr bool isComplexType(ScalarType dtype) { return dtype >= kComplexFloat; }

/// The dtype of one part of a complex element; any other dtype is its own.
constexpr ScalarType toRealValueType(ScalarType dtype) {
  if (!isComplexType(dtype)) return dtype;
  return dtype == kComplexFloat ? kFloat : kDouble;
}

/// ATen's name, as error messages have it: "Float".
const char* toString(ScalarType dtype);
/// Python's name, without `torch.`: "float32".
const char* python_name(ScalarType dtype);

}  // namespace strided
