#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "oracle/program/subject.hpp"
#include "properties/adoption/known.hpp"
#include "properties/findings/report.hpp"
#include "properties/generators/vocabulary.hpp"
#include "properties/recorder.hpp"
#include "properties/search/pool.hpp"

namespace stridecheck {

/// Appends program `index` to a recorder, the same one every time. What it returns, if anything,
/// becomes a note in the report.
using ProgramSource = std::function<std::string(int64_t index, Recorder& recorder)>;

/// The generated programs of a seed. `vocabulary` must outlive the source.
ProgramSource random_programs(uint64_t seed, const Vocabulary& vocabulary);

struct SearchStatus {
  int64_t programs = 0;
  int64_t findings = 0;
  /// Of the programs or of the time, whichever is further along.
  double fraction_done = 0;
  bool shrinking = false;
};

/// The programs whose number leaves the remainder `index` when divided by `count`.
struct Shard {
  int32_t index = 0;
  int32_t count = 1;
};

/// What to compare, on which programs and for how long.
struct Search {
  /// Made with `budget.bytes`. Neither side has run a tensor op in this process, which forks.
  Backend& oracle;
  Subject& subject;
  /// Restricted to the subject's declaration.
  const Vocabulary& vocabulary;
  ProgramSource source;
  Budget budget;
  FacetSet ignored;

  /// The run ends at whichever it reaches first. `time` covers shrinking too.
  std::optional<int64_t> programs;
  std::optional<std::chrono::duration<double>> time;
  /// It also ends at the first finding that is not a known one.
  bool fail_fast = false;
  int jobs = 1;
  Limits limits;

  /// Once it is true, the run winds up within about two seconds, with what it has found.
  const std::atomic<bool>* interrupted = nullptr;
  std::function<void(const SearchStatus&)> on_status;

  /// `programs` counts those of all shards.
  Shard shard;
  /// Their programs run first. A finding that one of them shows has a `first_program` of -1.
  std::vector<KnownFinding> known;
  /// Without `time`, shrinking may take this long, or as long as the search did if that is more.
  std::chrono::duration<double> time_to_shrink{120};
};

/// Runs programs 0, 1, 2, ... on both sides, groups the divergences by cause, and shrinks the first
/// hit of each. The findings for a given number of programs do not depend on `jobs`.
Report search(const Search& plan);

}  // namespace stridecheck
