#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "strided/array_ref.hpp"
#include "strided/scalar_type.hpp"

// Loops over a dense mask, in which any byte but 0 is true. `count` is the mask's `count_true`.
namespace strided::kernels {

using Mask = std::span<const uint8_t>;

int64_t count_true(Mask mask);

/// Copies the elements of the dense `source` where the mask is true.
void compress(std::byte* target, const std::byte* source, ScalarType dtype, Mask mask,
              int64_t count);

/// Writes, for each of the mask's `sizes` in turn, the coordinates at which it is true.
void list_coordinates(int64_t* columns, IntArrayRef sizes, Mask mask, int64_t count);

}  // namespace strided::kernels
