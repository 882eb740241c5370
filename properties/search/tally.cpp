#include "properties/search/tally.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "properties/generators/draw.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

constexpr std::array<std::string_view, 10> kRanks{"0", "1", "2", "3", "4",
                                                  "5", "6", "7", "8", "9+"};
constexpr std::array<std::string_view, 7> kLayouts{
    "empty",         "expanded", "contiguous",           "contiguous with an offset",
    "channels-last", "permuted", "gapped or overlapping"};

// A row's columns. Each op has two, for returning and raising; the rules' come last.
constexpr size_t kPrograms = 0;
constexpr size_t kSteps = 1;
constexpr size_t kFirstRank = 2;
constexpr size_t kFirstDType = kFirstRank + kRanks.size();
constexpr size_t kFirstLayout = kFirstDType + kDTypeNames.size();
constexpr size_t kFirstOp = kFirstLayout + kLayouts.size();

size_t op_column(const Op& op, bool raised) { return kFirstOp + 2 * op.index + raised; }
size_t rule_column(size_t rule) { return kFirstOp + 2 * all_ops().size() + rule; }

/// A position in kLayouts.
size_t layout_kind(const TensorState& tensor) {
  const int64_t count = tensor.numel();
  if (count == 0) return 0;
  if (tensor.contiguity.row_major) return tensor.offset == 0 ? 2 : 3;
  if (is_expanded(tensor)) return 1;
  if (tensor.contiguity.channels_last || tensor.contiguity.channels_last_3d) return 4;
  int64_t span = 1;
  for (size_t d = 0; d < tensor.sizes.size(); ++d)
    span += (tensor.sizes[d] - 1) * tensor.strides[d];
  return span == count ? 5 : 6;
}

}  // namespace

Tally::Tally(int workers, const Vocabulary& vocabulary)
    : vocabulary_(vocabulary),
      workers_(workers),
      columns_(rule_column(rule_book().undefined.size())),
      counters_(workers * columns_) {}

void Tally::add(int worker, size_t column) const {
  std::atomic<int64_t>& counter = counters_[worker * columns_ + column];
  counter.store(counter.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

int64_t Tally::total(size_t column) const {
  int64_t sum = 0;
  for (int worker = 0; worker < workers_; ++worker) sum += counters_[worker * columns_ + column];
  return sum;
}

int64_t Tally::programs() const { return total(kPrograms); }

void Tally::count(int worker, const Trace& trace) const {
  add(worker, kPrograms);
  const std::vector<UndefinedRule>& rules = rule_book().undefined;
  for (size_t index = 0; index < trace.program.size(); ++index) {
    const Step& step = trace.program[index];
    const Record& record = trace.records[index];
    if (!vocabulary_.tests(*step.op)) continue;
    add(worker, kSteps);
    if (record.undefined != Undefined::kNothing) {
      add(worker,
          rule_column(std::ranges::find(rules, record.rule, &UndefinedRule::name) - rules.begin()));
    }
    if (!record.expected.ran) continue;
    add(worker, op_column(*step.op, !record.expected.outcome.returned()));
    for_each_operand(step, [&](Ref ref) {
      const TensorState& operand = *trace.records[ref.step].expected.find(ref);
      add(worker, kFirstRank + std::min(operand.sizes.size(), kRanks.size() - 1));
      add(worker, kFirstDType + static_cast<size_t>(operand.dtype));
      add(worker, kFirstLayout + layout_kind(operand));
    });
  }
}

void Tally::add_to(Report& report) const {
  report.programs += programs();
  report.steps += total(kSteps);
  const auto add_counts = [&](Counts& counts, const auto& names, size_t column) {
    for (const std::string_view name : names) counts[std::string(name)] += total(column++);
  };
  add_counts(report.coverage.ranks, kRanks, kFirstRank);
  add_counts(report.coverage.dtypes, kDTypeNames, kFirstDType);
  add_counts(report.coverage.layouts, kLayouts, kFirstLayout);
  for (const Op& op : all_ops()) {
    if (!vocabulary_.tests(op)) continue;
    OpCount& count = report.ops[std::string(op.name)];
    count.ok += total(op_column(op, false));
    count.error += total(op_column(op, true));
  }
  const std::vector<UndefinedRule>& rules = rule_book().undefined;
  for (size_t rule = 0; rule < rules.size(); ++rule) {
    const int64_t steps = total(rule_column(rule));
    if (steps > 0) report.coverage.undefined[std::string(rules[rule].name)] += steps;
    report.undefined_steps += steps;
  }
}

}  // namespace stridecheck
