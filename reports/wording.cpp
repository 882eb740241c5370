#include "reports/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "oracle/program/op.hpp"
#include "reports/text.hpp"

namespace stridecheck {
namespace {

constexpr size_t kLongestSide = 4000;
constexpr size_t kMostNamesListed = 12;

template <class... Strings>
void make_lines(Strings&... texts) {
  ((texts = printable_line(texts)), ...);
}

template <class Map>
void make_keys_lines(Map& map) {
  Map changed;
  for (const auto& [key, value] : map) changed.emplace(printable_line(key), value);
  map = std::move(changed);
}

void make_printable(Finding& finding) {
  make_lines(finding.id, finding.op, finding.overload, finding.reason);
  for (auto* text : {&finding.program, &finding.reproducer, &finding.expected, &finding.actual}) {
    *text = printable(*text);
  }
}

std::string some_of(std::span<const std::string> names) {
  if (names.size() <= kMostNamesListed) return fmt::to_string(fmt::join(names, ", "));
  return fmt::format("{} and {} more", some_of(names.first(kMostNamesListed)),
                     names.size() - kMostNamesListed);
}

}  // namespace

Report printable(Report report) {
  make_lines(report.oracle, report.subject, report.command);
  for (auto* names : {&report.notes, &report.ignored_facets, &report.left_out.ops,
                      &report.left_out.dtypes, &report.left_out.facets}) {
    for (std::string& name : *names) make_lines(name);
  }
  make_keys_lines(report.ops);
  for (Finding& finding : report.findings) make_printable(finding);
  for (FixedFinding& fixed : report.fixed) make_lines(fixed.id, fixed.op);
  return report;
}

Verdict verdict_of(const Report& report) {
  using enum Verdict::Kind;
  const int64_t fresh = count_new_findings(report);
  const int64_t known = std::ssize(report.findings) - fresh;
  if (fresh > 0) {
    const std::string counts =
        known > 0 ? fmt::format("{} new, {} known", fresh, known) : fmt::to_string(fresh);
    return {
        kFail, "FAIL",
        fmt::format("{} diverges from {} (findings: {})", report.subject, report.oracle, counts)};
  }
  const std::string agreement =
      known > 0
          ? fmt::format("no new divergence from {} (known findings: {})", report.oracle, known)
          : "no divergence from " + report.oracle;
  if (report.interrupted) {
    return {kIncomplete, "INCOMPLETE",
            fmt::format("the run was interrupted; until then, {} showed {}", report.subject,
                        agreement)};
  }
  if (report.steps == 0) {
    return {kIncomplete, "INCOMPLETE",
            fmt::format("no step of {} was compared with {}", report.subject, report.oracle)};
  }
  return {kPass, "PASS", fmt::format("{} shows {}", report.subject, agreement)};
}

std::string totals_of(const Report& report) {
  const double undefined = 100.0 * static_cast<double>(report.undefined_steps) /
                           static_cast<double>(std::max<int64_t>(report.steps, 1));
  return fmt::format("{} programs, {} steps ({:.2f}% undefined) in {:.1f} s{}", report.programs,
                     report.steps, undefined, report.seconds,
                     report.interrupted ? ", interrupted" : "");
}

std::vector<std::string> remarks_on(const Report& report) {
  std::vector<std::string> remarks;
  if (report.shard_count > 1) {
    remarks.push_back(fmt::format("this is one of {} shards; 'stridecheck merge' joins them",
                                  report.shard_count));
  }
  const auto list = [&](std::string_view what, const std::vector<std::string>& names) {
    if (!names.empty()) remarks.push_back(fmt::format("{}: {}", what, some_of(names)));
  };
  list("facets ignored", report.ignored_facets);
  list("facets left out, as the subject lacks them", report.left_out.facets);
  list("dtypes left out, as the subject lacks them", report.left_out.dtypes);
  list("ops left out, as the subject lacks them", report.left_out.ops);
  remarks.insert(remarks.end(), report.notes.begin(), report.notes.end());
  for (const FixedFinding& fixed : report.fixed) {
    remarks.push_back(fmt::format("known finding {} ({}) is fixed", fixed.id, fixed.op));
  }
  return remarks;
}

std::string title_of(const Finding& finding) {
  return fmt::format("{} differs in {}", finding.op, name_of(finding.facet));
}

std::string sides_of(const Finding& finding, std::string_view margin) {
  // The bar keeps a line of a message from passing for one of ours, or for a command to a CI
  // runner.
  const auto side = [&](std::string_view label, const std::string& text) {
    return prefixed(clipped(text, kLongestSide), fmt::format("{}{:<10}", margin, label),
                    fmt::format("{}{:>10}", margin, "| "));
  };
  return side("expected:", finding.expected) + side("actual:", finding.actual);
}

std::string reproducer_path(const Finding& finding) {
  return fmt::format("reproducers/{}.py", finding.id);
}

std::string_view family_of(std::string_view op) {
  const auto rows = ops_named(op.substr(0, op.find('.')));
  return rows.empty() ? "other" : rows.front()->family;
}

}  // namespace stridecheck
