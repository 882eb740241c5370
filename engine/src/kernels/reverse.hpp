#pragma once

#include <cstdint>

#include "kernels/elements.hpp"

namespace strided::kernels {

/// Copies with dim d reversed wherever bit d of `reversed` is set. No size is 0, the dtypes are
/// equal, and `target` is dense and has no byte in common with `source`.
void copy_reversed(IntArrayRef sizes, const Strided& target, const Strided& source,
                   uint64_t reversed);

}  // namespace strided::kernels
