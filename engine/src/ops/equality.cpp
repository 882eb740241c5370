#include <limits>

#include "kernels/equal.hpp"
#include "ops/reducing.hpp"
#include "strided/ops/elementwise.hpp"
#include "strided/promotion.hpp"

namespace strided {

bool Tensor::equal(const Tensor& other) const {
  if (sizes() != other.sizes()) return false;
  if (numel() == 0) return true;
  const ScalarType common = promoteTypes(scalar_type(), other.scalar_type());
  return kernels::equal(sizes(), elements_of(plain_values(*this, common)),
                        elements_of(plain_values(other, common)));
}

Tensor Tensor::isclose(const Tensor& other, double rtol, double atol, bool equal_nan) const {
  require(scalar_type() == other.scalar_type(), "{} did not match {}", scalar_type(),
          other.scalar_type());
  require(rtol >= 0, "rtol must be greater than or equal to zero, but got {:g}", rtol);
  require(atol >= 0, "atol must be greater than or equal to zero, but got {:g}", atol);
  Tensor close = eq(other);
  if (equal_nan) close |= isnan() & other.isnan();
  if (rtol == 0 && atol == 0) return close;

  const ScalarType dtype = isIntegralType(scalar_type(), true) ? kFloat : scalar_type();
  const Tensor reference = other.to(dtype);
  const auto size_of = [](const Tensor& fresh) {
    return fresh.is_complex() ? fresh.abs() : fresh.abs_();
  };
  const Tensor distance = size_of(to(dtype) - reference);
  const Tensor allowed = size_of(reference * rtol).add_(atol);
  return close |= (distance <= allowed) &= distance != std::numeric_limits<double>::infinity();
}

bool Tensor::allclose(const Tensor& other, double rtol, double atol, bool equal_nan) const {
  return isclose(other, rtol, atol, equal_nan).all().item<bool>();
}

}  // namespace strided
