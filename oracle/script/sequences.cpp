#include "oracle/script/sequences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "oracle/script/arguments.hpp"
#include "oracle/script/held_tensor.hpp"

namespace stridecheck::script {
namespace {

using Kind = Sequence::Kind;

std::vector<Object> characters_of(std::string_view text) {
  std::vector<Object> characters;
  for (size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    length = std::max<size_t>(first_code_point(text).length, 1);
    characters.push_back(make_string(std::string(text.substr(0, length))));
  }
  return characters;
}

/// Some items of `model`, or more of them, in a sequence of its kind.
Object like(const Sequence& model, std::vector<Object> items) {
  const bool is_plain = model.kind == Kind::kValuesAndIndices;
  return make_sequence(is_plain ? Kind::kTuple : model.kind, std::move(items));
}

std::optional<Object> joined(const Object& left, const Object& right) {
  if (left.is<String>() && right.is<String>()) {
    require_within_limit((*left.as<String>())->size() + (*right.as<String>())->size());
    return make_string(str(left) + str(right));
  }
  const Sequence* first = left.sequence();
  const Sequence* second = right.sequence();
  if (!first && !left.is<String>()) return std::nullopt;
  if (!first || !second || first->is_list() != second->is_list()) {
    raise("TypeError", fmt::format("can only concatenate {0} (not \"{1}\") to {0}", type_name(left),
                                   type_name(right)));
  }
  std::vector<Object> items = first->items;
  items.insert(items.end(), second->items.begin(), second->items.end());
  return like(second->kind == Kind::kSize ? *second : *first, std::move(items));
}

template <class Container>
Container repeated(const Container& items, Integer count) {
  count = items.empty() ? 0 : std::clamp<Integer>(count, 0, kLargestObject + 1);
  require_within_limit(count * items.size());
  Container result;
  for (; count > 0; --count) result.insert(result.end(), items.begin(), items.end());
  return result;
}

std::optional<Object> multiplied(const Object& items, const Object& factor) {
  const Sequence* sequence = items.sequence();
  if (!sequence && !items.is<String>()) return std::nullopt;
  const auto count = to_index(factor);
  if (!count) {
    raise("TypeError",
          fmt::format("can't multiply sequence by non-int of type '{}'", type_name(factor)));
  }
  if (!sequence) return make_string(repeated(**items.as<String>(), *count));
  return like(*sequence, repeated(sequence->items, *count));
}

std::vector<Object> sliced(const std::vector<Object>& items, const Slice& slice) {
  const Integer step = slice.step.value_or(1);
  if (step == 0) raise("ValueError", "slice step cannot be zero");
  const Integer size = std::ssize(items);
  const Integer lowest = step > 0 ? 0 : -1;
  const Integer highest = size + lowest;
  const auto place = [&](std::optional<int64_t> bound, Integer otherwise) {
    return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, lowest, highest) : otherwise;
  };
  const Integer stop = place(slice.stop, step > 0 ? highest : lowest);
  std::vector<Object> picked;
  for (Integer at = place(slice.start, step > 0 ? lowest : highest);
       step > 0 ? at < stop : at > stop; at += step) {
    picked.push_back(items[static_cast<size_t>(at)]);
  }
  return picked;
}

size_t position_in(size_t size, const Object& index, std::string_view noun,
                   std::string_view access = "index") {
  const auto position = to_index(index);
  if (!position) {
    raise("TypeError",
          fmt::format("{} indices must be integers or slices, not {}", noun, type_name(index)));
  }
  if (*position < -Integer{size} || *position >= size) {
    raise("IndexError", fmt::format("{} {} out of range", noun, access));
  }
  return static_cast<size_t>(*position < 0 ? *position + size : *position);
}

const Sequence* as_slice(const Object& index) {
  return index.is<Items>() && !index.sequence() ? index.as<Items>()->get() : nullptr;
}

/// Keeps a list from coming to hold itself, and its recorded depth true.
void require_no_deeper(const Sequence& list, const Object& item) {
  if (item.sequence() && item.sequence()->depth >= list.depth) {
    refuse("changing a list in place so that it nests deeper is not supported");
  }
}

}  // namespace

