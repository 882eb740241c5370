#include "oracle/script/object.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/script/held_tensor.hpp"
#include "oracle/script/names.hpp"

namespace stridecheck::script {
namespace {

constexpr size_t kDeepestSequence = 200;

/// As a part of a complex number has it: `2`, not `2.0`.
std::string shortest(double value) { return std::isnan(value) ? "nan" : fmt::to_string(value); }

std::string float_repr(double value) {
  const std::string text = shortest(value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string complex_repr(Complex value) {
  std::string imaginary = shortest(value.imag()) + 'j';
  if (value.real() == 0 && !std::signbit(value.real())) return imaginary;
  return fmt::format("({}{}{})", shortest(value.real()), imaginary[0] == '-' ? "" : "+", imaginary);
}

/// fmt escapes as Python does, but always chooses double quotes.
std::string string_repr(const std::string& text) {
  std::string escaped = fmt::format("{:?}", text);
  if (text.find('\'') != std::string::npos && text.find('"') == std::string::npos) return escaped;
  std::string quoted = "'";
  for (size_t i = 1; i + 1 < escaped.size(); ++i) {
    const bool is_escape = escaped[i] == '\\';
    i += is_escape;
    if (is_escape ? escaped[i] != '"' : escaped[i] == '\'') quoted += '\\';
    quoted += escaped[i];
  }
  return quoted + '\'';
}

std::string sequence_repr(const Sequence& sequence) {
  if (sequence.kind == Sequence::Kind::kValuesAndIndices) {
    return fmt::format("torch.return_types.{}(\nvalues={},\nindices={})", sequence.op_name,
                       repr(sequence.items[0]), repr(sequence.items[1]));
  }
  std::string items;
  for (const Object& item : sequence.items) {
    items.append(items.empty() ? "" : ", ").append(repr(item));
    require_within_limit(items.size() / 32);
  }
  if (sequence.is_list()) return '[' + items + ']';
  if (sequence.kind == Sequence::Kind::kSize) return "torch.Size([" + items + "])";
  return '(' + items + (sequence.items.size() == 1 ? ",)" : ")");
}

}  // namespace

void raise(std::string_view type, std::string message) {
  throw PythonError{std::string(type), std::move(message)};
}

void refuse(std::string_view cause) { throw Refusal{std::string(cause)}; }

void require_within_limit(Integer size) {
  if (size <= kLargestObject) return;
  refuse(fmt::format("the list, tuple or string is over the limit of {} items", kLargestObject));
}

void require_within_depth(size_t depth) {
  if (depth <= kDeepestSequence) return;
  refuse(fmt::format("lists and tuples nest deeper than the limit of {}", kDeepestSequence));
}

std::optional<Integer> Object::integer() const {
  if (const auto* flag = as<bool>()) return *flag;
  if (const auto* whole = as<Integer>()) return *whole;
  return std::nullopt;
}

std::optional<double> Object::real() const {
  if (const auto* number = as<double>()) return *number;
  if (const auto whole = integer()) return static_cast<double>(*whole);
  return std::nullopt;
}

const Sequence* Object::sequence() const {
  const auto* items = as<Items>();
  return items && (*items)->kind != Sequence::Kind::kSlice ? items->get() : nullptr;
}

Object make_string(std::string text) {
  require_within_limit(text.size());
  return {std::make_shared<const std::string>(std::move(text))};
}

Object make_global(std::string path) {
  return {Global{std::make_shared<const std::string>(std::move(path))}};
}

Object make_number(const Number& number) {
  return std::visit(Overloaded{[](int64_t value) { return Object{Integer{value}}; },
                               [](auto value) { return Object{value}; }},
                    number);
}

Object make_sequence(Sequence::Kind kind, std::vector<Object> items, std::string_view op_name) {
  auto made = std::make_shared<Sequence>(Sequence{kind, std::move(items), op_name});
  made->weight = made->items.size();
  for (const Object& item : made->items) {
    const Sequence* inner = item.sequence();
    if (!inner) continue;
    made->depth = std::max(made->depth, inner->depth + 1);
    made->weight += inner->weight;
  }
  require_within_limit(made->weight);
  require_within_depth(made->depth);
  return {std::move(made)};
}

std::string type_name(const Object& object) {
  if (const auto* items = object.as<Items>()) {
    constexpr std::array kNames{"list", "tuple", "torch.Size", "torch.return_types.", "slice"};
    return kNames[static_cast<size_t>((*items)->kind)] + std::string((*items)->op_name);
  }
  if (const auto* error = object.as<Exception>()) return (*error)->type;
  if (const auto* storage = object.as<StorageOf>()) {
    return storage->is_typed ? "torch.storage.TypedStorage" : "torch.storage.UntypedStorage";
  }
  if (const auto* global = object.as<Global>()) {
    if (is_module(*global->path)) return "module";
    return is_class(*global->path) ? "type" : "builtin_function_or_method";
  }
  if (object.is<Tensor>()) return "Tensor";
  constexpr std::array kNames{"NoneType", "ellipsis", "bool",        "int",
                              "float",    "complex",  "torch.dtype", "torch.memory_format",
                              "str"};
  return kNames[object.value.index()];
}

std::string repr(const Object& object) {
  using Text = std::string;
  const auto describe =
      Overloaded{[](None) -> Text { return "None"; },
                 [](Ellipsis) -> Text { return "Ellipsis"; },
                 [](bool value) -> Text { return value ? "True" : "False"; },
                 [](Integer value) { return fmt::format("{}", value); },
                 [](double value) { return float_repr(value); },
                 [](Complex value) { return complex_repr(value); },
                 [](DType dtype) { return fmt::format("torch.{}", name_of(dtype)); },
                 [](MemoryFormat format) { return fmt::format("torch.{}", name_of(format)); },
                 [](const String& text) { return string_repr(*text); },
                 [](const Items& items) { return sequence_repr(*items); },
                 [](const Tensor& tensor) { return tensor->text(); },
                 [](const StorageOf&) -> Text { refuse("printing a storage is not supported"); },
                 [](const Exception& error) {
                   return fmt::format("{}({})", error->type,
                                      error->message.empty() ? "" : string_repr(error->message));
                 },
                 [](const Global& global) {
                   if (!is_class(*global.path))
                     refuse("printing a module or function is not supported");
                   return fmt::format("<class '{}'>", *global.path);
                 }};
  return std::visit(describe, object.value);
}

std::string str(const Object& object) {
  if (const auto* text = object.as<String>()) return **text;
  if (const auto* error = object.as<Exception>()) return (*error)->message;
  return repr(object);
}

bool truth(const Object& object) {
  if (const auto real = object.real()) return *real != 0;
  if (const auto* number = object.as<Complex>()) return *number != Complex();
  if (const auto* text = object.as<String>()) return !(*text)->empty();
  if (const Sequence* sequence = object.sequence()) return !sequence->items.empty();
  if (const auto* tensor = object.as<Tensor>()) {
    const int64_t count = (*tensor)->numel();
    if (count == 1) return truth((*tensor)->only_element());
    raise("RuntimeError", fmt::format("Boolean value of Tensor with {} is ambiguous",
                                      count == 0 ? "no values" : "more than one value"));
  }
  if (const auto* storage = object.as<StorageOf>()) return !storage->tensor->info().storage.empty();
  return !object.is<None>();
}

}  // namespace stridecheck::script
