#pragma once

#include "properties/generators/draw.hpp"

namespace stridecheck {

/// Changes one argument of a valid step so that it is very likely invalid: just out of range,
/// extreme, too long or too short, or a tensor that was not chosen to suit.
void spoil(Workbench& bench, Step& step);

}  // namespace stridecheck
