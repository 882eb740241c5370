#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace stridecheck {

/// Both count from 1, and a column is a character, not a byte.
struct SourceLocation {
  int line = 1;
  int column = 1;

  bool operator==(const SourceLocation&) const = default;
};

/// "file:line:column: text".
std::string located(std::string_view file_name, SourceLocation location, std::string_view text);

/// A file that is malformed, or asks for more than the script language has.
class ScriptError : public std::runtime_error {
 public:
  ScriptError(std::string_view file_name, SourceLocation location, std::string_view cause)
      : std::runtime_error(located(file_name, location, cause)) {}
};

inline constexpr size_t kLongestSource = size_t{32} << 20;

/// A file's text as valid UTF-8, with "\n" for every line end and without a byte order mark.
struct Source {
  std::string file_name;
  std::string text;
};

/// Throws ScriptError if `bytes` are not UTF-8 or are too many.
Source make_source(std::string file_name, std::string_view bytes);
/// The same, and throws std::runtime_error if the file cannot be read.
Source read_source(const std::filesystem::path& path);

constexpr bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

/// The code point at the start of some text. Its length is 0 if the bytes are not UTF-8.
struct CodePoint {
  char32_t value = 0;
  size_t length = 0;
};
CodePoint first_code_point(std::string_view text);
std::string to_utf8(char32_t value);

}  // namespace stridecheck
