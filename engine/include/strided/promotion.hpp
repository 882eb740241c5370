#pragma once

#include <array>

#include "strided/scalar.hpp"
#include "strided/tensor.hpp"

// The dtype in which operands of different dtypes meet.
namespace strided {

/// The narrowest dtype of the higher kind (bool, integer, float, complex) that suits both.
constexpr ScalarType promoteTypes(ScalarType a, ScalarType b) {
  const ScalarType low = a < b ? a : b;
  const ScalarType high = a < b ? b : a;
  if (low == kByte && high == kChar) return kShort;
  if (low == kHalf && high == kBFloat16) return kFloat;
  if (low == kDouble && high == kComplexFloat) return kComplexDouble;
  return high;
}

/// Whether a result may be written to an output of dtype `to`: not to one of a lower kind.
constexpr bool canCast(ScalarType from, ScalarType to) {
  if (isComplexType(from)) return isComplexType(to);
  if (isFloatingType(from)) return !isIntegralType(to, true);
  return from == kBool || to != kBool;
}

/// Gathers the operands of one op. Tensors with dims outrank 0-dim tensors, which outrank numbers;
/// an operand of a lower rank counts only if it is of a higher kind.
class ResultType {
 public:
  ResultType& add(const Tensor& tensor) {
    return add(tensor.dim() > 0 ? kDimensioned : kZeroDim, tensor.scalar_type());
  }
  ResultType& add(const Scalar& number);

  /// Throws NotImplementedError where PyTorch's answer is complex32, which the engine lacks.
  ScalarType get() const;

 private:
  enum Rank : uint8_t { kNumber, kZeroDim, kDimensioned };

  ResultType& add(Rank rank, ScalarType dtype) {
    by_rank_[rank] = promoteTypes(by_rank_[rank], dtype);
    return *this;
  }

  // Bool gives way to every dtype, so it also stands for no operand.
  std::array<ScalarType, 3> by_rank_{kBool, kBool, kBool};
};

/// The dtype in which an elementwise op on these operands computes, by ResultType's rules.
ScalarType result_type(const Tensor& tensor, const Tensor& other);
ScalarType result_type(const Tensor& tensor, const Scalar& other);
ScalarType result_type(const Scalar& scalar, const Tensor& tensor);
ScalarType result_type(const Scalar& scalar1, const Scalar& scalar2);
ScalarType result_type(TensorList tensors);

}  // namespace strided
