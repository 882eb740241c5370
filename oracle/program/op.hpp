#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/program/value.hpp"

namespace stridecheck {

/// What a call does to memory.
enum class Effect : uint8_t {
  kView,      ///< Touches no element, so its operands may be of any size.
  kCompute,   ///< Reads or makes elements, and changes no operand.
  kWrite,     ///< Changes the elements of `out` if it has one, or else of its first operand.
  kRelayout,  ///< Changes the layout or storage of its first operand.
};

/// How Python writes the call.
enum class Spelling : uint8_t {
  kMethod,      ///< `x.name(...)`, and `torch.name(x, ...)` too.
  kMethodOnly,  ///< `x.name(...)`.
  kFunction,    ///< `torch.name(...)`.
  kFunctional,  ///< `torch.nn.functional.name(...)`.
  kAten,        ///< `torch.ops.aten.name(...)`.
  kProperty,    ///< `x.name`.
  kSubscript,   ///< `x[...]`, or `x[...] = value` if it writes.
};

/// What Python hands back.
enum class Returns : uint8_t { kTensor, kTuple, kValuesAndIndices, kNumber, kNothing };

/// What a row of the op table says besides its parameters. Each function gives a changed copy.
struct Traits {
  std::string_view family;
  Effect effect = Effect::kCompute;
  Spelling spelling = Spelling::kMethod;
  Returns returns = Returns::kTensor;
  /// The name of the rule, in properties/rules/, by which result values are compared.
  std::string_view value_rule = "exact";
  /// Python's name, where it is not ATen's.
  std::string_view python_name;

  template <class T>
  constexpr Traits with(T Traits::* member, T value) const {
    Traits changed = *this;
    changed.*member = value;
    return changed;
  }
  constexpr Traits does(Effect value) const { return with(&Traits::effect, value); }
  constexpr Traits spelled(Spelling value) const { return with(&Traits::spelling, value); }
  constexpr Traits returning(Returns value) const { return with(&Traits::returns, value); }
  constexpr Traits values(std::string_view rule) const { return with(&Traits::value_rule, rule); }
  constexpr Traits named(std::string_view name) const { return with(&Traits::python_name, name); }
};

struct Param {
  /// As in ATen's schema, which is also Python's keyword (`input` for `self` in a function).
  std::string_view name;
  /// The name of the drawer, in properties/generators/, that makes arguments for it.
  std::string_view role;
  /// Which alternative of Value it takes.
  size_t type = 0;
  bool accepts_none = false;
  bool keyword_only = false;
  /// Python takes the items as separate arguments: `torch.broadcast_tensors(a, b)`.
  bool spread = false;
  std::optional<Value> default_value;
};

/// One ATen overload, as Python spells it: a row of the op table.
struct Op : Traits {
  /// Its position in `all_ops()`.
  size_t index = 0;
  /// Python's name, such as "view" or "getitem". Overloads share it.
  std::string_view name;
  /// ATen's name and overload, such as "view.dtype".
  std::string_view overload;
  std::vector<Param> params;

  /// Whether it draws from the generator of random numbers, or seeds it.
  bool is_random() const { return family == "random"; }

  std::optional<size_t> find_param(std::string_view param_name) const {
    for (size_t position = 0; position < params.size(); ++position) {
      if (params[position].name == param_name) return position;
    }
    return std::nullopt;
  }
};

/// The op table. Its rows are in oracle/program/table/.
std::span<const Op> all_ops();

/// The rows with this Python name, in the order in which a call should try them.
std::span<const Op* const> ops_named(std::string_view name);

/// The first row for this overload. Throws std::out_of_range if there is none.
const Op& op_for(std::string_view overload);

/// The position of T among Value's alternatives, to compare with `Param::type`.
template <class T>
inline constexpr size_t kTypeIndex = []<class... Types>(std::variant<Types...>*) {
  size_t index = 0;
  (void)((std::is_same_v<T, Types> || (++index, false)) || ...);
  return index;
}(static_cast<Value*>(nullptr));

}  // namespace stridecheck
