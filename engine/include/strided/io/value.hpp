#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "strided/io/common.hpp"

namespace strided::io {

class Value;

using None = std::monostate;
using List = std::vector<Value>;
struct Tuple {
  List items;
};
using Key = std::variant<int64_t, std::string>;
/// Entries in order, as in Python. No two may have one key.
using Dict = std::vector<std::pair<Key, Value>>;

/// What a checkpoint holds: tensors and plain values, in nested lists, tuples and dicts.
class Value {
 public:
  using Variant = std::variant<None, bool, int64_t, double, std::string, Tensor, List, Tuple, Dict>;

  Value(None none = {});
  Value(bool flag);
  template <std::integral T>
  Value(T number) : Value(static_cast<int64_t>(number)) {}
  Value(int64_t number);
  Value(double number);
  Value(const char* text);
  Value(std::string text);
  Value(Tensor tensor);
  Value(List items);
  Value(Tuple items);
  Value(Dict entries);
  /// A list and a dict of tensors.
  Value(const std::vector<Tensor>& tensors);
  Value(const TensorMap& tensors);

  const Variant& variant() const { return variant_; }
  template <class T>
  bool is() const {
    return std::holds_alternative<T>(variant_);
  }
  /// The content, as one of Variant's types. Throws TypeError if it is another.
  template <class T>
  const T& as() const& {
    if (!is<T>()) throw_not_a(Variant(std::in_place_type<T>));
    return std::get<T>(variant_);
  }
  template <class T>
  T as() && {
    return as<T>();
  }

  /// A dict's entry, found by a scan, or an item of a list or tuple, negative indices counting from
  /// the end. Throws IndexError if there is none, and TypeError if this holds no such thing.
  const Value& operator[](const Key& key) const&;
  Value operator[](const Key& key) && { return (*this)[key]; }

  /// A dict of tensors, by name. Throws TypeError if it has any other key or value.
  TensorMap state_dict() const;

 private:
  [[noreturn]] void throw_not_a(const Variant& wanted) const;

  Variant variant_;
};

}  // namespace strided::io
