#pragma once

#include <string>

#include "properties/findings/report.hpp"

namespace stridecheck {

/// The counts per op, each divergence with its reproducer, and last the verdict.
std::string terminal_text(const Report& report);

}  // namespace stridecheck
