#pragma once

#include <string_view>

#include "oracle/script/runtime.hpp"

// Python's operators, by their symbols, on any objects. On tensors they become ops here.
namespace stridecheck::script {

Object apply_unary(Runtime& runtime, std::string_view symbol, const Object& operand);
Object apply_binary(Runtime& runtime, std::string_view symbol, const Object& left,
                    const Object& right);
/// The value that `left symbol= right` assigns.
Object apply_augmented(Runtime& runtime, std::string_view symbol, const Object& left,
                       const Object& right);
/// The comparisons, `is`, `is not`, `in` and `not in`.
Object apply_relation(Runtime& runtime, std::string_view symbol, const Object& left,
                      const Object& right);

}  // namespace stridecheck::script
