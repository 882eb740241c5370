#pragma once

#include <cstdint>
#include <functional>
#include <limits>

#include "oracle/program/observer.hpp"
#include "oracle/program/trace.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {

/// Runs steps on the oracle, under the undefined rules, and keeps the Trace.
class Recorder {
 public:
  /// Thrown through whatever is appending steps, to end the program where it stands.
  struct Stop {};

  static constexpr int32_t kNoStep = std::numeric_limits<int32_t>::max();

  /// `oracle` must have been made with `budget.bytes`.
  Recorder(Backend& oracle, const Budget& budget)
      : oracle_(oracle), observer_(oracle, Trust::kFull), budget_(budget) {}

  /// The trace of the steps that `write` appends. The program ends at step `unrun`, which is listed
  /// but not run: that is how a program that kills the oracle is had again.
  Trace record(const std::function<void(Recorder&)>& write, Progress& progress,
               int32_t unrun = kNoStep);
  Trace record(const Program& program, Progress& progress, int32_t unrun = kNoStep);

  /// For `write`. The record lasts until the next call. Throws Stop if the program cannot go on.
  const Record& append(Step step);

  const Trace& trace() const { return trace_; }
  const StateTable& states() const { return states_; }
  const Budget& budget() const { return budget_; }
  const Backend& oracle() const { return oracle_; }

 private:
  Backend& oracle_;
  Observer observer_;
  Budget budget_;
  Trace trace_;
  StateTable states_;
  Progress* progress_ = nullptr;
  int32_t unrun_ = kNoStep;
};

}  // namespace stridecheck
