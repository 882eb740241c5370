#include "strided/io/value.hpp"

#include <algorithm>
#include <array>

#include "core/require.hpp"
#include "text.hpp"

namespace strided::io {
namespace {

const char* kind_of(const Value::Variant& value) {
  static constexpr std::array kKinds{"None",     "a bool", "an int",  "a float", "a string",
                                     "a tensor", "a list", "a tuple", "a dict"};
  return kKinds.at(value.index());
}

}  // namespace

Value::Value(None none) : variant_(none) {}
Value::Value(bool flag) : variant_(flag) {}
Value::Value(int64_t number) : variant_(number) {}
Value::Value(double number) : variant_(number) {}
Value::Value(const char* text) : Value(std::string(text)) {}
Value::Value(std::string text) : variant_(std::move(text)) {}
Value::Value(Tensor tensor) : variant_(std::in_place_type<Tensor>, std::move(tensor)) {}
Value::Value(List items) : variant_(std::move(items)) {}
Value::Value(Tuple items) : variant_(std::move(items)) {}
Value::Value(Dict entries) : variant_(std::move(entries)) {}
Value::Value(const std::vector<Tensor>& tensors) : Value(List(tensors.begin(), tensors.end())) {}
Value::Value(const TensorMap& tensors) : Value(Dict(tensors.begin(), tensors.end())) {}

void Value::throw_not_a(const Variant& wanted) const {
  fail<TypeError>("expected {}, but the value is {}", kind_of(wanted), kind_of(variant_));
}

const Value& Value::operator[](const Key& key) const& {
  if (std::holds_alternative<int64_t>(key) && (is<List>() || is<Tuple>())) {
    const List& items = is<List>() ? as<List>() : as<Tuple>().items;
    const int64_t index = std::get<int64_t>(key);
    const int64_t count = std::ssize(items);
    require<IndexError>(index >= -count && index < count, "index {} is out of range for {} items",
                        index, count);
    return items[index < 0 ? index + count : index];
  }
  const Dict& entries = as<Dict>();
  const auto found = std::ranges::find(entries, key, &Dict::value_type::first);
  if (found == entries.end()) fail<IndexError>("the dict has no key {}", shown_key(key));
  return found->second;
}

TensorMap Value::state_dict() const {
  TensorMap tensors;
  for (const auto& [key, value] : as<Dict>()) {
    if (!std::holds_alternative<std::string>(key) || !value.is<Tensor>()) {
      fail<TypeError>("expected tensors by name, but the entry {} is {}", shown_key(key),
                      kind_of(value.variant_));
    }
    tensors.insert_or_assign(std::get<std::string>(key), value.as<Tensor>());
  }
  return tensors;
}

}  // namespace strided::io
