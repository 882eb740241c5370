#pragma once

#include <optional>
#include <string>

#include "properties/rules/rules.hpp"

namespace stridecheck {

/// What each side holds where the two first differ.
struct Mismatch {
  std::string expected;
  std::string actual;
};

/// Compares two tensors of one dtype and shape, element by element. `call`, if given, is the step
/// that made or wrote them, whose value rule then applies.
std::optional<Mismatch> compare_values(const TensorState& expected, const TensorState& actual,
                                       const Call* call);

/// Compares the first `nbytes` of two storages, other than where the tensors' own elements lie.
/// The tensors are laid out alike.
std::optional<Mismatch> compare_surroundings(const TensorState& expected, const TensorState& actual,
                                             int64_t nbytes);

}  // namespace stridecheck
