#pragma once

#include <vector>

#include "plan/facts.hpp"

namespace strided::plan {

/// All that can be derived of the shapes along a chain: the input's, then each layer's output's.
/// Throws PlanError for a conflict.
std::vector<Facts> derive_facts(const std::vector<Layer>& layers, const Shape& input,
                                const Shape& output);

/// Throws E_AMBIGUOUS, with what would settle it, for the first shape that is not solved.
void require_solved(const std::vector<Layer>& layers, const std::vector<Facts>& facts);

}  // namespace strided::plan
