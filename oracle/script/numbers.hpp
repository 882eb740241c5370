#pragma once

#include <compare>
#include <optional>
#include <string_view>

#include "oracle/script/object.hpp"

// Python's operators on bools, ints, floats and complex numbers.
namespace stridecheck::script {

/// Nothing, if Python has no such operator for these types.
std::optional<Object> number_binary(std::string_view symbol, const Object& left,
                                    const Object& right);
std::optional<Object> number_unary(std::string_view symbol, const Object& operand);

/// Exact, also between an int and a float. Complex numbers are equivalent or unordered.
std::partial_ordering compare_numbers(const Object& left, const Object& right);

Complex to_complex(const Object& number);
/// Python's `int(value)`.
Integer truncated(double value);

}  // namespace stridecheck::script
