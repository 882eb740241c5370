#include "oracle/script/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/script/arguments.hpp"
#include "oracle/script/held_tensor.hpp"
#include "oracle/script/members.hpp"
#include "oracle/script/numbers.hpp"
#include "oracle/script/numerals.hpp"
#include "oracle/script/sequences.hpp"

namespace stridecheck::script {
namespace {

using Kind = Sequence::Kind;

Object print(Runtime& runtime, const Arguments& arguments) {
  std::string separator = " ";
  std::string end = "\n";
  for (const auto& [name, value] : arguments.keywords) {
    if (name == "flush" || (value.is<None>() && is_one_of(name, "sep end file"))) continue;
    if (!is_one_of(name, "sep end")) refuse(fmt::format("print({}=...) is not supported", name));
    if (!value.is<String>()) {
      raise("TypeError",
            fmt::format("{} must be None or a string, not {}", name, type_name(value)));
    }
    (name == "sep" ? separator : end) = str(value);
  }
  std::string line;
  for (const Object& argument : arguments.positional) {
    if (&argument != arguments.positional.data()) line += separator;
    line += str(argument);
  }
  runtime.print(line + end);
  return {};
}

/// A string that `int` or `float` is to read, without its white space and sign.
struct Numeral {
  std::string_view digits;
  bool is_negative = false;

