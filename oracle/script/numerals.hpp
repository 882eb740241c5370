#pragma once

#include <optional>
#include <string_view>

#include "oracle/script/syntax.hpp"

// Unsigned numbers as Python writes them, with `_` between digits.
namespace stridecheck {

inline constexpr std::string_view kIntegerLimit = "the integer is over the limit of 128 bits";

struct IntegerReading {
  std::optional<Integer> value;
  bool overflows = false;
};

IntegerReading read_integer(std::string_view digits, int base);

/// Takes `inf` and `nan` too.
std::optional<double> read_float(std::string_view text);

}  // namespace stridecheck
