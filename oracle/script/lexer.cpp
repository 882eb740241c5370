#include "oracle/script/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "oracle/script/numerals.hpp"

namespace stridecheck {
namespace {

/// Python's own limit.
constexpr size_t kDeepestBrackets = 200;

constexpr std::string_view kOpening = "([{";
constexpr std::string_view kClosing = ")]}";
constexpr std::string_view kBlanks = " \t\f";

constexpr bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }

/// Beyond ASCII, the blocks of alphabets and ideographs, which hold no quotes, spaces or dashes.
constexpr bool is_letter(char32_t c) {
  return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         (c >= 0xC0 && c < 0x2000 && c != U'×' && c != U'÷') || (c >= 0x3040 && c < 0xD800);
}

bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

}  // namespace

void Lexer::fail(SourceLocation location, std::string_view cause) const {
  throw ScriptError(source_.file_name, location, cause);
}

std::string_view Lexer::take(size_t length) {
  const std::string_view taken = rest_.substr(0, length);
  for (const char byte : taken) {
    location_.column += starts_character(byte);
    if (byte == '\n') location_ = {location_.line + 1, 1};
  }
  rest_.remove_prefix(taken.size());
  return taken;
}

bool Lexer::skip(std::string_view text) {
  if (!rest_.starts_with(text)) return false;
  take(text.size());
  return true;
}

void Lexer::skip_blanks() {
  do {
    const std::string_view blanks = take(rest_.find_first_not_of(kBlanks));
    if (at_line_start_) indent_ = blanks.substr(blanks.rfind('\f') + 1);
    if (rest_.starts_with('#')) take(rest_.find('\n'));
  } while (skip("\\\n") || ((at_line_start_ || !brackets_.empty()) && skip("\n")));
}

size_t Lexer::word_length() const {
  size_t length = 0;
  while (length < rest_.size()) {
    const CodePoint next = first_code_point(rest_.substr(length));
    if (!is_letter(next.value) && !is_digit(next.value)) break;
    length += next.length;
  }
  return length;
}

Token Lexer::next() {
  skip_blanks();
  Token token{.location = location_, .begin = position(), .indent = indent_};
  token.kind = read_token(token);
  token.text = std::string_view(source_.text).substr(token.begin, position() - token.begin);
  at_line_start_ = token.kind == Token::Kind::kNewline || token.kind == Token::Kind::kEnd;
  return token;
}

