#pragma once

#include <memory>

#include "oracle/program/backend.hpp"

namespace stridecheck {

/// Runs steps on strided, through its public API.
std::unique_ptr<Backend> make_engine_backend();

}  // namespace stridecheck
