#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "properties/findings/report.hpp"

// What every format says in the same words.
namespace stridecheck {

/// A copy in which all text is printable, and only messages and scripts span lines. Every format
/// but report.json starts from this, and the functions below expect it.
Report printable(Report report);

struct Verdict {
  enum class Kind : uint8_t { kPass, kFail, kIncomplete };

  Kind kind;
  /// "PASS", "FAIL" or "INCOMPLETE", and the sentence that follows it.
  std::string_view word;
  std::string sentence;
};

Verdict verdict_of(const Report& report);

/// "200 programs, 3272 steps (0.76% undefined) in 0.1 s".
std::string totals_of(const Report& report);

/// All that a reader must know besides the findings, a sentence each: what was not compared, and
/// which known findings are fixed.
std::vector<std::string> remarks_on(const Report& report);

/// "view differs in strides".
std::string title_of(const Finding& finding);

/// The two sides, on labelled lines that start with `margin`.
std::string sides_of(const Finding& finding, std::string_view margin);

/// Its path within a report's folder.
std::string reproducer_path(const Finding& finding);

/// The family of an op or of one of its overloads, or "other" if this build has no such op.
std::string_view family_of(std::string_view op);

}  // namespace stridecheck
