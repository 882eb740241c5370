#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/elements.hpp"

// Changes to dense runs of elements.
namespace strided::kernels {

struct Block;

/// Converts as core/convert.hpp does. The dtypes differ, and the runs have no byte in common.
void cast_run(std::byte* target, ScalarType to, const std::byte* source, ScalarType from,
              int64_t count);

/// `target` may be `source` itself.
void flip_run(std::byte* target, const std::byte* source, ScalarType dtype, Flips flips,
              int64_t count);

/// As `cast_run`, from each dense row of operand 1 to that of operand 0.
void cast_rows(const Block& block, ScalarType to, ScalarType from);

}  // namespace strided::kernels
