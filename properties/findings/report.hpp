#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "properties/compare/facet.hpp"

// What a run found, as plain data. Every report format is made from this.
namespace stridecheck {

/// One cause of divergence.
struct Finding {
  /// A hash of the overload, the facet and both outcomes with their numbers masked.
  std::string id;
  /// Python's name of the op that is blamed, and ATen's overload.
  std::string op;
  std::string overload;
  Facet facet = Facet::kOutcome;
  /// How many steps showed it, and the first program and step that did.
  int64_t count = 1;
  int64_t first_program = 0;
  int32_t first_step = 0;
  /// The shrunk script, whose last step is the one blamed, and its number of steps.
  std::string program;
  int32_t steps = 0;
  std::string expected;
  std::string actual;
};

struct OpCount {
  int64_t ok = 0;
  int64_t error = 0;
};

using Counts = std::map<std::string, int64_t>;

/// What the programs reached.
struct Coverage {
  /// Operands by rank ("0" to "8", then "9+"), by dtype and by kind of layout.
  Counts ranks;
  Counts dtypes;
  Counts layouts;
  /// Steps by the undefined rule that applied.
  Counts undefined;
  /// The oracle's error messages, masked.
  std::set<std::string> messages;
};

struct Report {
  std::string oracle;
  std::string subject;
  uint64_t seed = 0;
  /// The command line that runs the same programs again.
  std::string command;
  int64_t programs = 0;
  int64_t steps = 0;
  int64_t undefined_steps = 0;
  double seconds = 0;
  bool interrupted = false;
  /// Every op under test, by Python's name, with the steps that ran on both sides.
  std::map<std::string, OpCount> ops;
  Coverage coverage;
  /// What was left uncompared, in sentences.
  std::vector<std::string> notes;
  /// The gravest first.
  std::vector<Finding> findings;
};

/// Puts findings in a report's order, which does not depend on how they were found.
void sort_findings(std::vector<Finding>& findings);

}  // namespace stridecheck