  explicit Numeral(std::string_view text) {
    constexpr std::string_view kSpace = " \t\n\r\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    is_negative = text.starts_with('-');
    if (is_negative || text.starts_with('+')) text.remove_prefix(1);
    digits = text.substr(0, text.find_last_not_of(kSpace) + 1);
  }
};

/// A tensor's one element, or else the object itself.
Object unwrapped(const Object& object) {
  return object.is<Tensor>() ? (*object.as<Tensor>())->only_element() : object;
}

/// PyTorch converts a complex element that has no imaginary part.
Object unwrapped_real(const Object& object) {
  Object number = unwrapped(object);
  if (!object.is<Tensor>() || !number.is<Complex>()) return number;
  if (number.as<Complex>()->imag() == 0) return {number.as<Complex>()->real()};
  raise("RuntimeError", "value cannot be converted to type double without overflow");
}

Object to_int(Runtime& /*runtime*/, const Object& object) {
  const Object number = unwrapped_real(object);
  if (const auto whole = number.integer()) return {*whole};
  if (const auto real = number.real()) return {truncated(*real)};
  if (!object.is<String>()) {
    raise("TypeError", fmt::format("int() argument must be a string, a bytes-like object or a "
                                   "real number, not '{}'",
                                   type_name(object)));
  }
  const Numeral numeral(**object.as<String>());
  const IntegerReading reading = read_integer(numeral.digits, 10);
  if (reading.overflows) refuse(kIntegerLimit);
  if (reading.value) return {numeral.is_negative ? -*reading.value : *reading.value};
  raise("ValueError", fmt::format("invalid literal for int() with base 10: {}", repr(object)));
}

Object to_float(Runtime& /*runtime*/, const Object& object) {
  if (const auto real = unwrapped_real(object).real()) return {*real};
  if (!object.is<String>()) {
    raise("TypeError", fmt::format("float() argument must be a string or a real number, not '{}'",
                                   type_name(object)));
  }
  const Numeral numeral(**object.as<String>());
  if (const auto value = read_float(numeral.digits))
    return {numeral.is_negative ? -*value : *value};
  raise("ValueError", fmt::format("could not convert string to float: {}", repr(object)));
}

Object make_complex(const Arguments& arguments) {
  const std::vector<Object>& parts = arguments.positional;
  if (arguments.keywords.empty() && parts.size() == 1 && unwrapped(parts[0]).is_number()) {
    return {to_complex(unwrapped(parts[0]))};
  }
  if (arguments.keywords.empty() && parts.size() == 2 && parts[0].real() && parts[1].real()) {
    return {Complex(*parts[0].real(), *parts[1].real())};
  }
  refuse("complex() is supported only on one number or on two real numbers");
}

Object absolute(Runtime& runtime, const Object& object) {
  if (object.is<Tensor>()) return runtime.call_operator("abs", {object});
  if (const auto whole = object.integer()) return *number_unary(*whole < 0 ? "-" : "+", object);
  if (object.is_number()) return {std::abs(to_complex(object))};
  raise("TypeError", fmt::format("bad operand type for abs(): '{}'", type_name(object)));
}

Object make_size(Runtime& runtime, const Object& object) {
  std::vector<Object> sizes;
  for (const Object& item : items_of(runtime, object)) {
    const auto size = to_index(item);
    if (!size) {
      raise("TypeError", fmt::format("torch.Size() takes an iterable of 'int' (item {} is '{}')",
                                     sizes.size(), type_name(item)));
    }
    sizes.push_back({*size});
  }
  return make_sequence(Kind::kSize, std::move(sizes));
}

template <Kind kKind>
Object collect(Runtime& runtime, const Object& object) {
  return make_sequence(kKind, items_of(runtime, object));
}

/// A builtin of one argument. A class may be called with none too.
struct Builtin {
  std::string_view path;
  Object (*apply)(Runtime&, const Object&);
};

constexpr Builtin kBuiltins[]{
    {"abs", absolute},
    {"bool", [](Runtime&, const Object& object) { return Object{truth(object)}; }},
    {"float", to_float},
    {"int", to_int},
    {"len", [](Runtime&, const Object& object) { return Object{Integer{length_of(object)}}; }},
    {"list", collect<Kind::kList>},
    {"repr", [](Runtime&, const Object& object) { return make_string(repr(object)); }},
    {"str", [](Runtime&, const Object& object) { return make_string(str(object)); }},
    {"torch.Size", make_size},
    {"tuple", collect<Kind::kTuple>},
    {"type",
     [](Runtime&, const Object& object) {
       return make_global(object.is<Tensor>() ? "torch.Tensor" : type_name(object));
     }},
};

/// Questions about a tensor that torch also has as functions.
constexpr std::string_view kQueryFunctions =
    "torch.numel torch.is_conj torch.is_neg torch.is_complex torch.is_floating_point";

Object call_builtin(Runtime& runtime, const std::string& path, const Arguments& arguments) {
  if (path == "print") return print(runtime, arguments);
  if (path == "complex") return make_complex(arguments);
  const std::vector<Object>& positional = arguments.positional;
  const Builtin* builtin = std::ranges::find(kBuiltins, path, &Builtin::path);
  if (arguments.keywords.empty() && positional.empty()) {
    if (is_one_of(path, "list str torch.Size tuple"))
      return builtin->apply(runtime, make_string(""));
    if (is_one_of(path, "bool float int")) return builtin->apply(runtime, {false});
  }
  if (!arguments.keywords.empty() || positional.size() != 1) {
    refuse(fmt::format("{}() is supported only with one positional argument", path));
  }
  if (builtin != std::end(kBuiltins)) return builtin->apply(runtime, positional[0]);
  const std::string name = path.substr(path.find('.') + 1);
  if (positional[0].is<Tensor>()) return call_member(runtime, positional[0], name, {});
  raise("TypeError", fmt::format("{}(): argument 'input' (position 1) must be Tensor, not {}", name,
                                 type_name(positional[0])));
}

Object make_exception(const std::string& type, const Arguments& arguments) {
  if (arguments.positional.size() > 1 || !arguments.keywords.empty()) {
    refuse("an exception is supported with at most one argument");
  }
  const std::string message = arguments.positional.empty() ? "" : str(arguments.positional[0]);
  return {std::make_shared<const PythonError>(PythonError{type, message})};
}

}  // namespace

bool is_builtin(std::string_view path) {
  return is_one_of(path, "print complex") || is_one_of(path, kQueryFunctions) ||
         std::ranges::count(kBuiltins, path, &Builtin::path) > 0;
}

Object call_object(Runtime& runtime, const Object& function, const Arguments& arguments) {
  const auto* global = function.as<Global>();
  if (!global || is_module(*global->path)) {
    raise("TypeError", fmt::format("'{}' object is not callable", type_name(function)));
  }
  const std::string& path = *global->path;
  if (is_builtin(path)) return call_builtin(runtime, path, arguments);
  if (is_exception_class(path)) return make_exception(path, arguments);
  return runtime.call(function_at(path), arguments);
}

}  // namespace stridecheck::script
