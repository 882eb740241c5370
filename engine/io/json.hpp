#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kernels/function_ref.hpp"

namespace strided::io {

/// A JSON value, or the opening of one that holds others.
struct JsonItem {
  enum class Kind { Object, Array, String, Count, Null, Other };

  Kind kind;
  int depth;             ///< How many objects and arrays hold it.
  std::string_view key;  ///< The last key read: its own, unless it is in an array.
  std::string_view text;
  int64_t count;  ///< A whole number that is not negative.
};

/// Shows each item to `visit`, in order, and builds nothing. Throws RuntimeError for bad JSON.
void walk_json(std::string_view json, kernels::FunctionRef<const JsonItem&> visit);

/// Quoted and escaped. Throws RuntimeError unless `text` is UTF-8.
std::string json_string(std::string_view text);

}  // namespace strided::io
