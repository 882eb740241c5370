#include <fmt/format.h>

#include "reports/formats.hpp"
#include "reports/wording.hpp"

namespace stridecheck {

std::string reproducer_script(const Report& report, const Finding& finding) {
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
      report.subject, report.seed, report.command,
      finding.reproducer.empty() ? finding.program : finding.reproducer);
}

}  // namespace stridecheck
