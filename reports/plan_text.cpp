#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

#include "reports/plan_output.hpp"

namespace stridecheck {
namespace {

using strided::plan::Node;
using strided::plan::to_string;
using Row = std::array<std::string, 5>;

std::string aligned(const std::vector<Row>& rows) {
  std::array<size_t, 4> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      text.append(row[i]).append(widths[i] + 2 - row[i].size(), ' ');
    }
    text.append(row.back()).append("\n");
  }
  return text;
}

}  // namespace

std::string plan_text(const strided::plan::Plan& plan) {
  std::vector<Row> rows{{"index", "name", "operation", "input shapes", "output shapes"}};
  std::string copies;
  for (size_t index = 0; index < plan.nodes.size(); ++index) {
    const Node& node = plan.nodes[index];
    rows.push_back({fmt::to_string(index), fmt::format("n{}", index),
                    std::string(name_of(node.layer)), "x=" + to_string(node.input),
                    "out=" + to_string(node.output)});
    if (node.copied_bytes == 0) continue;
    fmt::format_to(std::back_inserter(copies), "Copy: n{} ({}) copies {} bytes per example\n",
                   index, name_of(node.layer), fmt::group_digits(node.copied_bytes));
  }
  return fmt::format("Network: {} -> {}  dtype=float32\n{}\nParameters: {}\n{}",
                     to_string(plan.input), to_string(plan.output), aligned(rows),
                     fmt::group_digits(plan.parameters), copies);
}

std::string plan_error_text(const strided::plan::PlanError& error, const PlanFile& file,
                            std::string_view file_name) {
  const auto node = error.node();
  if (!node) return fmt::format("{}: {}\n", file_name, error.what());
  return fmt::format("{0}:{1}: {2} at n{3} ({4}, line {1}): {5}\n", file_name, file.line(*node),
                     name_of(error.code()), *node, file.operation(*node), error.cause());
}

}  // namespace stridecheck
