#pragma once

#include <string>

#include "oracle/program/trace.hpp"
#include "properties/findings/report.hpp"

namespace stridecheck {

/// No sketch's corner has more elements.
inline constexpr int64_t kMostElementsDrawn = 128;

/// Takes any state, however broken. It has values only if the tensor's memory can be read.
TensorSketch sketch_of(const TensorState& tensor, std::string name, std::string storage);

}  // namespace stridecheck
