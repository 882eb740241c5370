#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "properties/compare/compare.hpp"
#include "properties/findings/report.hpp"
#include "properties/search/pool.hpp"

namespace stridecheck {

/// The first sighting of a cause, and how far it has been shrunk.
struct Hit {
  Finding finding;
  /// Set if it took a worker down.
  std::optional<Death> death;
  /// Every attempt runs in a process of its own.
  bool isolate = death.has_value();
  /// Its program comes from the file of known findings, and so is small already.
  bool is_minimal = false;
  /// Whether each attempt so far showed it, as '1' or '0'. With these, any process can go on.
  std::string verdicts;
  bool is_finished = false;
};

inline bool came_first(const Finding& first, const Finding& second) {
  return std::tie(first.first_program, first.first_step) <
         std::tie(second.first_program, second.first_step);
}

/// The order of a report, in which crashes and hangs lead the other wrong outcomes.
inline bool is_graver(const Finding& first, const Finding& second) {
  const auto rank = [](const Finding& finding) {
    const bool is_fault = describes_a_fault(finding.actual) || describes_a_fault(finding.expected);
    return std::tuple(finding.facet, !is_fault, std::string_view(finding.op),
                      std::string_view(finding.id));
  };
  return rank(first) < rank(second);
}

}  // namespace stridecheck
