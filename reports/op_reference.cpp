#include "reports/op_reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "oracle/script/printer.hpp"
#include "properties/generators/vocabulary.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

/// Why an aliasing overload is in no row.
std::string_view reason_not_covered(std::string_view overload) {
  struct Reason {
    std::vector<std::string_view> overloads_holding;
    std::string_view text;
  };
  static const std::vector<Reason> kReasons{
      {{"Dimname", "dimname", "names", "rename", "align_"}, "named dims are out of scope"},
      {{"nested", "jagged"}, "nested tensors are out of scope"},
      {{"sparse", "indices", "values", "coalesce"}, "sparse tensors are out of scope"},
      {{"_dual", "_fw_primal", "lift"}, "autograd and tracing are out of scope"},
      {{"pin_memory", "to.device", "_autocast", "cuda", "cpu"}, "devices are out of scope"},
      {{"Storage"}, "it takes a storage, which programs do not hold"}};
  static const std::map<std::string_view, std::string_view> kExactly{
      {"linalg_diagonal", "diagonal() with the last two dims as its defaults"},
      {"set_.source_Tensor_storage_offset", "set_() and then as_strided_()"},
      {"slice_inverse", "a helper of PyTorch's functionalisation, which calls as_strided()"},
      {"narrow.Tensor", "narrow() with its start read from a tensor"},
      {"tensor_split.tensor_indices_or_sections",
       "tensor_split() with its cuts read from a tensor"},
      {"to.other", "checked as type_as()"}};
  if (const auto found = kExactly.find(overload); found != kExactly.end()) return found->second;
  for (const auto& [parts, text] : kReasons) {
    const auto holds = [&](std::string_view part) {
      return overload.find(part) != std::string_view::npos;
    };
    if (std::ranges::any_of(parts, holds)) return text;
  }
  return overload.starts_with('_') ? "private to PyTorch" : "not implemented";
}

using Groups = std::map<std::string_view, std::vector<std::string_view>>;

Groups not_covered(const std::vector<std::string>& aliasing) {
  Groups by_reason;
  for (const std::string& overload : aliasing) {
    if (std::ranges::count(all_ops(), overload, &Op::overload) > 0) continue;
    by_reason[reason_not_covered(overload)].push_back(overload);
  }
  return by_reason;
}

/// The first row of each op in a family, by name.
std::map<std::string_view, const Op*> ops_in(std::string_view family) {
  std::map<std::string_view, const Op*> ops;
  for (const Op& op : all_ops()) {
    if (op.family == family) ops.try_emplace(op.name, &op);
  }
  return ops;
}

std::string value_rules_of(const Op& first) {
  std::set<std::string_view> rules;
  for (const Op* op : ops_named(first.name)) rules.insert(op->value_rule);
  return fmt::to_string(fmt::join(rules, ", "));
}

std::string_view scope_text(Undefined scope) {
  if (scope == Undefined::kWording) return "the error's class and text";
  return scope == Undefined::kValues ? "the values written" : "the whole call";
}

std::string table_cell(std::string_view text) {
  std::string cell;
  for (const char letter : text)
    cell += letter == '|' ? std::string("\\|") : std::string(1, letter);
  return cell;
}

}  // namespace

std::string op_listing(const std::vector<std::string>& aliasing) {
  constexpr std::string_view kRow = "{:<22} {:<12} {}\n";
  std::string text = fmt::format(kRow, "op", "family", "values");
  for (const std::string_view family : op_families()) {
    for (const auto& [name, op] : ops_in(family))
      text += fmt::format(kRow, name, family, value_rules_of(*op));
  }
  text += "\nValue rules:\n";
  for (const ValueRule& rule : rule_book().values)
    text += fmt::format("  {}: {}\n", rule.name, rule.description);
  text += "\nAliasing ops in ATen's registry that are not covered:\n";
  for (const auto& [reason, overloads] : not_covered(aliasing)) {
    text += fmt::format("  {}: {}\n", reason, fmt::join(overloads, ", "));
  }
  return text;
}

std::string op_reference_page(const std::vector<std::string>& aliasing) {
  std::string page =
      "# Ops\n\nMade from the op table by `stridecheck ops --markdown`. The engine has each op "
      "under "
      "ATen's C++ name, scripts\ncan call it, and `stridecheck check` tests it. `--ops` takes the "
      "ops' and the families' names.\n";
  for (const std::string_view family : op_families()) {
    page += fmt::format("\n## {}\n\n| Op | Calls | Values |\n|---|---|---|\n", family);
    for (const auto& [name, first] : ops_in(family)) {
      std::vector<std::string> calls;
      for (const Op* op : ops_named(name)) {
        const std::string call = print_signature(*op);
        if (std::ranges::count(calls, call) == 0) calls.push_back(call);
      }
      page += fmt::format("| {} | `{}` | {} |\n", name, fmt::join(calls, "`<br>`"),
                          value_rules_of(*first));
    }
  }
  page += "\n## Value rules\n\n| Rule | The subject's values must be |\n|---|---|\n";
  for (const ValueRule& rule : rule_book().values) {
    page += fmt::format("| {} | {} |\n", rule.name, table_cell(rule.description));
  }
  page +=
      "\n## Undefined rules\n\nWhere LibTorch is no reference. `tests/corpus/undefined/` has a "
      "script "
      "for each that shows it.\n\n| Rule | Ops | Not compared | Because |\n|---|---|---|---|\n";
  for (const UndefinedRule& rule : rule_book().undefined) {
    page += fmt::format("| {} | {} | {} | {} |\n", rule.name,
                        rule.ops.empty() ? "all" : fmt::to_string(fmt::join(rule.ops, ", ")),
                        scope_text(rule.scope), table_cell(rule.reason));
  }
  page += "\n## Aliasing ops in ATen that are not covered\n\n| Reason | Overloads |\n|---|---|\n";
  for (const auto& [reason, overloads] : not_covered(aliasing)) {
    page += fmt::format("| {} | `{}` |\n", reason, fmt::join(overloads, "`, `"));
  }
  return page;
}

}  // namespace stridecheck
