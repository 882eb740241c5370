#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/script/syntax.hpp"

namespace stridecheck {

struct Token {
  enum class Kind : uint8_t {
    kWord,
    kNumber,
    kQuote,  ///< A string's prefix and opening quote. `Lexer::string_part` reads on from there.
    kSymbol,
    kNewline,
    kEnd,
  };

  Kind kind = Kind::kEnd;
  std::string_view text;
  SourceLocation location;
  uint32_t begin = 0;
  /// The white space that starts its logical line.
  std::string_view indent;
  Constant number;
};

/// Splits Python source into tokens. Comments, blank lines and line ends in brackets give none.
class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), rest_(source.text) {}

  Token next();

  /// Appends the characters of the string that `quote` opened to `text`. Returns true if it stopped
  /// after the `{` of an f-string's field, whose tokens come next, and false at the string's end.
  bool string_part(const Token& quote, std::string& text);

  /// How many bytes it has read.
  uint32_t position() const { return source_.text.size() - rest_.size(); }

  [[noreturn]] void fail(SourceLocation location, std::string_view cause) const;

 private:
  struct Bracket {
    char symbol;
    SourceLocation location;
  };

  std::string_view take(size_t length);
  bool skip(std::string_view text);
  void skip_blanks();
  size_t word_length() const;
  Token::Kind read_token(Token& token);
  void read_symbol();
  Constant read_number();
  std::string read_escape();
  void open_bracket(char symbol);

  const Source& source_;
  std::string_view rest_;
  SourceLocation location_;
  std::vector<Bracket> brackets_;
  std::string_view indent_;
  bool at_line_start_ = true;
};

}  // namespace stridecheck
