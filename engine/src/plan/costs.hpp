#pragma once

#include "strided/plan.hpp"

namespace strided::plan {

/// Fills in the parameters and the copies of a plan whose shapes are solved. Throws E_CONSTRAINT
/// if a count overflows.
void add_costs(Plan& plan);

}  // namespace strided::plan
