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

/// What a memory map shows of one tensor. Its size does not grow with the tensor's.
struct TensorSketch {
  std::string name;
  std::string dtype;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;
  int64_t offset = 0;
  /// Its storage's name, which its aliases share, and that storage's size in elements.
  std::string storage;
  int64_t storage_cells = 0;
  /// The sizes of the leading corner that is drawn, and its values in row-major order, if known.
  std::vector<int64_t> corner;
  std::vector<std::string> values;
};

/// One cause of divergence.
struct Finding {
  /// A hash of the op, its required parameters, the facet and both outcomes with their numbers
  /// masked.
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
  /// `program` with assertions of what the oracle does. Empty until the finding is written up.
  std::string reproducer;
  /// Each side after the step: its first operands, and last the tensor that differs, if one does.
  std::vector<TensorSketch> expected_tensors;
  std::vector<TensorSketch> actual_tensors;
  /// Listed in the known-findings file, with the reason given there, so it does not fail the run.
  bool known = false;
  std::string reason;
};

/// Whether `text` has the form of `Finding::id`: 12 hexadecimal digits in lower case.
inline bool is_finding_id(std::string_view text) {
  return text.size() == 12 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// A known finding that no longer occurs.
struct FixedFinding {
  std::string id;
  std::string op;
};

/// What the subject lacks, by name, and was therefore neither generated nor compared.
struct LeftOut {
  std::vector<std::string> ops;
  std::vector<std::string> dtypes;
  std::vector<std::string> facets;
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
  /// Which part of the seed's programs this is, counting from 0, and of how many parts.
  int32_t shard_index = 0;
  int32_t shard_count = 1;
  int64_t programs = 0;
  int64_t steps = 0;
  int64_t undefined_steps = 0;
  double seconds = 0;
  bool interrupted = false;
  /// Every op under test, by Python's name, with the steps that ran on both sides.
  std::map<std::string, OpCount> ops;
  Coverage coverage;
  /// The names of the facets that the user asked to leave uncompared.
  std::vector<std::string> ignored_facets;
  LeftOut left_out;
  /// What else was left uncompared, in sentences.
  std::vector<std::string> notes;
  /// The gravest first.
  std::vector<Finding> findings;
  std::vector<FixedFinding> fixed;
};

/// How many findings are not known. A run fails if there are any.
int64_t count_new_findings(const Report& report);

}  // namespace stridecheck
