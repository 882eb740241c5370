#include "core/require.hpp"
#include "layout/extent.hpp"
#include "strided/accessor.hpp"

namespace strided {

size_t Tensor::nbytes() const { return dense_nbytes(sizes(), element_size()); }

Tensor Tensor::operator[](const Tensor& index) const {
  require<IndexError>(index.dim() == 0, "Can only index with tensors that are scalars (zero-dim)");
  require<IndexError>(isIntegralType(index.scalar_type(), /*include_bool=*/false),
                      "Can only index tensors with integral scalars");
  return select(0, index.item<int64_t>());
}

void detail::require_accessor_rank(size_t expected, int64_t rank) {
  require(static_cast<int64_t>(expected) == rank,
          "TensorAccessor expected {} dims but tensor has {}", expected, rank);
}

}  // namespace strided
