#pragma once

#include <complex>
#include <concepts>
#include <cstdint>

#include "strided/scalar_type.hpp"

namespace strided {

/// A Python number: a bool, an int64, a double or a complex double.
class Scalar {
 public:
  Scalar() : Scalar(0) {}
  template <std::integral T>
  Scalar(T value) : integer_(static_cast<int64_t>(value)), type_(kLong) {
    if constexpr (std::same_as<T, bool>) type_ = kBool;
  }
  Scalar(double value) : complex_(value), type_(kDouble) {}
  Scalar(Half value) : Scalar(double{value}) {}
  Scalar(BFloat16 value) : Scalar(double{value}) {}
  template <class Part>
  Scalar(std::complex<Part> value) : complex_(value), type_(kComplexDouble) {}

  /// kBool, kLong, kDouble or kComplexDouble.
  ScalarType type() const { return type_; }
  bool isBoolean() const { return type_ == kBool; }
  bool isIntegral(bool include_bool) const { return isIntegralType(type_, include_bool); }
  bool isFloatingPoint() const { return type_ == kDouble; }
  bool isComplex() const { return type_ == kComplexDouble; }

  /// Calls `visitor` with the value, as a bool, int64_t, double or std::complex<double>.
  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    if (type_ == kBool) return visitor(integer_ != 0);
    if (type_ == kLong) return visitor(integer_);
    if (type_ == kDouble) return visitor(complex_.real());
    return visitor(complex_);
  }

  /// The value as an element type. Throws RuntimeError if it does not fit; a fraction is dropped.
  template <class T>
  T to() const {
    T element;
    store(kScalarTypeOf<T>, &element);
    return element;
  }
  bool toBool() const { return to<bool>(); }
  int toInt() const { return to<int>(); }
  int64_t toLong() const { return to<int64_t>(); }
  float toFloat() const { return to<float>(); }
  double toDouble() const { return to<double>(); }
  std::complex<double> toComplexDouble() const { return to<std::complex<double>>(); }

  /// Whether `to` would succeed for elements of `dtype`.
  bool fits(ScalarType dtype) const;
  /// As `to`, for a dtype known at run time. `element` has room for one.
  void store(ScalarType dtype, void* element) const;
  static Scalar load(ScalarType dtype, const void* element);

 private:
  int64_t integer_ = 0;
  std::complex<double> complex_;
  ScalarType type_;
};

}  // namespace strided
