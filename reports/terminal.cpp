#include "reports/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "reports/text.hpp"
#include "reports/wording.hpp"

namespace stridecheck {
namespace {

using enum TerminalStyle::Ink;

constexpr int kMostFindingsInFull = 50;
constexpr size_t kLongestProgram = 8000;
constexpr std::string_view kGutter = "  | ";

using OpCounts = std::vector<std::pair<std::string, OpCount>>;

/// A heading and a line for each op, all of one width.
std::vector<std::string> column_of(std::span<const OpCounts::value_type> ops) {
  std::array<size_t, 3> widths{2, 2, 5};
  for (const auto& [name, count] : ops) {
    widths = {std::max(widths[0], name.size()),
              std::max(widths[1], fmt::formatted_size("{}", count.ok)),
              std::max(widths[2], fmt::formatted_size("{}", count.error))};
  }
  const auto line = [&](std::string_view name, auto ok, auto error) {
    return fmt::format("{:<{}} {:>{}} {:>{}}", name, widths[0], ok, widths[1], error, widths[2]);
  };
  std::vector<std::string> lines{line("op", "ok", "error")};
  for (const auto& [name, count] : ops) lines.push_back(line(name, count.ok, count.error));
  return lines;
}

/// The ops in `count` columns, which read downward.
std::vector<std::string> in_columns(const OpCounts& ops, size_t count) {
  const size_t height = (ops.size() + count - 1) / count;
  std::vector<std::string> lines(height + 1);
  for (size_t first = 0; first < ops.size(); first += height) {
    const auto column =
        column_of(std::span(ops).subspan(first, std::min(height, ops.size() - first)));
    for (size_t row = 0; row < column.size(); ++row) {
      lines[row].append(first > 0 ? kGutter : "").append(column[row]);
    }
  }
  return lines;
}

std::string op_table(const Report& report, const TerminalStyle& style) {
  constexpr size_t kShortestColumn = 8;
  constexpr size_t kMostColumns = 8;
  const OpCounts ops(report.ops.begin(), report.ops.end());
  if (ops.empty()) return "";
  size_t count = std::clamp<size_t>(ops.size() / kShortestColumn, 1, kMostColumns);
  std::vector<std::string> lines = in_columns(ops, count);
  while (count > 1 && std::ssize(lines.front()) > style.columns) lines = in_columns(ops, --count);
  lines.front() = style.paint(kBold, lines.front());
  return fmt::format("{}\n\n", fmt::join(lines, "\n"));
}

std::string findings_text(const Report& report, const TerminalStyle& style) {
  std::string in_full;
  std::string in_brief;
  std::string known;
  int shown = 0;
  for (const Finding& finding : report.findings) {
    const std::string heading = fmt::format(
        "{} (id {}, hits: {})", style.paint(finding.known ? kYellow : kRed, title_of(finding)),
        finding.id, finding.count);
    if (finding.known) {
      known += fmt::format("known: {}{}{}\n", heading, finding.reason.empty() ? "" : ": ",
                           finding.reason);
    } else if (++shown > kMostFindingsInFull) {
      in_brief += fmt::format("also: {}\n", heading);
    } else {
      in_full += fmt::format("{}\n\n{}\n{}\n", heading,
                             prefixed(clipped(finding.program, kLongestProgram), "    ", "    "),
                             sides_of(finding, "  "));
    }
  }
  const std::string lines = in_brief + known;
  return in_full + lines + (lines.empty() ? "" : "\n");
}

}  // namespace

std::string terminal_text(const Report& report, const std::filesystem::path& folder,
                          const TerminalStyle& style) {
  const Report shown = printable(report);
  std::string text = op_table(shown, style) + findings_text(shown, style);
  for (const std::string& remark : remarks_on(shown)) text += fmt::format("note: {}\n", remark);
  text += fmt::format("{}\nrepeat with: {}\n", totals_of(shown), shown.command);
  if (!folder.empty()) {
    text += fmt::format("report: {}\n", printable_line((folder / "report.html").string()));
  }
  const Verdict verdict = verdict_of(shown);
  const auto ink = std::array{kGreen, kRed, kYellow}[static_cast<size_t>(verdict.kind)];
  return text + fmt::format("{}: {}\n", style.paint(ink, verdict.word), verdict.sentence);
}

}  // namespace stridecheck
