#include "oracle/script/numerals.hpp"

#include <cctype>
#include <charconv>
#include <cstdlib>
#include <string>

namespace stridecheck {
namespace {

/// Empty if a `_` is out of place.
std::string without_separators(std::string_view text, int base) {
  const auto is_digit = [&](size_t at) {
    if (at >= text.size()) return false;
    const auto byte = static_cast<unsigned char>(text[at]);
    return (base == 16 ? std::isxdigit(byte) : std::isdigit(byte)) != 0;
  };
  std::string kept;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '_') {
      kept += text[at];
    } else if (!is_digit(at - 1) || !is_digit(at + 1)) {
      return "";
    }
  }
  return kept;
}

}  // namespace

IntegerReading read_integer(std::string_view digits, int base) {
  const std::string text = without_separators(digits, base);
  if (text.empty()) return {};
  Integer value = 0;
  for (const char& character : text) {
    int digit = 0;
    if (std::from_chars(&character, &character + 1, digit, base).ec != std::errc()) return {};
    if (__builtin_mul_overflow(value, base, &value) ||
        __builtin_add_overflow(value, digit, &value)) {
      return {.overflows = true};
    }
  }
  return {value};
}

std::optional<double> read_float(std::string_view text) {
  const std::string plain = without_separators(text, 10);
  if (plain.empty() || plain.starts_with('-') || plain.ends_with(')')) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (end != plain.data() + plain.size()) return std::nullopt;
  // Out of range, from_chars gives no value, while Python gives infinity or zero as strtod does.
  return error == std::errc() ? value : std::strtod(plain.c_str(), nullptr);
}

}  // namespace stridecheck
