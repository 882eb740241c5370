#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/program/trace.hpp"
#include "oracle/script/script.hpp"
#include "reports/explain/merging.hpp"
#include "reports/terminal_style.hpp"

// What each step of a script did with memory.
namespace stridecheck {

enum class Made : uint8_t {
  kNew,       ///< A new storage, of values that were given or worked out.
  kCopy,      ///< A new storage, of an operand's elements.
  kView,      ///< A new tensor on an operand's storage.
  kItself,    ///< Nothing: it returned an operand as it was.
  kWrite,     ///< It changed elements in place.
  kRelayout,  ///< It changed a tensor's layout in place.
  kNumber,
  kNothing,
  kError,
};

struct ExplainedTensor {
  /// Without its memory.
  TensorState state;
  /// Storages are numbered from 1, in the order in which they were made.
  int64_t storage = 0;
};

/// Why a `view` of a step's first operand failed.
struct ViewFailure {
  /// The shape asked for, with -1 worked out.
  Ints shape;
  Crossing crossing;
  /// The index of the step that left the two dims apart.
  int32_t cause = 0;
};

struct ExplainedStep {
  StepSource source;
  Made made = Made::kNew;
  /// Of the new storages; for a step in place, those that it copied.
  int64_t bytes = 0;
  /// The first operand, as it was before the step.
  std::optional<ExplainedTensor> operand;
  /// The results, or the target of a step that has none.
  std::vector<ExplainedTensor> results;
  /// "Class: text", if it raised.
  std::string error;
  std::optional<ViewFailure> view_failure;
};

inline int64_t bytes_copied_by(const ExplainedStep& step) {
  return step.made == Made::kNew ? 0 : step.bytes;
}

struct Explanation {
  std::string file_name;
  /// The library that ran the script, with its version.
  std::string library;
  std::vector<ExplainedStep> steps;
  std::optional<std::string> uncaught;
};

/// Runs `script` as `run_script` does, and drops what it prints.
Explanation explain(const Script& script, Backend& backend);

std::string explanation_text(const Explanation& explanation, const TerminalStyle& style);
std::string explanation_html(const Explanation& explanation);

}  // namespace stridecheck
