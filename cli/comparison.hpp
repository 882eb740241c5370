#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "properties/search/search.hpp"

namespace stridecheck::cli {

/// What every command that compares a subject with the oracle has in common.
class Comparison {
 public:
  explicit Comparison(const Budget& budget);

  /// Adds the shared flags, which refer to this object.
  void add_flags(std::vector<Flag>& flags);

  Vocabulary& vocabulary() { return vocabulary_; }

  /// Sets up both sides. The caller goes on to say how long the search is.
  Search plan(ProgramSource source);

  /// Runs the search with progress and Ctrl-C handled, lets `label` say how to repeat it, then
  /// prints and writes the report.
  ExitStatus run(Search plan, const std::function<void(Report&)>& label) const;

 private:
  Budget budget_;
  Vocabulary vocabulary_;
  FacetSet ignored_;
  /// The flags given that change what is found, for the command that repeats a run.
  std::string repeat_flags_;
  int jobs_;
  std::filesystem::path out_ = "stridecheck-report";
  std::unique_ptr<Backend> oracle_;
  std::unique_ptr<Subject> subject_;
};

/// `word` as a POSIX shell must be given it.
std::string shell_quoted(const std::string& word);

}  // namespace stridecheck::cli
