#pragma once

#include <optional>
#include <string_view>

#include "oracle/program/op.hpp"
#include "oracle/script/object.hpp"

// One Python object as the argument for one parameter of an op.
namespace stridecheck::script {

enum class Fit : uint8_t {
  kExact,
  /// Also an int for a list of ints, and a tensor of one element for a number.
  kLoose,
};

bool fits(const Param& param, const Object& argument, Fit fit);

/// For an argument that fits. Raises as PyTorch does for ragged lists and ints beyond 64 bits.
Value to_value(const Param& param, const Object& argument);

/// As PyTorch's messages name what the parameter takes: "tuple of ints".
std::string_view wanted_type(const Param& param);

/// Python's `operator.index`: an int, a bool, or an integer tensor of one element.
std::optional<Integer> to_index(const Object& object);
/// Raises ValueError beyond 64 bits.
int64_t to_int64(Integer value);
/// Bounds beyond 64 bits are clamped.
Slice to_slice(const Sequence& slice);

}  // namespace stridecheck::script
