#include "reports/explain/narration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/script/printer.hpp"
#include "reports/text.hpp"

namespace stridecheck {
namespace {

/// "48 bytes", "3145728 bytes (3.0 MiB)".
std::string size_text(double bytes) {
  std::string text = fmt::format("{:.0f} byte{}", bytes, bytes == 1 ? "" : "s");
  std::string_view unit;
  for (const std::string_view larger : {"KiB", "MiB", "GiB", "TiB"}) {
    if (bytes < 1024) break;
    bytes /= 1024;
    unit = larger;
  }
  return unit.empty() ? text : fmt::format("{} ({:.1f} {})", text, bytes, unit);
}

std::string size_text(int64_t bytes) { return size_text(static_cast<double>(bytes)); }

/// With each line break, and the space around it, as one space.
std::string on_one_line(std::string_view text) {
  std::string line;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    line.append(text.substr(0, end)) += ' ';
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n", end), text.size()));
  }
  return printable_line(line.append(text));
}

}  // namespace

std::string call_of(const Explanation& explanation, size_t index) {
  const ExplainedStep& step = explanation.steps[index];
  std::string text = step.source.text;
  if (step.operand && step.operand->state.ref.step + size_t{1} == index) {
    const StepSource& last = explanation.steps[index - 1].source;
    if (last.variable.empty() && text.size() > last.text.size() && text.starts_with(last.text)) {
      text.replace(0, last.text.size(), "_");
    }
  }
  const std::string& variable = step.source.variable;
  return on_one_line(variable.empty() ? text : fmt::format("{} = {}", variable, text));
}

std::string what_it_made(const ExplainedStep& step) {
  const std::string and_copy = step.bytes > 0 ? ", copy of " + size_text(step.bytes) : "";
  switch (step.made) {
    case Made::kNew:
      return "new, " + size_text(step.bytes);
    case Made::kCopy:
      return "copy of " + size_text(step.bytes);
    case Made::kView:
      return step.results.size() == 1 ? "view" : counted(std::ssize(step.results), "view");
    case Made::kItself:
      return "the same tensor";
    case Made::kWrite:
      return "in place" + and_copy;
    case Made::kRelayout:
      return "new layout, in place" + and_copy;
    case Made::kNumber:
      return "a number";
    case Made::kNothing:
      return "no tensor";
    case Made::kError:
      break;
  }
  return "error";
}

std::string contiguity_of(const TensorState& tensor) {
  const Contiguity& is = tensor.contiguity;
  if (is.row_major) return "yes";
  if (is.channels_last) return "no (channels_last)";
  return is.channels_last_3d ? "no (channels_last_3d)" : "no";
}

std::vector<std::string> account_of_view(const Explanation& explanation, size_t index) {
  const ExplainedStep& step = explanation.steps[index];
  if (!step.view_failure) return {};
  const auto& [shape, crossing, cause] = *step.view_failure;
  const auto [outer, inner] = crossing.seam;
  const TensorState& tensor = step.operand->state;
  const StepSource& culprit = explanation.steps[cause].source;
  const double bytes =
      static_cast<double>(tensor.numel()) * static_cast<double>(element_size(tensor.dtype));
  return {
      fmt::format("The tensor has shape {} and strides {}.", python_tuple(tensor.sizes),
                  python_tuple(tensor.strides)),
      fmt::format("Dim {} of the new shape {} would span its dims {} and {}, which cannot merge.",
                  crossing.new_dim, python_tuple(shape), outer, inner),
      fmt::format("That needs stride[{0}] == size[{1}] * stride[{1}], but {2} != {3} * {4}.", outer,
                  inner, tensor.strides[outer], tensor.sizes[inner], tensor.strides[inner]),
      fmt::format("The cause is step {}, on line {}: {}", cause + 1, culprit.location.line,
                  on_one_line(culprit.text)),
      fmt::format("Use .reshape(...), or call .contiguous() first. Either copies {}.",
                  size_text(bytes))};
}

std::string copying_of(const Explanation& explanation) {
  const auto copies = std::ranges::count_if(
      explanation.steps, [](const ExplainedStep& step) { return bytes_copied_by(step) > 0; });
  int64_t total = 0;
  for (const ExplainedStep& step : explanation.steps) total += bytes_copied_by(step);
  return fmt::format("{} copied in all, by {} of {}", size_text(total), copies,
                     counted(std::ssize(explanation.steps), "step"));
}

}  // namespace stridecheck
