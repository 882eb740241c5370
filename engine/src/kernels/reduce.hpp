#pragma once

#include "kernels/elements.hpp"
#include "kernels/folds.hpp"

namespace strided::kernels {

/// Combines `source`, of `sizes`, into a contiguous `target`, of `kept`: the same sizes, but 1
/// along the reduced dims. No size is 0. Elements are converted to the fold's dtype, and totals to
/// the target's, after they are divided by `divisor` (which must be 1 for integers).
///
/// Long inputs are combined pairwise, in an order that does not depend on the number of threads.
void reduce(IntArrayRef sizes, IntArrayRef kept, const Strided& target, const Strided& source,
            const Fold& fold, double divisor = 1);

}  // namespace strided::kernels
