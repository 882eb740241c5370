#include "properties/rules/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace stridecheck {

// Each is defined in the file of its name.
void add_general_rules(RuleBook& book);
void add_elementwise_rules(RuleBook& book);
void add_factory_rules(RuleBook& book);
void add_shape_rules(RuleBook& book);
void add_random_rules(RuleBook& book);
void add_indexing_rules(RuleBook& book);
void add_view_rules(RuleBook& book);
void add_write_rules(RuleBook& book);
void add_reduction_rules(RuleBook& book);
void add_matmul_rules(RuleBook& book);

const RuleBook& rule_book() {
  static const RuleBook book = [] {
    RuleBook rules;
    add_general_rules(rules);
    add_elementwise_rules(rules);
    add_factory_rules(rules);
    add_shape_rules(rules);
    add_random_rules(rules);
    add_indexing_rules(rules);
    add_view_rules(rules);
    add_write_rules(rules);
    add_reduction_rules(rules);
    add_matmul_rules(rules);
    std::ranges::stable_sort(rules.undefined, std::greater(), &UndefinedRule::scope);
    return rules;
  }();
  return book;
}

namespace {

struct RulesOfOp {
  std::vector<const UndefinedRule*> undefined;
  const ValueRule* values;
};

RulesOfOp find_rules(const Op& op) {
  const RuleBook& book = rule_book();
  const auto values = std::ranges::find(book.values, op.value_rule, &ValueRule::name);
  if (values == book.values.end()) {
    throw std::logic_error(fmt::format("{} names no value rule: {}", op.overload, op.value_rule));
  }
  RulesOfOp rules{{}, &*values};
  const auto names_op = [&](std::string_view name) { return name == op.name || name == op.family; };
  for (const UndefinedRule& rule : book.undefined) {
    if (rule.ops.empty() || std::ranges::any_of(rule.ops, names_op))
      rules.undefined.push_back(&rule);
  }
  return rules;
}

const RulesOfOp& rules_of(const Op& op) {
  static const std::vector<RulesOfOp> by_op = [] {
    std::vector<RulesOfOp> all;
    for (const Op& each : all_ops()) all.push_back(find_rules(each));
    return all;
  }();
  return by_op[op.index];
}

}  // namespace

std::span<const UndefinedRule* const> undefined_rules_for(const Op& op) {
  return rules_of(op).undefined;
}

const ValueRule& value_rule_for(const Op& op) { return *rules_of(op).values; }

const TensorState* Call::source() const {
  for (const std::string_view name : {"source", "src", "values", "value"}) {
    if (const TensorState* found = operand(name)) return found;
  }
  return nullptr;
}

std::optional<int64_t> Call::size_along(std::string_view dim_name) const {
  const auto* given = step.find<int64_t>(dim_name);
  const int64_t rank = self().rank();
  if (!given || *given < -rank || *given >= rank) return std::nullopt;
  return self().sizes[*given < 0 ? *given + rank : *given];
}

}  // namespace stridecheck
