#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <array>
#include <optional>
#include <variant>

#include "oracle/program/backend.hpp"

// The checker's plain values as LibTorch's, and back.
namespace stridecheck {

using TorchTensors = Results<at::Tensor>;

/// In the order of DType.
inline constexpr std::array kTorchDTypes{
    at::kBool, at::kByte,     at::kChar,  at::kShort,  at::kInt,          at::kLong,
    at::kHalf, at::kBFloat16, at::kFloat, at::kDouble, at::kComplexFloat, at::kComplexDouble};

inline at::ScalarType to_torch(DType dtype) { return kTorchDTypes[static_cast<size_t>(dtype)]; }

inline std::optional<DType> from_torch(at::ScalarType dtype) {
  const auto* found = std::ranges::find(kTorchDTypes, dtype);
  if (found == kTorchDTypes.end()) return std::nullopt;
  return static_cast<DType>(found - kTorchDTypes.begin());
}

inline at::MemoryFormat to_torch(MemoryFormat format) {
  return std::array{at::MemoryFormat::Contiguous, at::MemoryFormat::Preserve,
                    at::MemoryFormat::ChannelsLast,
                    at::MemoryFormat::ChannelsLast3d}[static_cast<size_t>(format)];
}

inline at::Scalar to_torch(const Number& number) {
  return std::visit(
      Overloaded{[](std::complex<double> value) { return at::Scalar(c10::complex<double>(value)); },
                 [](auto value) { return at::Scalar(value); }},
      number);
}

inline Number from_torch(const at::Scalar& scalar) {
  if (scalar.isBoolean()) return scalar.toBool();
  if (scalar.isIntegral(false)) return scalar.toLong();
  if (scalar.isFloatingPoint()) return scalar.toDouble();
  return static_cast<std::complex<double>>(scalar.toComplexDouble());
}

/// Python's `torch.manual_seed`, for the CPU.
void seed_libtorch(uint64_t seed);

/// Runs a step that Python spells as one call but that is no single ATen op. The result is
/// undefined if there is none.
using Lowering = at::Tensor (*)(const Step&, const TorchTensors&);

/// Null for an op that the dispatcher runs.
Lowering lowering_for(const Op& op);
Lowering cast_lowering_for(const Op& op);

}  // namespace stridecheck
