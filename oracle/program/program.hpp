#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "oracle/program/op.hpp"
#include "oracle/program/value.hpp"

namespace stridecheck {

/// One call. It has an argument for every parameter of its op, defaults included.
struct Step {
  const Op* op = nullptr;
  std::vector<Value> arguments;

  /// The argument for the parameter `name`, or null if there is no such parameter or it is no T.
  template <class T>
  const T* find(std::string_view name) const {
    const auto position = op->find_param(name);
    return position ? std::get_if<T>(&arguments[*position]) : nullptr;
  }

  bool operator==(const Step&) const = default;
};

/// Straight-line tensor code. Inputs are made by steps too.
using Program = std::vector<Step>;

/// Calls `visit` with every Ref in a Value, const or not.
template <class SomeValue, class Visitor>
void for_each_ref(SomeValue& value, Visitor&& visit) {
  if (auto* ref = std::get_if<Ref>(&value)) {
    visit(*ref);
  } else if (auto* refs = std::get_if<Refs>(&value)) {
    for (auto& item : *refs) visit(item);
  } else if (auto* subscript = std::get_if<Subscript>(&value)) {
    for (auto& index : *subscript) {
      if (auto* item = std::get_if<Ref>(&index)) visit(*item);
    }
  }
}

/// Calls `visit` with every Ref in a Step, const or not, in the order of its parameters.
template <class SomeStep, class Visitor>
void for_each_operand(SomeStep& step, Visitor&& visit) {
  for (auto& argument : step.arguments) for_each_ref(argument, visit);
}

/// The tensor that a step changes, if it changes one.
inline std::optional<Ref> target_of(const Step& step) {
  if (step.op->effect != Effect::kWrite && step.op->effect != Effect::kRelayout) return {};
  const Ref* out = step.find<Ref>("out");
  return out ? *out : std::get<Ref>(step.arguments.front());
}

}  // namespace stridecheck
