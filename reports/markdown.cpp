#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "reports/formats.hpp"
#include "reports/text.hpp"
#include "reports/wording.hpp"

namespace stridecheck {
namespace {

// GitHub drops a job summary of more than 1 MiB. These keep one well under it.
constexpr int kMostFindingsInFull = 20;
constexpr int kMostLines = 100;
constexpr size_t kLongestLine = 600;
constexpr size_t kLongestScript = 4000;

/// One line that starts no markup, link or table cell.
std::string prose(std::string_view line) {
  constexpr std::string_view kMarkup = "\\`*_[]<>&|~$#!@";
  const std::string text = clipped(line, kLongestLine);
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto next = static_cast<unsigned char>(text[at + 1]);
    const bool may_link =
        (text[at] == '.' || text[at] == ':') && (std::isalpha(next) || next == '/');
    if (may_link || kMarkup.find(text[at]) != std::string_view::npos) result += '\\';
    result += text[at];
  }
  return result;
}

/// A code block whose fence is longer than any run of backticks in it.
std::string fenced(std::string_view language, std::string_view text) {
  std::string fence = "```";
  size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    if (run == fence.size()) fence += '`';
  }
  return fmt::format("{0}{1}\n{2}{0}\n\n", fence, language, prefixed(text, "", ""));
}

/// The first of `lines`, and how many others there are.
std::string first_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (int i = 0; i < kMostLines && i < std::ssize(lines); ++i) text += lines[i] + '\n';
  if (std::ssize(lines) > kMostLines) {
    text += fmt::format("\nAnd {} more, in `report.html`.\n", lines.size() - kMostLines);
  }
  return lines.empty() ? "" : text + '\n';
}

std::string in_full(const Finding& finding) {
  return fmt::format("### {}\n\n{}, in `{}`\n\n{}{}", prose(title_of(finding)),
                     counted(finding.count, "hit"), reproducer_path(finding),
                     fenced("python", clipped(finding.program, kLongestScript)),
                     fenced("text", sides_of(finding, "")));
}

std::string table(std::string_view heading, std::string_view last_column,
                  const std::vector<std::string>& rows) {
  if (rows.empty()) return "";
  return fmt::format("### {}\n\n| Op | Facet | Id | Hits | {} |\n|---|---|---|--:|---|\n{}",
                     heading, last_column, first_lines(rows));
}

}  // namespace

std::string summary_markdown(const Report& report) {
  const Verdict verdict = verdict_of(report);
  std::string text =
      fmt::format("## {}: {}\n\n{}, from seed {}. To repeat the run:\n\n{}", verdict.word,
                  prose(verdict.sentence), totals_of(report), report.seed,
                  fenced("sh", clipped(report.command, kLongestScript)));
  std::vector<std::string> remarks;
  for (const std::string& remark : remarks_on(report)) remarks.push_back("- " + prose(remark));
  text += first_lines(remarks);

  std::vector<std::string> others;
  std::vector<std::string> known;
  int shown = 0;
  for (const Finding& finding : report.findings) {
    if (!finding.known && ++shown <= kMostFindingsInFull) {
      text += in_full(finding);
      continue;
    }
    (finding.known ? known : others)
        .push_back(fmt::format(
            "| {} | {} | `{}` | {} | {} |", prose(finding.op), name_of(finding.facet), finding.id,
            finding.count, finding.known ? prose(finding.reason) : fmt::to_string(finding.steps)));
  }
  return text + table("More findings", "Steps", others) + table("Known findings", "Reason", known);
}

}  // namespace stridecheck
