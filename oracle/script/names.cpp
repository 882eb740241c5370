#include "oracle/script/names.hpp"

#include <fmt/format.h>

#include <limits>
#include <map>
#include <numbers>
#include <utility>
#include <vector>

#include "oracle/script/builtins.hpp"

namespace stridecheck::script {
namespace {

constexpr std::string_view kAten = "torch.ops.aten.";
constexpr std::string_view kFunctional = "torch.nn.functional.";

/// Ops that torch.nn.functional has under the same name and with the same meaning as torch.
constexpr std::string_view kAlsoFunctional =
    "relu relu_ sigmoid tanh softmax log_softmax pixel_shuffle pixel_unshuffle";

constexpr std::string_view kUnsupportedBuiltins =
    "all any ascii bin breakpoint bytearray bytes callable chr dict dir divmod enumerate eval exec "
    "exit filter format frozenset getattr globals hasattr hash help hex id input isinstance "
    "issubclass iter locals map max min next object oct open ord pow quit range reversed round set "
    "setattr slice sorted sum vars zip __import__ __name__ __file__ SystemExit KeyboardInterrupt "
    "OSError ImportError StopIteration Warning UserWarning";

std::optional<std::string_view> base_of(std::string_view name) {
  if (name == "Exception") return "BaseException";
  if (name == "NotImplementedError") return "RuntimeError";
  if (is_one_of(name, "IndexError KeyError")) return "LookupError";
  if (is_one_of(name, "OverflowError ZeroDivisionError")) return "ArithmeticError";
  if (is_one_of(name,
                "ArithmeticError AssertionError AttributeError LookupError MemoryError NameError "
                "RuntimeError TypeError ValueError")) {
    return "Exception";
  }
  return std::nullopt;
}

/// The rows behind each path, and behind ".name" for a tensor's members.
using Routes = std::map<std::string, std::vector<const Op*>, std::less<>>;

void add_routes(const Op& op, Routes& routes) {
  const auto add = [&](std::string_view prefix, std::string_view name) {
    routes[std::string(prefix).append(name)].push_back(&op);
  };
  const Spelling spelling = op.spelling;
  if (spelling == Spelling::kSubscript) return;
  const bool is_function = spelling == Spelling::kMethod || spelling == Spelling::kFunction;
  if (is_function) add("torch.", op.name);
  if (spelling == Spelling::kFunctional || (is_function && is_one_of(op.name, kAlsoFunctional))) {
    add(kFunctional, op.name);
  }
  if (spelling == Spelling::kMethod || spelling == Spelling::kMethodOnly ||
      spelling == Spelling::kProperty) {
    add(".", op.name);
  }
  const size_t dot = op.overload.find('.');
  add(kAten, op.overload.substr(0, dot));
  add(kAten, std::string(op.overload) + (dot == std::string_view::npos ? ".default" : ""));
}

std::span<const Op* const> rows_at(std::string_view path) {
  static const Routes routes = [] {
    Routes all;
    for (const Op& op : all_ops()) add_routes(op, all);
    return all;
  }();
  const auto found = routes.find(path);
  if (found == routes.end()) return {};
  return found->second;
}

std::optional<Object> torch_constant(std::string_view name) {
  constexpr std::array<std::string_view, 12> kDTypeAliases{
      "", "", "", "short", "int", "long", "half", "", "float", "double", "cfloat", "cdouble"};
  for (size_t i = 0; i < kDTypeNames.size(); ++i) {
    if (name == kDTypeNames[i] || name == kDTypeAliases[i]) return Object{static_cast<DType>(i)};
  }
  for (size_t i = 0; i < kMemoryFormatNames.size(); ++i) {
    if (name == kMemoryFormatNames[i]) return Object{static_cast<MemoryFormat>(i)};
  }
  if (name == "inf") return Object{std::numeric_limits<double>::infinity()};
  if (name == "nan") return Object{std::numeric_limits<double>::quiet_NaN()};
  if (name == "pi") return Object{std::numbers::pi};
  if (name == "newaxis") return Object{};
  return std::nullopt;
}

}  // namespace

bool is_one_of(std::string_view word, std::string_view words) {
  for (size_t at = 0; (at = words.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

Callee tensor_member(std::string_view name) {
  const auto rows = rows_at(std::string(".").append(name));
  const bool is_property = !rows.empty() && rows.front()->spelling == Spelling::kProperty;
  return {is_property ? Route::kProperty : Route::kMethod, name, rows};
}

Callee operator_op(std::string_view name) { return {Route::kOperator, name, ops_named(name)}; }

Callee function_at(std::string_view path) {
  if (path.starts_with(kAten)) return {Route::kAten, path.substr(kAten.size()), rows_at(path)};
  return {Route::kFunction, path.substr(path.rfind('.') + 1), rows_at(path)};
}

Object torch_global(const std::string& path) {
  constexpr std::string_view kTorch = "torch.";
  if (is_module(path)) return make_global(path);
  if (!path.starts_with(kTorch)) {
    refuse(fmt::format("importing '{}' is not supported: a script has only torch", path));
  }
  if (auto constant = torch_constant(std::string_view(path).substr(kTorch.size()))) {
    return std::move(*constant);
  }
  if (rows_at(path).empty() && !is_builtin(path)) refuse_unknown_op(path);
  return make_global(path);
}

std::optional<Object> builtin_named(const std::string& name) {
  if (is_builtin(name) || is_exception_class(name)) return make_global(name);
  if (name == "Ellipsis") return Object{Ellipsis{}};
  if (is_one_of(name, kUnsupportedBuiltins)) {
    refuse(fmt::format("the builtin '{}' is not supported", name));
  }
  return std::nullopt;
}

bool is_module(std::string_view path) {
  return is_one_of(path, "torch torch.nn torch.nn.functional torch.ops torch.ops.aten");
}

bool is_class(std::string_view path) {
  return is_exception_class(path) || path.starts_with("torch.return_types.") ||
         path.starts_with("torch.storage.") ||
         is_one_of(path,
                   "NoneType bool complex ellipsis float int list str tuple type torch.Size "
                   "torch.Tensor torch.dtype torch.memory_format");
}

bool is_exception_class(std::string_view path) { return is_subclass(path, "BaseException"); }

bool is_subclass(std::string_view exception_class, std::string_view base) {
  if (exception_class == base) return true;
  const auto parent = base_of(exception_class);
  return parent && is_subclass(*parent, base);
}

void refuse_unknown_op(std::string_view name) {
  refuse(fmt::format("unknown op '{}'; 'stridecheck ops' lists those there are", name));
}

}  // namespace stridecheck::script
