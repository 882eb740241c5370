#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "oracle/backends/subprocess.hpp"
#include "properties/search/search.hpp"

namespace stridecheck::cli {

/// Where a report goes, and which of its findings are accepted.
class Publication {
 public:
  /// Adds the shared flags, which refer to this object.
  void add_flags(std::vector<Flag>& flags);

  /// Reads the known findings, and throws now if anything could not be written later.
  void prepare();
  const std::vector<KnownFinding>& known() const { return known_.findings; }
  bool updates_known() const { return updates_known_; }

  /// Writes and prints the report.
  ExitStatus publish(Report report);
  /// `--known FILE`, if it was given.
  std::string repeat_flags() const;

 private:
  std::filesystem::path out_ = "stridecheck-report";
  std::optional<std::filesystem::path> known_path_;
  bool updates_known_ = false;
  KnownFile known_;
};

/// What every command that compares a subject with the oracle has in common.
class Comparison {
 public:
  explicit Comparison(const Budget& budget);

  /// Adds the shared flags, which refer to this object.
  void add_flags(std::vector<Flag>& flags);
  /// `--ops` and `--shard`, for a command that makes its own programs.
  void add_selection_flags(std::vector<Flag>& flags, std::string_view ops = "ops");

  Vocabulary& vocabulary() { return vocabulary_; }
  const Shard& shard() const { return shard_; }
  bool names_ops() const { return !ops_flag_.empty(); }
  bool updates_known() const { return publication_.updates_known(); }

  /// Sets up both sides. The caller goes on to say how long the search is.
  Search plan(ProgramSource source);

  /// Runs the search with progress and Ctrl-C handled, lets `label` say how to repeat it, then
  /// prints and writes the report.
  ExitStatus run(Search plan, const std::function<void(Report&)>& label);

 private:
  Budget budget_;
  Vocabulary vocabulary_;
  FacetSet ignored_;
  Shard shard_;
  /// The flags given that change what is found, for the command that repeats a run.
  std::string ops_flag_;
  std::string repeat_flags_;
  int jobs_;
  /// The engine is the subject if this has no command.
  SubjectCommand command_;
  Publication publication_;
  std::unique_ptr<Backend> oracle_;
  std::unique_ptr<Subject> subject_;
};

/// `word` as a POSIX shell must be given it.
std::string shell_quoted(const std::string& word);

}  // namespace stridecheck::cli
