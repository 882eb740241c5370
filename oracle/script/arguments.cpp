#include "oracle/script/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "oracle/script/held_tensor.hpp"

namespace stridecheck::script {
namespace {

constexpr Integer kLowest = std::numeric_limits<int64_t>::min();
constexpr Integer kHighest = std::numeric_limits<int64_t>::max();

bool is_zero_dim(const Object& object) {
  return object.is<Tensor>() && (*object.as<Tensor>())->info().sizes.empty();
}

bool is_int(const Object& object, Fit fit) {
  return object.is<Integer>() || (fit == Fit::kLoose && object.is<Tensor>() && to_index(object));
}

bool are_ints(const Sequence& sequence) {
  // PyTorch looks for a bool in the first place only.
  return (sequence.items.empty() || !sequence.items.front().is<bool>()) &&
         std::ranges::all_of(sequence.items,
                             [](const Object& item) { return to_index(item).has_value(); });
}

Number to_number(const Object& object) {
  if (const auto* tensor = object.as<Tensor>()) return to_number((*tensor)->only_element());
  if (const auto* flag = object.as<bool>()) return *flag;
  if (const auto* real = object.as<double>()) return *real;
  if (const auto* complex = object.as<Complex>()) return *complex;
  const Integer whole = *object.integer();
  if (whole < kLowest || whole > 2 * kHighest + 1) {
    raise("OverflowError",
          whole < 0 ? "can't convert negative int to unsigned" : "int too big to convert");
  }
  if (whole > kHighest) refuse("a number from 2**63 up is not supported as an int; use a float");
  return static_cast<int64_t>(whole);
}

void append_items(const Object& object, size_t dim, Data& data) {
  const Sequence* sequence = object.sequence();
  if (object.is<Tensor>()) refuse("a tensor is not supported in place of a list or inside one");
  if (dim == data.sizes.size()) {
    if (sequence) raise("TypeError", fmt::format("must be real number, not {}", type_name(object)));
    if (object.is<String>()) raise("ValueError", "too many dimensions 'str'");
    if (!object.is_number()) {
      raise("RuntimeError", fmt::format("Could not infer dtype of {}", type_name(object)));
    }
    const auto* whole = object.as<Integer>();
    if (whole && (*whole < kLowest || *whole > kHighest)) {
      refuse("an int beyond 64 bits is not supported in a list of elements; use a float");
    }
    data.items.push_back(to_number(object));
    return;
  }
  if (!sequence) raise("TypeError", "not a sequence");
  if (std::ssize(sequence->items) != data.sizes[dim]) {
    raise("ValueError", fmt::format("expected sequence of length {} at dim {} (got {})",
                                    data.sizes[dim], dim, sequence->items.size()));
  }
  for (const Object& item : sequence->items) append_items(item, dim + 1, data);
}

Data to_data(const Object& object) {
  if (object.is<String>()) raise("TypeError", "new(): invalid data type 'str'");
  Data data;
  for (const Sequence* level = object.sequence(); level; level = level->items[0].sequence()) {
    data.sizes.push_back(std::ssize(level->items));
    // PyTorch does not look at the rest of a list that starts with an empty one.
    if (level->items.empty()) return data;
  }
  append_items(object, 0, data);
  return data;
}

Index to_subscript_item(const Object& object) {
  if (object.is<None>()) return None{};
  if (object.is<Ellipsis>()) return Ellipsis{};
  if (const auto* flag = object.as<bool>()) return *flag;
  if (const auto* whole = object.as<Integer>()) return to_int64(*whole);
  if (const auto* tensor = object.as<Tensor>()) return (*tensor)->ref();
  if (object.sequence() || object.is<String>()) return to_data(object);
  if (const auto* slice = object.as<Items>()) return to_slice(**slice);
  raise("IndexError",
        fmt::format("only integers, slices (`:`), ellipsis (`...`), None and long or byte "
                    "Variables are valid indices (got {})",
                    type_name(object)));
}

/// PyTorch reads a short list that holds more than numbers as a tuple.
bool acts_as_tuple(const Sequence& sequence) {
  return !sequence.is_list() ||
         (sequence.items.size() < 32 && !std::ranges::all_of(sequence.items, &Object::is_number));
}

Subscript to_subscript(const Object& object) {
  const Sequence* sequence = object.sequence();
  if (!sequence || !acts_as_tuple(*sequence)) return {to_subscript_item(object)};
  Subscript subscript;
  for (const Object& item : sequence->items) subscript.push_back(to_subscript_item(item));
  if (subscript.size() == 1 && !sequence->items[0].is<Ellipsis>()) {
    subscript.emplace_back(Ellipsis{});
  }
  return subscript;
}

}  // namespace

bool fits(const Param& param, const Object& argument, Fit fit) {
  if (argument.is<None>() && param.accepts_none) return true;
  const Sequence* sequence = argument.sequence();
  const bool stands_for_number = fit == Fit::kLoose && is_zero_dim(argument);
  switch (param.type) {
    case kTypeIndex<Ref>:
      return argument.is<Tensor>();
    case kTypeIndex<Refs>:
      return sequence && std::ranges::all_of(sequence->items, &Object::is<Tensor>);
    case kTypeIndex<bool>:
      return argument.is<bool>();
    case kTypeIndex<int64_t>:
      return is_int(argument, fit);
    case kTypeIndex<double>:
      return argument.real() ||
             (stands_for_number && !is_complex((*argument.as<Tensor>())->info().dtype));
    case kTypeIndex<Number>:
      return argument.is_number() || stands_for_number;
    case kTypeIndex<Ints>:
      return sequence ? are_ints(*sequence) : fit == Fit::kLoose && is_int(argument, fit);
    case kTypeIndex<std::string>:
      return argument.is<String>();
    case kTypeIndex<DType>:
      return argument.is<DType>();
    case kTypeIndex<MemoryFormat>:
      return argument.is<MemoryFormat>();
    default:
      return true;
  }
}

Value to_value(const Param& param, const Object& argument) {
  if (argument.is<None>() && param.accepts_none) return None{};
  const Sequence* sequence = argument.sequence();
  switch (param.type) {
    case kTypeIndex<Ref>:
      return (*argument.as<Tensor>())->ref();
    case kTypeIndex<Refs>: {
      Refs refs;
      for (const Object& item : sequence->items) refs.push_back((*item.as<Tensor>())->ref());
      return refs;
    }
    case kTypeIndex<bool>:
      return *argument.as<bool>();
    case kTypeIndex<int64_t>:
      return to_int64(*to_index(argument));
    case kTypeIndex<double>:
      return *(argument.is<Tensor>() ? (*argument.as<Tensor>())->only_element() : argument).real();
    case kTypeIndex<Number>:
      return to_number(argument);
    case kTypeIndex<Ints>: {
      Ints ints;
      for (const Object& item : sequence ? sequence->items : std::span(&argument, 1)) {
        const Integer whole = *to_index(item);
        if (whole < kLowest || whole > kHighest) {
          raise("TypeError", fmt::format("argument '{}' failed to unpack the object at pos {} with "
                                         "error \"Overflow when unpacking long long\"",
                                         param.name, ints.size() + 1));
        }
        ints.push_back(static_cast<int64_t>(whole));
      }
      return ints;
    }
    case kTypeIndex<std::string>:
      return **argument.as<String>();
    case kTypeIndex<DType>:
      return *argument.as<DType>();
    case kTypeIndex<MemoryFormat>:
      return *argument.as<MemoryFormat>();
    case kTypeIndex<Subscript>:
      return to_subscript(argument);
    default:
      return to_data(argument);
  }
}

std::string_view wanted_type(const Param& param) {
  constexpr std::array<std::string_view, std::variant_size_v<Value>> kNames{"None",
                                                                            "Tensor",
                                                                            "tuple of Tensors",
                                                                            "bool",
                                                                            "int",
                                                                            "float",
                                                                            "Number",
                                                                            "tuple of ints",
                                                                            "str",
                                                                            "torch.dtype",
                                                                            "torch.memory_format",
                                                                            "index",
                                                                            "list"};
  return kNames[param.type];
}

std::optional<Integer> to_index(const Object& object) {
  const auto* tensor = object.as<Tensor>();
  if (!tensor) return object.integer();
  if (!is_integral((*tensor)->info().dtype) || (*tensor)->numel() != 1) return std::nullopt;
  return (*tensor)->only_element().integer();
}

int64_t to_int64(Integer value) {
  if (value < kLowest || value > kHighest) raise("ValueError", "Overflow when unpacking long long");
  return static_cast<int64_t>(value);
}

Slice to_slice(const Sequence& slice) {
  const auto bound = [](const Object& object) -> std::optional<int64_t> {
    if (object.is<None>()) return std::nullopt;
    const auto index = to_index(object);
    if (!index) {
      raise("TypeError", "slice indices must be integers or None or have an __index__ method");
    }
    return static_cast<int64_t>(std::clamp(*index, kLowest, kHighest));
  };
  return {bound(slice.items[0]), bound(slice.items[1]), bound(slice.items[2])};
}

}  // namespace stridecheck::script
