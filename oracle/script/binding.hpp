#pragma once

#include "oracle/program/program.hpp"
#include "oracle/script/names.hpp"
#include "oracle/script/object.hpp"

namespace stridecheck::script {

/// The step for the first row of `callee` that takes `arguments`, of which a method's tensor is the
/// first. Raises TypeError if PyTorch has no such overload either, and refuses if it may have.
Step bind_call(const Callee& callee, const Arguments& arguments);

}  // namespace stridecheck::script
