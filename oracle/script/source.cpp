#include "oracle/script/source.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

namespace stridecheck {

std::string located(std::string_view file_name, SourceLocation location, std::string_view text) {
  return fmt::format("{}:{}:{}: {}", file_name, location.line, location.column, text);
}

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const size_t length = std::countl_one(lead);
  if (length == 0) return {lead, 1};
  if (length == 1 || length > 4 || length > text.size()) return {};
  char32_t value = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (starts_character(byte)) return {};
    value = value << 6 | (byte & 0x3F);
  }
  const bool is_character = value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF);
  return is_character && to_utf8(value).size() == length ? CodePoint{value, length} : CodePoint{};
}

std::string to_utf8(char32_t value) {
  if (value < 0x80) return {static_cast<char>(value)};
  const size_t length = 2 + (value >= 0x800) + (value >= 0x10000);
  std::string bytes(length, '\0');
  for (size_t i = length - 1; i > 0; --i, value >>= 6) {
    bytes[i] = static_cast<char>(0x80 | (value & 0x3F));
  }
  bytes[0] = static_cast<char>(0xFF00U >> length | value);
  return bytes;
}

Source make_source(std::string file_name, std::string_view bytes) {
  if (bytes.size() > kLongestSource) {
    throw ScriptError(file_name, {},
                      fmt::format("the file is over the limit of {} MiB", kLongestSource >> 20));
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  text.reserve(bytes.size());
  SourceLocation location;
  while (!bytes.empty()) {
    const CodePoint next = first_code_point(bytes);
    if (next.value == 0) {
      throw ScriptError(
          file_name, location,
          fmt::format("{}; save the file as UTF-8 text",
                      next.length == 0 ? "these bytes are not UTF-8" : "there is a NUL byte"));
    }
    if (next.value == '\r' || next.value == '\n') {
      text += '\n';
      location = {location.line + 1, 1};
    } else {
      text += bytes.substr(0, next.length);
      ++location.column;
    }
    bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : next.length);
  }
  return {std::move(file_name), std::move(text)};
}

Source read_source(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file && bytes.size() <= kLongestSource) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), file.gcount());
  }
  if (!file && !file.eof()) {
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  return make_source(path.string(), bytes);
}

}  // namespace stridecheck
