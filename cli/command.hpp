#pragma once

#include <functional>
#include <string>
#include <vector>

namespace stridecheck::cli {

enum ExitStatus : int {
  kAllWell = 0,
  kFound = 1,     ///< A divergence, a script's uncaught exception or an unsolvable plan.
  kBadInput = 2,  ///< Bad usage, bad input or a subject that cannot start.
};

/// A flag ("--seed") or a positional argument ("FILE"), as data, so that only main.cpp has to
/// compile the parser.
struct Flag {
  std::string name;
  /// What stands for its value in the help, such as "N". Empty for a switch and for a positional.
  std::string placeholder;
  std::string help;
  /// Called with each value given. Throws std::invalid_argument, with the cause, to refuse it.
  std::function<void(const std::string&)> take;
  bool required = false;
  /// A positional that takes every remaining argument.
  bool many = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Flag> flags;
  /// An exception from here ends the program with its text and kBadInput.
  std::function<ExitStatus()> run;
};

Command check_command();
Command run_command();
Command plan_command();
Command replay_command();
Command sweep_command();
Command explain_command();
Command merge_command();
Command ops_command();

}  // namespace stridecheck::cli
