#pragma once

#include <string_view>

#include "oracle/script/runtime.hpp"

namespace stridecheck::script {

/// Whether `path` is a function or class that is no op, such as "len" or "torch.Size".
bool is_builtin(std::string_view path);

/// `function(arguments)`: a builtin, an exception class or an op.
Object call_object(Runtime& runtime, const Object& function, const Arguments& arguments);

}  // namespace stridecheck::script
