#pragma once

#include <stdexcept>
#include <string_view>

// Each target gives any bytes to one parser, and then uses the result as the product does. It
// returns whether they were accepted. A refusal of the documented class is no fault; any other
// exception is one, and escapes.
namespace stridecheck::fuzz {

/// As a script, which runs on the engine, and as a plan.
bool script(std::string_view bytes);
/// As a subject's lines: its greeting, then its reply to each step of inputs/script/replied.py.
bool replies(std::string_view bytes);
/// As a file of each format, or, if they start as a pickle does, as the pickle in a .pt file.
bool tensor_file(std::string_view bytes);

inline void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

}  // namespace stridecheck::fuzz
