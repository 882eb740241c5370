#pragma once

#include <string>

#include "properties/findings/scene.hpp"

namespace stridecheck {

/// The step that diverged as script lines, with assertions that hold on the oracle and not on the
/// subject.
std::string asserted_step(const Scene& scene);

}  // namespace stridecheck
