#pragma once

#include <vector>

#include "oracle/program/trace.hpp"
#include "properties/compare/compare.hpp"

namespace stridecheck {

/// Both sides' tensors around the step that diverged.
struct Scene {
  Scene(const Trace& whole, const std::vector<Observation>& observations, const Divergence& found)
      : trace(whole), divergence(found) {
    for (int32_t index = 0; index < found.step; ++index)
      before.update(whole.records[index].expected);
    expected = before;
    expected.update(record().expected);
    for (int32_t index = 0; index <= found.step && index < std::ssize(observations); ++index) {
      actual.update(observations[index]);
    }
  }

  const Step& step() const { return trace.program[divergence.step]; }
  const Record& record() const { return trace.records[divergence.step]; }

  const Trace& trace;
  const Divergence& divergence;
  /// The oracle's before the step and after it, and the subject's after it.
  StateTable before;
  StateTable expected;
  StateTable actual;
};

}  // namespace stridecheck
