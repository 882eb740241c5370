#include "properties/generators/vocabulary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

namespace stridecheck {
namespace {

/// Whether a new shape can be had with no copy turns on every size and stride at once, so these two
/// have far more cases than any other row.
size_t weight_of(const Op& op) { return op.overload == "view" || op.overload == "reshape" ? 8 : 1; }

}  // namespace

std::vector<std::string_view> op_families() {
  std::vector<std::string_view> families;
  for (const Op& op : all_ops()) {
    if (std::ranges::count(families, op.family) == 0) families.push_back(op.family);
  }
  return families;
}

Vocabulary::Vocabulary() : uses_(all_ops().size(), Use::kDrawn) {
  for (size_t code = 0; code < kDTypeNames.size(); ++code)
    dtypes_.push_back(static_cast<DType>(code));
  fill_lottery();
}

void Vocabulary::test_only(std::span<const std::string> names) {
  const std::vector<std::string_view> families = op_families();
  for (const std::string& name : names) {
    if (!ops_named(name).empty() || std::ranges::count(families, name) > 0) continue;
    std::set<std::string_view> ops;
    for (const Op& op : all_ops()) ops.insert(op.name);
    throw std::invalid_argument(fmt::format("'{}' is no op or family.\nFamilies: {}\nOps: {}", name,
                                            fmt::join(families, ", "), fmt::join(ops, ", ")));
  }
  for (const Op& op : all_ops()) {
    const auto names_op = [&](const std::string& name) {
      return name == op.name || name == op.family;
    };
    if (!has(op) || std::ranges::any_of(names, names_op)) continue;
    uses_[op.index] = op.family == "factory" ? Use::kInput : Use::kScaffolding;
  }
  fill_lottery();
}

void Vocabulary::remove(const Op& op) {
  uses_[op.index] = Use::kNever;
  fill_lottery();
}

void Vocabulary::remove(DType dtype) { std::erase(dtypes_, dtype); }

void Vocabulary::restrict_to(const Declaration& declaration) {
  for (const Op& op : all_ops()) {
    if (!declaration.has(op)) uses_[op.index] = Use::kNever;
  }
  std::erase_if(dtypes_, [&](DType dtype) { return !declaration.has(dtype); });
  fill_lottery();
  if (dtypes_.empty()) {
    throw std::invalid_argument(
        fmt::format("the subject has none of the dtypes {}", fmt::join(kDTypeNames, ", ")));
  }
  if (!has(op_for("tensor")) && !has(op_for("zeros")))
    throw std::invalid_argument("the subject needs the op tensor or zeros, to make inputs");
  if (lottery_.empty()) throw std::invalid_argument("the subject has none of the ops to be tested");
}

bool Vocabulary::has(DType dtype) const { return std::ranges::count(dtypes_, dtype) > 0; }

void Vocabulary::fill_lottery() {
  // A family's share grows with the root of its rows, so that hundreds of elementwise overloads do
  // not crowd out the views that make their operands interesting.
  lottery_.clear();
  for (const std::string_view family : op_families()) {
    std::vector<const Op*> rows;
    for (const Op& op : all_ops()) {
      if (op.family == family && uses_[op.index] == Use::kDrawn) rows.push_back(&op);
    }
    if (rows.empty()) continue;
    const double share = family == "views" ? 100 : (family == "factory" ? 20 : 40);
    const auto tickets = static_cast<size_t>(std::ceil(share / std::sqrt(rows.size())));
    for (const Op* op : rows) lottery_.insert(lottery_.end(), tickets * weight_of(*op), op);
  }
}

}  // namespace stridecheck
