#pragma once

#include <concepts>
#include <initializer_list>
#include <vector>

#include "strided/dim_vector.hpp"
#include "strided/scalar.hpp"

namespace strided {

/// The argument of `tensor`: a number, nested braces such as `{{1, 2}, {3, 4}}`, or a flat array.
class Literal {
 public:
  template <std::convertible_to<Scalar> T>
  Literal(const T& number) : items_{Scalar(number)} {}
  /// Throws ValueError if the rows differ in shape.
  Literal(std::initializer_list<Literal> rows);
  template <std::convertible_to<Scalar> T>
  Literal(ArrayRef<T> items)
      : sizes_{static_cast<int64_t>(items.size())}, items_(items.begin(), items.end()) {}
  template <std::convertible_to<Scalar> T>
  Literal(const std::vector<T>& items)
      : sizes_{static_cast<int64_t>(items.size())}, items_(items.begin(), items.end()) {}
  Literal() : sizes_{0} {}

  /// `items` in row-major order. Throws ValueError unless they fill `sizes`.
  static Literal shaped(IntArrayRef sizes, std::vector<Scalar> items);

  IntArrayRef sizes() const { return sizes_; }
  const std::vector<Scalar>& items() const { return items_; }

 private:
  DimVector sizes_;
  std::vector<Scalar> items_;
};

}  // namespace strided
