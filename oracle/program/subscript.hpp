#pragma once

#include <algorithm>
#include <variant>

#include "oracle/program/value.hpp"

namespace stridecheck {

/// The dtype that Python gives a list in a subscript: a mask if it is all bools, or else positions.
inline DType index_dtype(const Data& list) {
  const auto is_bool = [](const Number& item) { return std::holds_alternative<bool>(item); };
  return !list.items.empty() && std::ranges::all_of(list.items, is_bool) ? DType::kBool
                                                                         : DType::kInt64;
}

}  // namespace stridecheck
