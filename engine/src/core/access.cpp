#include "core/require.hpp"
#include "layout/extent.hpp"
#include "strided/accessor.hpp"

namespace strided {

size_t Tensor::nbytes() const { return dense_nbytes(sizes(), element_size()); }

void detail::require_accessor_rank(size_t expected, int64_t rank) {
  require(static_cast<int64_t>(expected) == rank,
          "TensorAccessor expected {} dims but tensor has {}", expected, rank);
}

}  // namespace strided
