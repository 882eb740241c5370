#pragma once

#include "oracle/program/backend.hpp"

// Which calls count as copies. docs/explain.md says the same in words.
namespace stridecheck {

/// Whether an op that makes a new storage fills it with its operands' elements.
bool moves_elements(const Op& op);

/// The bytes that an in-place call is about to copy into its target from another tensor. It may
/// make a call of its own as step `index`, whose result the real one then replaces.
int64_t bytes_to_write(Backend& backend, int32_t index, const Step& step);

}  // namespace stridecheck
