#pragma once

#include <optional>
#include <strided/strided.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "oracle/program/backend.hpp"

// A step's arguments as the engine's types, and the engine's results as an Outcome.
namespace stridecheck {

namespace table {
// Its only argument is an int, which does not lead a row's call to the engine's namespace.
using strided::manual_seed;
}  // namespace table

/// One call in progress on the engine.
class EngineCall {
 public:
  EngineCall(const Results<strided::Tensor>& tensors, std::vector<strided::Tensor>& results)
      : tensors_(tensors), results_(results) {}

  /// The argument for a parameter whose row gives it the type T.
  template <class T>
  decltype(auto) argument(const Value& value, std::type_identity<T> /*type*/) const {
    return convert(std::get<T>(value));
  }
  template <class T>
  auto argument(const Value& value, std::type_identity<std::optional<T>> /*type*/) const {
    const T* given = std::get_if<T>(&value);
    return given ? std::optional(convert(*given)) : std::nullopt;
  }

  void keep(const strided::Tensor& tensor);
  void keep(std::vector<strided::Tensor>&& tensors);
  void keep(const std::tuple<strided::Tensor, strided::Tensor>& pair);
  void keep(const strided::Scalar& scalar);
  const std::optional<Number>& number() const { return number_; }

 private:
  static bool convert(bool value) { return value; }
  static int64_t convert(int64_t value) { return value; }
  static double convert(double value) { return value; }
  static strided::IntArrayRef convert(const Ints& values) { return values; }
  static std::string_view convert(const std::string& text) { return text; }
  static strided::ScalarType convert(DType dtype);
  static strided::MemoryFormat convert(MemoryFormat format);
  static strided::Scalar convert(const Number& number);
  static strided::Literal convert(const Data& data);
  const strided::Tensor& convert(Ref ref) const;
  std::vector<strided::Tensor> convert(const Refs& refs) const;
  std::vector<strided::indexing::TensorIndex> convert(const Subscript& subscript) const;

  const Results<strided::Tensor>& tensors_;
  std::vector<strided::Tensor>& results_;
  std::optional<Number> number_;
};

/// The two enumerations list the same things in the same order.
inline DType checker_dtype(strided::ScalarType dtype) { return static_cast<DType>(dtype); }

}  // namespace stridecheck
