#include "oracle/script/printer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <span>
#include <utility>
#include <vector>

namespace stridecheck {
namespace {

std::string float_literal(double value) {
  if (std::isnan(value)) return R"(float("nan"))";
  if (std::isinf(value)) return value > 0 ? R"(float("inf"))" : R"(float("-inf"))";
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

void append_lists(std::string& text, std::span<const int64_t> sizes, const Number*& next) {
  if (sizes.empty()) {
    text += python_literal(*next++);
    return;
  }
  text += '[';
  for (int64_t i = 0; i < sizes.front(); ++i) {
    if (i > 0) text += ", ";
    append_lists(text, sizes.subspan(1), next);
  }
  text += ']';
}

/// Writes any alternative of Value or Index.
struct ValueWriter {
  const Program& program;

  std::string operator()(None) const { return "None"; }
  std::string operator()(Ellipsis) const { return "..."; }
  std::string operator()(Ref ref) const { return variable_name(program, ref); }
  std::string operator()(bool value) const { return python_literal(value); }
  std::string operator()(int64_t value) const { return python_literal(value); }
  std::string operator()(double value) const { return python_literal(value); }
  std::string operator()(const Number& number) const { return python_literal(number); }
  std::string operator()(const Ints& items) const { return python_tuple(items); }
  std::string operator()(const std::string& text) const { return fmt::format("{:?}", text); }
  std::string operator()(const Data& data) const { return python_lists(data); }
  std::string operator()(DType dtype) const { return fmt::format("torch.{}", name_of(dtype)); }
  std::string operator()(MemoryFormat format) const {
    return fmt::format("torch.{}", name_of(format));
  }
  std::string operator()(const Refs& refs) const {
    std::vector<std::string> names;
    for (const Ref ref : refs) names.push_back((*this)(ref));
    return fmt::format("[{}]", fmt::join(names, ", "));
  }
  std::string operator()(const Slice& slice) const {
    const auto bound = [](std::optional<int64_t> value) {
      return value ? fmt::to_string(*value) : "";
    };
    const std::string range = bound(slice.start) + ':' + bound(slice.stop);
    return slice.step ? range + ':' + bound(slice.step) : range;
  }
  std::string operator()(const Subscript& subscript) const {
    std::vector<std::string> items;
    for (const Index& index : subscript) items.push_back(std::visit(*this, index));
    // Alone, a list of lists would act as a tuple of them.
    if (items.size() == 1 && items[0].starts_with("[[")) return items[0] + ',';
    return items.empty() ? "()" : fmt::to_string(fmt::join(items, ", "));
  }
};

/// Each argument that a call spells out. Defaults are left out, and what follows one goes by
/// keyword.
std::vector<std::string> written_arguments(const Step& step, const ValueWriter& write) {
  std::vector<std::string> written;
  bool by_keyword = false;
  for (size_t i = 0; i < step.arguments.size(); ++i) {
    const Param& param = step.op->params[i];
    const bool is_default = step.arguments[i] == param.default_value;
    by_keyword = by_keyword || is_default || param.keyword_only;
    if (is_default) continue;
    std::string text = std::visit(write, step.arguments[i]);
    if (param.spread) text = text.substr(1, text.size() - 2);
    written.push_back(by_keyword ? fmt::format("{}={}", param.name, text) : text);
  }
  return written;
}

std::string call_text(const Op& op, std::span<const std::string> arguments) {
  const auto function = [&](std::string_view module) {
    return fmt::format("{}.{}({})", module, op.name, fmt::join(arguments, ", "));
  };
  switch (op.spelling) {
    case Spelling::kMethod:
    case Spelling::kMethodOnly:
      return fmt::format("{}.{}({})", arguments[0], op.name, fmt::join(arguments.subspan(1), ", "));
    case Spelling::kFunction:
      return function("torch");
    case Spelling::kFunctional:
      return function("torch.nn.functional");
    case Spelling::kAten:
      return function("torch.ops.aten");
    case Spelling::kProperty:
      return fmt::format("{}.{}", arguments[0], op.name);
    case Spelling::kSubscript:
      break;
  }
  const std::string item = fmt::format("{}[{}]", arguments[0], arguments[1]);
  return op.effect == Effect::kWrite ? fmt::format("{} = {}", item, arguments[2]) : item;
}

}  // namespace

std::string variable_name(const Program& program, Ref ref) {
  const Returns returns = program[ref.step].op->returns;
  const bool is_one_of_many = returns == Returns::kTuple || returns == Returns::kValuesAndIndices;
  return is_one_of_many ? fmt::format("t{}[{}]", ref.step, ref.item) : fmt::format("t{}", ref.step);
}

std::string python_literal(const Number& number) {
  return std::visit(
      Overloaded{[](bool value) -> std::string { return value ? "True" : "False"; },
                 [](int64_t value) { return fmt::to_string(value); },
                 [](double value) { return float_literal(value); },
                 // `a + bj` would lose the sign of a zero, and turn an infinite part into NaN.
                 [](std::complex<double> value) {
                   return fmt::format("complex({}, {})", float_literal(value.real()),
                                      float_literal(value.imag()));
                 }},
      number);
}

std::string python_tuple(const Ints& items) {
  return fmt::format("({}{})", fmt::join(items, ", "), items.size() == 1 ? "," : "");
}

std::string python_lists(const Data& data) {
  std::string text;
  const Number* next = data.items.data();
  append_lists(text, data.sizes, next);
  return text;
}

std::string print_signature(const Op& op) {
  std::vector<std::string> params;
  bool past_positional = false;
  for (const Param& param : op.params) {
    if (param.keyword_only && !std::exchange(past_positional, true)) params.emplace_back("*");
    params.push_back(
        fmt::format("{}{}", param.spread ? "*" : "", param.name == "self" ? "x" : param.name));
    if (param.default_value)
      params.back() += '=' + std::visit(ValueWriter{{}}, *param.default_value);
  }
  return call_text(op, params);
}

std::string print_step(const Program& program, int32_t index) {
  const Step& step = program[index];
  const std::string call = call_text(*step.op, written_arguments(step, ValueWriter{program}));
  return step.op->returns == Returns::kNothing ? call : fmt::format("t{} = {}", index, call);
}

}  // namespace stridecheck
