#pragma once

#include <cstddef>
#include <cstdint>

#include "strided/scalar_type.hpp"

namespace strided::kernels {

/// Converts a dense run of int64s or doubles to an integer dtype other than bool. False if some
/// number does not fit, as `Scalar::fits` has it.
bool narrow_run(std::byte* target, ScalarType to, const std::byte* source, ScalarType from,
                int64_t count);

}  // namespace strided::kernels
