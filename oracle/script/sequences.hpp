#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "oracle/script/runtime.hpp"

// What Python does with lists, tuples, sizes and strings, and with a tensor taken as one.
namespace stridecheck::script {

/// `+` and `*`. Nothing, if Python has no such operator for these types.
std::optional<Object> sequence_binary(std::string_view symbol, const Object& left,
                                      const Object& right);
/// `list += items`, which every holder of the list sees.
void extend_list(Sequence& list, std::vector<Object> items);

Object get_item(Runtime& runtime, const Object& container, const Object& index);
void set_item(Runtime& runtime, const Object& container, const Object& index, const Object& value);

bool is_iterable(const Object& object);
/// What a loop over `object` would give.
std::vector<Object> items_of(Runtime& runtime, const Object& object);
int64_t length_of(const Object& object);

}  // namespace stridecheck::script
