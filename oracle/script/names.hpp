#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "oracle/program/op.hpp"
#include "oracle/script/object.hpp"

// What the names in a script stand for.
namespace stridecheck::script {

/// How a script reaches rows of the op table.
enum class Route : uint8_t {
  kMethod,    ///< `x.f(...)`.
  kProperty,  ///< `x.f`.
  kFunction,  ///< `torch.f(...)` or `torch.nn.functional.f(...)`.
  kAten,      ///< `torch.ops.aten.f(...)` or `torch.ops.aten.f.overload(...)`.
  kOperator,  ///< An operator or a subscript, which may use any row of its op.
};

struct Callee {
  Route route = Route::kFunction;
  std::string_view name;
  /// In the order in which to try them.
  std::span<const Op* const> rows;
};

/// `x.name`, whether a method or a property; an op that an operator stands for; a full path such
/// as "torch.cat". The rows are empty if there is no such op.
Callee tensor_member(std::string_view name);
Callee operator_op(std::string_view name);
Callee function_at(std::string_view path);

/// What a dotted path under `torch` names. Refuses one that scripts do not have.
Object torch_global(const std::string& path);

/// What an unassigned name stands for. Refuses a Python builtin that scripts do not have.
std::optional<Object> builtin_named(const std::string& name);

bool is_module(std::string_view path);
bool is_class(std::string_view path);
bool is_exception_class(std::string_view path);
bool is_subclass(std::string_view exception_class, std::string_view base);

[[noreturn]] void refuse_unknown_op(std::string_view name);

/// Whether `word` is one of the space-separated `words`.
bool is_one_of(std::string_view word, std::string_view words);

}  // namespace stridecheck::script
