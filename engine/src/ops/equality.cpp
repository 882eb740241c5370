#include "kernels/equal.hpp"
#include "ops/reducing.hpp"
#include "strided/promotion.hpp"

namespace strided {

bool Tensor::equal(const Tensor& other) const {
  if (sizes() != other.sizes()) return false;
  if (numel() == 0) return true;
  const ScalarType common = promoteTypes(scalar_type(), other.scalar_type());
  return kernels::equal(sizes(), elements_of(plain_values(*this, common)),
                        elements_of(plain_values(other, common)));
}

}  // namespace strided
