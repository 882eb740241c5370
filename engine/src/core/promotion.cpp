#include "strided/promotion.hpp"

#include "core/require.hpp"

namespace strided {
namespace {

ScalarType combine(ScalarType senior, ScalarType junior) {
  if (canCast(junior, senior)) return senior;
  if (!isFloatingType(senior)) return junior;
  // A float that meets a complex of a lower rank keeps its precision.
  require<NotImplementedError>(senior >= kFloat,
                               "{} with a complex number or 0-dim tensor gives a 32-bit complex "
                               "dtype, which is not supported: convert to float32 first",
                               python_name(senior));
  return promoteTypes(senior, kComplexFloat);
}

}  // namespace

ResultType& ResultType::add(const Scalar& number) {
  if (number.isFloatingPoint()) return add(kNumber, kFloat);
  return add(kNumber, number.isComplex() ? kComplexFloat : number.type());
}

ScalarType ResultType::get() const {
  return combine(by_rank_[kDimensioned], combine(by_rank_[kZeroDim], by_rank_[kNumber]));
}

ScalarType result_type(const Tensor& tensor, const Tensor& other) {
  return ResultType().add(tensor).add(other).get();
}

ScalarType result_type(const Tensor& tensor, const Scalar& other) {
  return ResultType().add(tensor).add(other).get();
}

ScalarType result_type(const Scalar& scalar, const Tensor& tensor) {
  return result_type(tensor, scalar);
}

ScalarType result_type(const Scalar& scalar1, const Scalar& scalar2) {
  return ResultType().add(scalar1).add(scalar2).get();
}

ScalarType result_type(TensorList tensors) {
  ResultType result;
  for (const Tensor& tensor : tensors) result.add(tensor);
  return result.get();
}

}  // namespace strided
