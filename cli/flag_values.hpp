#pragma once

#include <fmt/format.h>

#include <charconv>
#include <stdexcept>
#include <string>
#include <vector>

namespace stridecheck::cli {

/// Throws std::invalid_argument unless all of `text` is a number from `lowest` to `highest`.
template <class T>
T parse_number(const std::string& text, T lowest, T highest) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= lowest &&
      value <= highest) {
    return value;
  }
  throw std::invalid_argument(fmt::format("'{}' is not a {}number from {} to {}", text,
                                          std::is_integral_v<T> ? "whole " : "", lowest, highest));
}

/// The items of "a,b" or "a, b". Throws std::invalid_argument if there are none.
inline std::vector<std::string> parse_list(const std::string& text) {
  constexpr const char* kSeparators = ", ";
  std::vector<std::string> items;
  for (size_t at = text.find_first_not_of(kSeparators); at != std::string::npos;) {
    const size_t end = text.find_first_of(kSeparators, at);
    items.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(kSeparators, end);
  }
  if (items.empty()) throw std::invalid_argument("the list is empty");
  return items;
}

}  // namespace stridecheck::cli