std::optional<Object> sequence_binary(std::string_view symbol, const Object& left,
                                      const Object& right) {
  if (symbol == "+") return joined(left, right);
  if (symbol != "*") return std::nullopt;
  if (auto result = multiplied(left, right)) return result;
  return multiplied(right, left);
}

void extend_list(Sequence& list, std::vector<Object> items) {
  for (Object& item : items) {
    require_no_deeper(list, item);
    require_within_limit(list.weight += 1 + (item.sequence() ? item.sequence()->weight : 0));
    list.items.push_back(std::move(item));
  }
}

Object get_item(Runtime& runtime, const Object& container, const Object& index) {
  if (container.is<Tensor>()) return runtime.call_operator("getitem", {container, index});
  const Sequence* slice = as_slice(index);
  if (const Sequence* sequence = container.sequence()) {
    const std::vector<Object>& items = sequence->items;
    if (slice) return like(*sequence, sliced(items, to_slice(*slice)));
    return items[position_in(items.size(), index, sequence->is_list() ? "list" : "tuple")];
  }
  if (!container.is<String>()) {
    if (container.is<StorageOf>()) refuse("subscripting a storage is not supported");
    raise("TypeError", fmt::format("'{}' object is not subscriptable", type_name(container)));
  }
  const std::vector<Object> characters = characters_of(**container.as<String>());
  if (!slice) return characters[position_in(characters.size(), index, "string")];
  std::string text;
  for (const Object& character : sliced(characters, to_slice(*slice))) text += str(character);
  return make_string(std::move(text));
}

void set_item(Runtime& runtime, const Object& container, const Object& index, const Object& value) {
  if (const auto* tensor = container.as<Tensor>()) {
    if (!value.is_number() && !value.is<Tensor>()) {
      constexpr std::array kTypes{"Bool",  "Byte",   "Char",         "Short",
                                  "Int",   "Long",   "Half",         "BFloat16",
                                  "Float", "Double", "ComplexFloat", "ComplexDouble"};
      raise("TypeError", fmt::format("can't assign a {} to a torch.{}Tensor", type_name(value),
                                     kTypes[static_cast<size_t>((*tensor)->info().dtype)]));
    }
    runtime.call_operator("setitem", {container, index, value});
    return;
  }
  if (container.is<StorageOf>()) refuse("subscripting a storage is not supported");
  if (!container.sequence() || !container.sequence()->is_list()) {
    raise("TypeError",
          fmt::format("'{}' object does not support item assignment", type_name(container)));
  }
  if (as_slice(index)) refuse("assigning to a slice of a list is not supported");
  Sequence& list = **container.as<Items>();
  require_no_deeper(list, value);
  list.items[position_in(list.items.size(), index, "list", "assignment index")] = value;
}

bool is_iterable(const Object& object) {
  return object.sequence() || object.is<String>() || object.is<Tensor>() || object.is<StorageOf>();
}

std::vector<Object> items_of(Runtime& runtime, const Object& object) {
  if (const Sequence* sequence = object.sequence()) return sequence->items;
  if (const auto* text = object.as<String>()) return characters_of(**text);
  if (object.is<StorageOf>()) refuse("iterating over a storage is not supported");
  if (!object.is<Tensor>()) {
    raise("TypeError", fmt::format("'{}' object is not iterable", type_name(object)));
  }
  const TensorInfo info = (*object.as<Tensor>())->info();
  if (info.sizes.empty()) raise("TypeError", "iteration over a 0-d tensor");
  require_within_limit(info.sizes.front());
  return runtime.call_operator("unbind", {object}).sequence()->items;
}

int64_t length_of(const Object& object) {
  if (const Sequence* sequence = object.sequence()) return std::ssize(sequence->items);
  if (const auto* text = object.as<String>()) {
    return std::ranges::count_if(**text, starts_character);
  }
  if (const auto* storage = object.as<StorageOf>()) {
    const TensorInfo info = storage->tensor->info();
    return std::ssize(info.storage) / (storage->is_typed ? element_size(info.dtype) : 1);
  }
  if (!object.is<Tensor>()) {
    raise("TypeError", fmt::format("object of type '{}' has no len()", type_name(object)));
  }
  const TensorInfo info = (*object.as<Tensor>())->info();
  if (info.sizes.empty()) raise("TypeError", "len() of a 0-d tensor");
  return info.sizes.front();
}

}  // namespace stridecheck::script
