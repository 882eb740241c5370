#pragma once

#include <string>
#include <vector>

#include "oracle/program/observer.hpp"
#include "oracle/program/trace.hpp"
#include "properties/compare/facet.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {

/// The gravest way in which the subject differed from the oracle at one step.
struct Divergence {
  int32_t step = 0;
  Facet facet = Facet::kOutcome;
  /// What each side showed, in words.
  std::string expected;
  std::string actual;
  /// What tells this cause from others in the same op and facet, with no numbers in it.
  std::string signature;
  /// The tensor that differs, if it is one that does.
  std::optional<Ref> tensor;
};

/// The steps at which the two sides differ although they agreed on the operands.
std::vector<Divergence> compare(const Trace& trace, const std::vector<Observation>& observations,
                                FacetSet ignored = {});

/// The signature of a crash or a hang.
std::string crash_signature(Side side, Outcome::Status status);

/// "returned 2 tensors", "raised IndexError: ...", "crashed: ...".
std::string describe(const Outcome& outcome);

/// The first line of a message, with its numbers, lists of numbers and dtypes replaced by `#`.
std::string masked(std::string_view message);

}  // namespace stridecheck
