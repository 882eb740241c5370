// An explanation as a table for the terminal.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "oracle/script/printer.hpp"
#include "oracle/script/source.hpp"
#include "reports/explain/narration.hpp"
#include "reports/text.hpp"

namespace stridecheck {
namespace {

using enum TerminalStyle::Ink;

/// A longer call is clipped, and a longer shape pushes the rest of its own row aside.
constexpr size_t kWidestColumn = 44;
constexpr std::string_view kMargin = "      ";

struct Row {
  std::array<std::string, 8> cells;
  /// The last column, already painted, and any lines that follow the row.
  std::string made;
  std::string after;
};

size_t width_of(std::string_view text) { return std::ranges::count_if(text, starts_character); }

void fill_layout(Row& row, const ExplainedTensor& tensor) {
  row.cells[3] = python_tuple(tensor.state.sizes);
  row.cells[4] = python_tuple(tensor.state.strides);
  row.cells[5] = fmt::to_string(tensor.state.offset);
  row.cells[6] = contiguity_of(tensor.state);
  row.cells[7] = fmt::format("#{}", tensor.storage);
}

void add_rows(std::vector<Row>& rows, const Explanation& explanation, size_t index,
              const TerminalStyle& style) {
  const ExplainedStep& step = explanation.steps[index];
  Row row{{fmt::to_string(index + 1), fmt::to_string(step.source.location.line),
           clipped(call_of(explanation, index), kWidestColumn - 5)},
          what_it_made(step)};
  if (bytes_copied_by(step) > 0) row.made = style.paint(kYellow, row.made);
  if (step.made == Made::kError) {
    row.made = style.paint(kRed, row.made);
    row.after = '\n' + prefixed(printable(step.error), kMargin, kMargin) + '\n';
    for (const std::string& sentence : account_of_view(explanation, index)) {
      row.after += prefixed(sentence, kMargin, kMargin);
    }
    if (step.view_failure) row.after += '\n';
  }
  rows.push_back(std::move(row));
  for (size_t item = 0; item < std::min(step.results.size(), kMostResultsShown); ++item) {
    if (item > 0) rows.emplace_back();
    fill_layout(rows.back(), step.results[item]);
  }
  if (step.results.size() > kMostResultsShown) {
    rows.emplace_back().cells[3] =
        fmt::format("and {} more", step.results.size() - kMostResultsShown);
  }
}

}  // namespace

std::string explanation_text(const Explanation& explanation, const TerminalStyle& style) {
  std::vector<Row> rows{
      {{"step", "line", "call", "shape", "strides", "offset", "contiguous", "storage"}, "result"}};
  for (size_t index = 0; index < explanation.steps.size(); ++index) {
    add_rows(rows, explanation, index, style);
  }
  std::array<size_t, 8> widths{};
  for (const Row& row : rows) {
    for (size_t column = 0; column < widths.size(); ++column) {
      widths[column] = std::clamp(width_of(row.cells[column]), widths[column], kWidestColumn);
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (size_t column = 0; column < widths.size(); ++column) {
      line += fmt::format("{:<{}}  ", row.cells[column], widths[column]);
    }
    line += row.made;
    line.erase(line.find_last_not_of(' ') + 1);
    text += (text.empty() ? style.paint(kBold, line) : line) + '\n' + row.after;
  }
  if (!text.ends_with("\n\n")) text += '\n';
  return text + style.paint(kBold, copying_of(explanation)) + '\n';
}

}  // namespace stridecheck
