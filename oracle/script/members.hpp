#pragma once

#include <string>
#include <string_view>

#include "oracle/script/runtime.hpp"

// `object.name` and `object.name(...)`. A tensor's ops come from the op table; the members that
// only ask about a tensor are answered here, from what its backend says of it.
namespace stridecheck::script {

/// Whether any object has it.
bool is_member(std::string_view name);

Object get_member(Runtime& runtime, const Object& object, const std::string& name);
Object call_member(Runtime& runtime, const Object& object, const std::string& name,
                   Arguments arguments);

}  // namespace stridecheck::script