Token::Kind Lexer::read_token(Token& token) {
  if (rest_.empty()) {
    if (!brackets_.empty()) {
      fail(brackets_.back().location,
           fmt::format("syntax error: '{}' was never closed", brackets_.back().symbol));
    }
    return at_line_start_ ? Token::Kind::kEnd : Token::Kind::kNewline;
  }
  if (skip("\n")) return Token::Kind::kNewline;
  if (is_digit(rest_[0]) || (rest_.size() > 1 && rest_[0] == '.' && is_digit(rest_[1]))) {
    token.number = read_number();
    return Token::Kind::kNumber;
  }
  const std::string_view word = take(word_length());
  if (word.size() <= 2 && word.find_first_not_of("rRfFuUbB") == std::string_view::npos &&
      (skip(R"(""")") || skip("'''") || skip("\"") || skip("'"))) {
    if (has_any(word, "bB")) fail(token.location, "bytes literals are not supported");
    return Token::Kind::kQuote;
  }
  if (!word.empty()) return Token::Kind::kWord;
  read_symbol();
  return Token::Kind::kSymbol;
}

void Lexer::open_bracket(char symbol) {
  if (brackets_.size() == kDeepestBrackets) {
    fail(location_, fmt::format("brackets nest deeper than the limit of {}", kDeepestBrackets));
  }
  brackets_.push_back({symbol, location_});
  take(1);
}

void Lexer::read_symbol() {
  const char first = rest_.front();
  if (kOpening.find(first) != std::string_view::npos) return open_bracket(first);
  if (const size_t kind = kClosing.find(first); kind != std::string_view::npos) {
    if (brackets_.empty()) fail(location_, fmt::format("syntax error: unmatched '{}'", first));
    if (const Bracket& open = brackets_.back(); open.symbol != kOpening[kind]) {
      fail(location_, fmt::format("syntax error: '{}' does not match the '{}' on line {}", first,
                                  open.symbol, open.location.line));
    }
    brackets_.pop_back();
    take(1);
    return;
  }
  if (skip("...") || skip(",") || skip(".") || skip(";") || skip(":") || skip("~")) return;
  if (skip("**") || skip("//") || skip("<<") || skip(">>") ||
      (has_any("+-*/%@&|^<>=!", {&first, 1}) && skip({&first, 1}))) {
    skip("=");
    return;
  }
  const CodePoint character = first_code_point(rest_);
  fail(location_,
       fmt::format("syntax error: invalid character {:?} (U+{:04X})",
                   rest_.substr(0, character.length), static_cast<uint32_t>(character.value)));
}

Constant Lexer::read_number() {
  const SourceLocation start = location_;
  const size_t prefix = rest_[0] == '0' && rest_.size() > 1
                            ? std::string_view("xXoObB").find(rest_[1])
                            : std::string_view::npos;
  const bool is_decimal = prefix == std::string_view::npos;
  std::string text(take(word_length()));
  if (is_decimal && skip(".")) text.append(".").append(take(word_length()));
  if (is_decimal && (text.ends_with('e') || text.ends_with('E')) &&
      has_any(rest_.substr(0, 1), "+-")) {
    text += take(1);
    text += take(word_length());
  }
  const std::string_view numeral = text;
  if (is_decimal && has_any(numeral, ".eEjJ")) {
    const bool is_imaginary = has_any(numeral.substr(numeral.size() - 1), "jJ");
    if (const auto value = read_float(numeral.substr(0, numeral.size() - is_imaginary))) {
      return is_imaginary ? Constant(std::complex<double>(0, *value)) : Constant(*value);
    }
  } else if (!is_decimal || numeral[0] != '0' || !has_any(numeral, "123456789")) {
    const IntegerReading reading =
        is_decimal ? read_integer(numeral, 10)
                   : read_integer(numeral.substr(2), std::array{16, 8, 2}[prefix / 2]);
    if (reading.overflows) fail(start, kIntegerLimit);
    if (reading.value) return *reading.value;
  }
  fail(start, fmt::format("syntax error: invalid number '{}'", numeral));
}

bool Lexer::string_part(const Token& quote, std::string& text) {
  const std::string_view closing = quote.text.substr(quote.text.find_first_of("'\""));
  const bool is_raw = has_any(quote.text, "rR");
  const bool has_fields = has_any(quote.text, "fF");
  while (!skip(closing)) {
    if (rest_.empty() || (rest_.front() == '\n' && closing.size() == 1)) {
      fail(quote.location, "syntax error: the string is never closed");
    }
    if (has_fields && has_any(rest_.substr(0, 1), "{}")) {
      const char brace = rest_.front();
      if (skip("{{") || skip("}}")) {
        text += brace;
        continue;
      }
      if (brace == '}') fail(location_, "syntax error: a single '}' in an f-string");
      open_bracket(brace);
      return true;
    }
    if (!skip("\\")) {
      text += take(1);
    } else if (is_raw) {
      text.append("\\").append(take(has_any(rest_.substr(0, 1), "\\'\"\n") ? 1 : 0));
    } else {
      text += read_escape();
    }
  }
  return false;
}

std::string Lexer::read_escape() {
  if (rest_.empty() || skip("\n")) return "";
  if (const size_t at = std::string_view("\\'\"abfnrtv").find(rest_[0]); at != std::string::npos) {
    take(1);
    return {"\\'\"\a\b\f\n\r\t\v"[at]};
  }
  const SourceLocation start{location_.line, location_.column - 1};
  if (skip("N")) fail(start, "\\N escapes are not supported");
  std::optional<Integer> code;
  if (const size_t at = std::string_view("xuU").find(rest_[0]); at != std::string::npos) {
    take(1);
    code = read_integer(take(size_t{2} << at), 16).value;
  } else if (has_any(rest_.substr(0, 1), "01234567")) {
    code = read_integer(take(std::min<size_t>(rest_.find_first_not_of("01234567"), 3)), 8).value;
  } else {
    return "\\";
  }
  if (!code || *code > 0x10FFFF || (*code >= 0xD800 && *code <= 0xDFFF)) {
    fail(start, "syntax error: the escape names no character");
  }
  return to_utf8(static_cast<char32_t>(*code));
}

}  // namespace stridecheck
