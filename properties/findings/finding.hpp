#pragma once

#include <vector>

#include "oracle/program/trace.hpp"
#include "properties/compare/compare.hpp"
#include "properties/findings/report.hpp"

namespace stridecheck {

/// A Finding for one hit, with no program yet.
Finding identify(const Op& op, const Divergence& divergence);

/// The same with its script, which ends at the step that diverged. `observations` are the
/// subject's; there are none if it took its process down.
Finding write_up(const Trace& trace, const std::vector<Observation>& observations,
                 const Divergence& divergence);

}  // namespace stridecheck
