#pragma once

#include <compare>
#include <cstdint>

#include "oracle/program/program.hpp"

namespace stridecheck {

/// The one order in which programs are simpler. Every accepted edit lowers it, so shrinking ends.
struct Cost {
  size_t steps = 0;
  /// The ranks and sizes of the inputs.
  int64_t inputs = 0;
  int64_t arguments = 0;

  auto operator<=>(const Cost&) const = default;
};

Cost cost_of(const Program& program);

}  // namespace stridecheck
