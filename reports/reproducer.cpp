#include <fmt/format.h>

#include "reports/formats.hpp"
#include "reports/text.hpp"
#include "reports/wording.hpp"

namespace stridecheck {

std::string reproducer_script(const Report& report, const Finding& finding) {
  // A replay of many files has a command as long as their list, which each would otherwise repeat.
  constexpr size_t kLongestCommand = 4000;
  // Python reads an encoding from a comment on either of the first two lines, so no one else's text
  // may stand there.
  return fmt::format(
      "{}{}: {}\n#\n{}#\n"
      "# oracle:   {}\n"
      "# subject:  {}\n"
      "# seed:     {}\n"
      "# found by: {}\n"
      "#\n"
      "# This asserts what PyTorch does. Run it with python, or compare a subject on it with\n"
      "# 'stridecheck replay'.\n"
      "{}",
      kReproducerMark, finding.id, title_of(finding), sides_of(finding, "# "), report.oracle,
      report.subject, report.seed, clipped(report.command, kLongestCommand),
      finding.reproducer.empty() ? finding.program : finding.reproducer);
}

}  // namespace stridecheck
