#include "reports/terminal.hpp"

#include <fmt/format.h>

#include <sstream>

namespace stridecheck {
namespace {

std::string indented(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);)
    result += line.empty() ? "\n" : "    " + line + '\n';
  return result;
}

}  // namespace

std::string terminal_text(const Report& report) {
  std::string text = fmt::format("{:<20} {:>10} {:>10}\n", "op", "ok", "error");
  for (const auto& [name, count] : report.ops) {
    text += fmt::format("{:<20} {:>10} {:>10}\n", name, count.ok, count.error);
  }
  for (const Finding& finding : report.findings) {
    text +=
        fmt::format("\n{} differs in {} (id {}, hits: {})\n\n{}\n  expected: {}\n  actual:   {}\n",
                    finding.op, name_of(finding.facet), finding.id, finding.count,
                    indented(finding.program), finding.expected, finding.actual);
  }
  text += '\n';
  for (const std::string& note : report.notes) text += fmt::format("note: {}\n", note);
  const double undefined = 100.0 * static_cast<double>(report.undefined_steps) /
                           static_cast<double>(std::max<int64_t>(report.steps, 1));
  text += fmt::format("{} programs, {} steps ({:.2f}% undefined) in {:.1f} s{}\nrepeat with: {}\n",
                      report.programs, report.steps, undefined, report.seconds,
                      report.interrupted ? ", interrupted" : "", report.command);
  if (report.findings.empty()) {
    return text +
           fmt::format("PASS: {} shows no divergence from {}\n", report.subject, report.oracle);
  }
  return text + fmt::format("FAIL: {} diverges from {} (findings: {})\n", report.subject,
                            report.oracle, report.findings.size());
}

}  // namespace stridecheck
