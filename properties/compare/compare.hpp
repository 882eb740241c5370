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

/// The steps at which the two sides differ in a way that does not follow from their operands. A
/// difference in an `ignored` facet is not reported, and what follows from it is not blamed. The
/// subject has nothing to say of an `undeclared` one, so there the sides count as agreeing.
std::vector<Divergence> compare(const Trace& trace, const std::vector<Observation>& observations,
                                FacetSet ignored = {}, FacetSet undeclared = {});

/// The signature of a crash or a hang.
std::string crash_signature(Side side, Outcome::Status status);

/// Whether `describe` gave this text for a crash or a hang.
bool describes_a_fault(std::string_view text);

/// "returned 2 tensors", "raised IndexError: ...", "crashed: ...".
std::string describe(const Outcome& outcome);

/// The first line of a message, with its numbers, lists of numbers, dtypes and paths replaced by
/// `#`.
std::string masked(std::string_view message);

}  // namespace stridecheck
