#pragma once

#include <cstdint>

#include "strided/layout.hpp"

// How much a layout holds and how far it reaches. Each throws RuntimeError on overflow.
namespace strided {

void require_non_negative_sizes(IntArrayRef sizes);

/// Layout's invariant 2.
int64_t checked_numel(IntArrayRef sizes);

/// The bytes of a dense tensor that starts `offset` elements into its storage.
int64_t dense_nbytes(IntArrayRef sizes, int64_t element_size, int64_t offset = 0);

/// The bytes from the storage's start to the end of the last element; 0 if there are no elements.
int64_t reached_nbytes(IntArrayRef sizes, IntArrayRef strides, int64_t element_size,
                       int64_t offset = 0);

}  // namespace strided
