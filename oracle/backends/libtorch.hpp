#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "oracle/program/backend.hpp"

namespace stridecheck {

/// Runs steps on LibTorch, on one thread and outside inference mode.
///
/// With a `budget`, a call that asks for more bytes at once ends in `kOverBudget`, and memory that
/// LibTorch leaves uninitialised holds a fixed pattern, so that a program always runs alike.
std::unique_ptr<Backend> make_libtorch_backend(std::optional<size_t> budget = std::nullopt);

/// The overloads in ATen's registry, such as "view.dtype", whose result aliases an operand that
/// they do not write to, and those that change a layout in place.
std::vector<std::string> aten_aliasing_overloads();

}  // namespace stridecheck
