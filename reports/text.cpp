#include "reports/text.hpp"

#include <fmt/format.h>

#include "oracle/script/source.hpp"

namespace stridecheck {
namespace {

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7f && code <= 0x9f); }

/// Line separators and overrides of direction, and two code points that XML forbids.
bool is_disruptive(char32_t code) {
  return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
         code == 0xfffe || code == 0xffff;
}

std::string escaped(std::string_view text, std::string_view newline) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto [code, length] = first_code_point(text);
    if (length == 0) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (code == '\n') {
      result += newline;
    } else if (is_control(code) && code != '\t') {
      result += fmt::format("\\x{:02x}", static_cast<uint32_t>(code));
    } else if (is_disruptive(code)) {
      result += fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return result;
}

}  // namespace

std::string printable(std::string_view text) { return escaped(text, "\n"); }
std::string printable_line(std::string_view text) { return escaped(text, "\\n"); }

std::string prefixed(std::string_view text, std::string_view first, std::string_view rest) {
  std::string result;
  for (std::string_view prefix = first;; prefix = rest) {
    const size_t end = text.find('\n');
    const std::string_view line = text.substr(0, end);
    if (line.empty()) prefix = prefix.substr(0, prefix.find_last_not_of(' ') + 1);
    result.append(prefix).append(line) += '\n';
    if (end == std::string_view::npos || end + 1 == text.size()) return result;
    text.remove_prefix(end + 1);
  }
}

std::string clipped(std::string_view text, size_t most) {
  if (text.size() <= most) return std::string(text);
  size_t head = most / 2;
  size_t tail = text.size() - most / 2;
  while (head > 0 && !starts_character(text[head])) --head;
  while (tail < text.size() && !starts_character(text[tail])) ++tail;
  return fmt::format("{} ... {}", text.substr(0, head), text.substr(tail));
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace stridecheck
