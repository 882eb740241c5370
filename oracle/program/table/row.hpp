#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "oracle/program/op.hpp"

// The words in which rows of the op table are written. A row is
//
//   table.add(CPP_METHOD(narrow), "narrow", kView, self(), integer("dim", "dim"), ...);
//
// that is: the C++ call, ATen's overload, the traits, then each parameter's type, name and role.
// The C++ call names no library, so one row binds any library that has ATen's C++ API.

#define CPP_METHOD(name)                                     \
  [](auto&& self, auto&&... rest) -> decltype(auto) {        \
    return self.name(std::forward<decltype(rest)>(rest)...); \
  }
#define CPP_FUNCTION(name)                                        \
  [](auto&&... arguments) -> decltype(auto) {                     \
    return name(std::forward<decltype(arguments)>(arguments)...); \
  }

namespace stridecheck::table {

/// A Param in a form that is trivial to copy, which keeps hundreds of rows quick to compile.
struct ParamSpec {
  std::string_view name;
  std::string_view role;
  size_t type = 0;
  bool accepts_none = false;
  bool keyword_only = false;
  bool spread = false;
  bool has_default = false;
  double default_number = 0;
  std::string_view default_text;
  std::span<const int64_t> default_ints;

  Param to_param() const;
};

/// A parameter whose arguments are T: an alternative of Value, or an optional one.
template <class T>
struct Typed {
  ParamSpec spec;

  /// It accepts None, and that is its default.
  constexpr Typed<std::optional<T>> or_none() const {
    Typed<std::optional<T>> changed{spec};
    changed.spec.accepts_none = changed.spec.has_default = true;
    return changed;
  }

  /// `value` is a number, an enumerator, a string or a static array of ints.
  template <class Default>
  constexpr Typed defaults(const Default& value) const {
    Typed changed = *this;
    changed.spec.has_default = true;
    if constexpr (std::is_same_v<T, std::string>) {
      changed.spec.default_text = value;
    } else if constexpr (std::is_same_v<T, Ints>) {
      changed.spec.default_ints = value;
    } else {
      changed.spec.default_number = static_cast<double>(value);
    }
    return changed;
  }

  constexpr Typed spread() const {
    Typed changed = *this;
    changed.spec.spread = true;
    return changed;
  }

  constexpr Typed keyword() const {
    Typed changed = *this;
    changed.spec.keyword_only = true;
    return changed;
  }
};

template <class T>
struct ParamMaker {
  constexpr Typed<T> operator()(std::string_view name, std::string_view role) const {
    return {{name, role, kTypeIndex<T>}};
  }
};

inline constexpr ParamMaker<Ref> operand;
inline constexpr ParamMaker<Refs> operands;
inline constexpr ParamMaker<bool> flag;
inline constexpr ParamMaker<int64_t> integer;
inline constexpr ParamMaker<double> floating;
inline constexpr ParamMaker<Number> number;
inline constexpr ParamMaker<Ints> ints;
inline constexpr ParamMaker<std::string> text;
inline constexpr ParamMaker<DType> element_type;
inline constexpr ParamMaker<MemoryFormat> format;
inline constexpr ParamMaker<Subscript> subscript;
inline constexpr ParamMaker<Data> nested_lists;

constexpr Typed<Ref> self(std::string_view role = "tensor") { return operand("self", role); }

inline constexpr auto kDim = integer("dim", "dim");
inline constexpr auto kDTypeKeyword = element_type("dtype", "dtype").or_none().keyword();
inline constexpr auto kFormatKeyword = format("memory_format", "format").or_none().keyword();

}  // namespace stridecheck::table
