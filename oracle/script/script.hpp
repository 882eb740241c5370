#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/program/backend.hpp"
#include "oracle/script/source.hpp"
#include "oracle/script/syntax.hpp"

// Scripts: straight-line Python, run against a Backend. docs/scripts.md has the language.
namespace stridecheck {

struct Script {
  Source source;
  Block statements;
};

/// Both throw ScriptError for a syntax error, an unknown op or an unsupported statement.
Script parse_script(std::string file_name, std::string_view text);
Script load_script(const std::filesystem::path& path);

/// Where a step of a script's program came from.
struct StepSource {
  SourceLocation location;
  /// The call as the script has it, such as "x.view(2, -1)". A long one keeps only its two ends.
  std::string text;
  /// The variable that took the result, "a, b" if several did, or empty.
  std::string variable;
};

struct ScriptRun {
  /// Every backend call made, in order, failed ones included. Step i ran as index i.
  Program program;
  /// One for each step.
  std::vector<StepSource> sources;
  /// "file:line:column: Class: text", if an exception ended the script.
  std::optional<std::string> uncaught;
};

/// Runs `script` on a backend that holds no tensors, and gives its standard output to `print`.
/// Each tensor is released when the script lets go of it, and all are by the end.
/// Throws ScriptError on reaching something that scripts, or this backend, do not support.
ScriptRun run_script(const Script& script, Backend& backend,
                     const std::function<void(std::string_view)>& print);

}  // namespace stridecheck
