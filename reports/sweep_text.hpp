#pragma once

#include <string>

#include "properties/sweep/sweep.hpp"

namespace stridecheck {

/// The bounds on the layouts, then each op with its number of cases and its arguments' bounds.
std::string sweep_text(const Sweep& sweep);

}  // namespace stridecheck
