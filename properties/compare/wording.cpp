// Outcomes in words, and messages without their particulars.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "oracle/script/printer.hpp"
#include "properties/compare/compare.hpp"

namespace stridecheck {
namespace {

bool is_word_part(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// A number, or a dtype as ATen, Python or C++ names it.
bool is_particular(std::string_view word) {
  static constexpr std::array<std::string_view, 23> kOtherNames{
      "Bool",    "Byte",     "Char",    "Short",  "Int",          "Long",
      "Half",    "BFloat16", "Float",   "Double", "ComplexFloat", "ComplexDouble",
      "uint8_t", "int8_t",   "int16_t", "int",    "int64_t",      "float",
      "double",  "c10",      "complex", "nan",    "inf"};
  if (word.starts_with("CPU") && word.ends_with("Type")) return true;
  if (word.ends_with("Tensor")) word.remove_suffix(6);
  return !word.empty() &&
         (std::isdigit(static_cast<unsigned char>(word.front())) != 0 ||
          std::ranges::count(kOtherNames, word) > 0 || std::ranges::count(kDTypeNames, word) > 0);
}

/// Of the absolute path that starts at `at`, or 0. Paths differ from one machine to the next.
size_t length_of_path(std::string_view message, size_t at) {
  if (message[at] != '/' || (at > 0 && is_word_part(message[at - 1]))) return 0;
  const std::string_view word = message.substr(at, message.find_first_of(" \"'", at) - at);
  return std::ranges::count(word, '/') > 1 ? word.size() : 0;
}

/// Joins a `#` to the one before it, and to its sign, if only punctuation lies between.
void append_mask(std::string& text) {
  if (text.ends_with("torch.")) text.resize(text.rfind("torch."));
  const size_t last = text.find_last_not_of("-+.,:< ");
  if (last != std::string::npos && text[last] == '#') {
    text.resize(last);
  } else if (text.ends_with('-')) {
    text.pop_back();
  }
  text += '#';
}

}  // namespace

std::string masked(std::string_view message) {
  // Further lines tend to be a dump of values or a backtrace.
  message = message.substr(0, message.find('\n'));
  std::string text;
  text.reserve(message.size());
  for (size_t at = 0; at < message.size();) {
    if (const size_t length = length_of_path(message, at)) {
      append_mask(text);
      at += length;
      continue;
    }
    const size_t end =
        std::find_if_not(message.begin() + at, message.end(), is_word_part) - message.begin();
    const std::string_view token = message.substr(at, std::max<size_t>(end - at, 1));
    at += token.size();
    if (is_particular(token)) {
      append_mask(text);
      continue;
    }
    if (token == ">" && text.ends_with('#')) continue;
    // So that (), (2,) and (2, 3) all read alike.
    if (token == ")" && text.ends_with("#,")) text.pop_back();
    if ((token == "]" && text.ends_with('[')) || (token == ")" && text.ends_with(" (")))
      text += '#';
    text += token;
  }
  return text;
}

bool describes_a_fault(std::string_view text) {
  return text.starts_with("crashed: ") || text.starts_with("hung: ");
}

std::string describe(const Outcome& outcome) {
  switch (outcome.status) {
    case Outcome::Status::kRaised:
      return fmt::format("raised {}: {}", outcome.error_type, outcome.message);
    case Outcome::Status::kCrashed:
      return fmt::format("crashed: {}", outcome.message);
    case Outcome::Status::kHung:
      return fmt::format("hung: {}", outcome.message);
    case Outcome::Status::kReturned:
      break;
  }
  if (outcome.number) return fmt::format("returned {}", python_literal(*outcome.number));
  if (outcome.tensors == 0) return "returned no tensor";
  return outcome.tensors == 1 ? "returned a tensor"
                              : fmt::format("returned {} tensors", outcome.tensors);
}

}  // namespace stridecheck
