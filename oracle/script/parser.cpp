#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "oracle/script/lexer.hpp"
#include "oracle/script/syntax.hpp"

namespace stridecheck {
namespace {

using Kind = Expression::Kind;
using namespace std::string_view_literals;

constexpr int kHighestExpression = 1000;
constexpr int kDeepestBlocks = 20;

enum Precedence : int {
  kNoOperator,
  kOr,
  kAnd,
  kNot,
  kRelation,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kSign,
  kPower,
};

Precedence infix_precedence(std::string_view text) {
  static constexpr std::pair<std::string_view, Precedence> kOperators[]{
      {"or", kOr},       {"and", kAnd},     {"<", kRelation},   {">", kRelation},
      {"==", kRelation}, {"!=", kRelation}, {"<=", kRelation},  {">=", kRelation},
      {"is", kRelation}, {"in", kRelation}, {"not", kRelation}, {"|", kBitOr},
      {"^", kBitXor},    {"&", kBitAnd},    {"<<", kShift},     {">>", kShift},
      {"+", kSum},       {"-", kSum},       {"*", kProduct},    {"/", kProduct},
      {"//", kProduct},  {"%", kProduct},   {"@", kProduct},    {"**", kPower}};
  for (const auto& [symbol, precedence] : kOperators) {
    if (symbol == text) return precedence;
  }
  return kNoOperator;
}

constexpr std::array kSupportedKeywords{
    "False"sv,  "None"sv, "True"sv, "and"sv, "as"sv, "assert"sv, "else"sv,  "except"sv, "from"sv,
    "import"sv, "in"sv,   "is"sv,   "not"sv, "or"sv, "pass"sv,   "raise"sv, "try"sv};
constexpr std::array kUnsupportedKeywords{
    "async"sv,  "await"sv,    "break"sv,   "class"sv, "continue"sv, "def"sv,
    "del"sv,    "elif"sv,     "finally"sv, "for"sv,   "global"sv,   "if"sv,
    "lambda"sv, "nonlocal"sv, "return"sv,  "while"sv, "with"sv,     "yield"sv};

bool is_among(const auto& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

class Parser {
 public:
  explicit Parser(const Source& source) : source_(source), lexer_(source), token_(lexer_.next()) {}

  Block file() { return block(""); }

 private:
  // Tokens.

  bool at(std::string_view text) const { return token_.text == text; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool at_name() const {
    return at(Token::Kind::kWord) && !is_among(kSupportedKeywords, token_.text) &&
           !is_among(kUnsupportedKeywords, token_.text);
  }
  bool at_end_of_items() const {
    return at(Token::Kind::kNewline) || at(")") || at("]") || at("}") || at("=") || at(";") ||
           at(":");
  }

  Token advance() {
    consumed_ = lexer_.position();
    return std::exchange(token_, lexer_.next());
  }
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    advance();
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) unexpected(fmt::format("'{}'", text));
  }

  [[noreturn]] void fail(std::string_view cause) const { lexer_.fail(token_.location, cause); }
  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (is_among(kUnsupportedKeywords, token_.text)) {
      fail(fmt::format("'{}' is not supported: a script is straight-line code", token_.text));
    }
    std::string found = fmt::format("'{}'", token_.text);
    if (at(Token::Kind::kQuote)) found = "a string";
    if (at(Token::Kind::kNewline)) found = "the end of the line";
    if (at(Token::Kind::kEnd)) found = "the end of the file";
    fail(fmt::format("syntax error: expected {}, found {}", wanted, found));
  }

  // Building the tree.

  Expression start(Kind kind) const {
    return {.kind = kind, .location = token_.location, .begin = token_.begin, .end = token_.begin};
  }
  /// A node that begins with `first`, and points at the current token.
  Expression extend(Kind kind, Expression&& first) const {
    Expression node = start(kind);
    node.begin = first.begin;
    add(node, std::move(first));
    return node;
  }
  void add(Expression& node, Expression&& operand) const {
    require_height(operand.height);
    node.height = std::max<int>(node.height, operand.height + 1);
    node.operands.push_back(std::move(operand));
    node.end = consumed_;
  }
  void require_height(int height) const {
    if (height < kHighestExpression) return;
    fail(fmt::format("the expression nests deeper than the limit of {}", kHighestExpression));
  }
  void close(Expression& node, std::string_view bracket) {
    if (!accept(bracket)) unexpected(fmt::format("',' or '{}'", bracket));
    node.end = consumed_;
  }

  // Expressions.

  Expression expression(int lowest = kOr) {
    require_height(++open_expressions_);
    Expression left = operand(lowest);
    for (Precedence found{}; (found = infix_precedence(token_.text)) >= lowest;) {
      if (found == kRelation) {
        left = comparison(std::move(left));
        continue;
      }
      left = extend(found <= kAnd ? Kind::kLogical : Kind::kBinary, std::move(left));
      left.text = advance().text;
      add(left, expression(found == kPower ? kSign : found + 1));
    }
    --open_expressions_;
    return left;
  }

  Expression operand(int lowest) {
    const bool is_not = lowest <= kNot && at("not");
    if (!is_not && !at("-") && !at("+") && !at("~")) return with_trailers(atom());
    Expression node = start(Kind::kUnary);
    node.text = advance().text;
    add(node, expression(is_not ? kNot : kSign));
    return node;
  }

  Expression comparison(Expression&& first) {
    Expression chain = extend(Kind::kComparison, std::move(first));
    while (infix_precedence(token_.text) == kRelation) {
      Expression link = start(Kind::kRelation);
      link.text = advance().text;
      if (link.text == "not") {
        expect("in");
        link.text = "not in";
      } else if (link.text == "is" && accept("not")) {
        link.text = "is not";
      }
      add(link, expression(kBitOr));
      add(chain, std::move(link));
    }
    return chain;
  }

  Expression with_trailers(Expression&& first) {
    Expression node = std::move(first);
    while (true) {
      if (accept(".")) {
        node = extend(Kind::kAttribute, std::move(node));
        node.text = name().text;
        node.end = consumed_;
      } else if (at("(")) {
        node = extend(Kind::kCall, std::move(node));
        node.location = node.operands.front().location;
        add_arguments(node);
      } else if (at("[")) {
        node = extend(Kind::kSubscript, std::move(node));
        advance();
        add(node, one_or_tuple(&Parser::index));
        close(node, "]");
      } else {
        return node;
      }
    }
  }

  void add_arguments(Expression& call) {
    advance();
    bool has_keywords = false;
    while (!at(")")) {
      Expression argument = item();
      if (argument.kind == Kind::kName && accept("=")) {
        for (const Expression& earlier : call.operands) {
          if (earlier.kind != Kind::kKeyword || earlier.text != argument.text) continue;
          lexer_.fail(argument.location,
                      fmt::format("syntax error: keyword argument repeated: {}", argument.text));
        }
        argument.kind = Kind::kKeyword;
        add(argument, expression());
        has_keywords = true;
      } else if (has_keywords) {
        lexer_.fail(argument.location,
                    "syntax error: positional argument follows keyword argument");
      }
      add(call, std::move(argument));
      if (!accept(",")) break;
    }
    close(call, ")");
  }

  Expression item() {
    if (at("**")) fail("'**' arguments are not supported");
    if (!at("*")) return expression();
    Expression node = start(Kind::kStarred);
    advance();
    add(node, expression(kBitOr));
    return node;
  }

  Expression index() {
    const auto bound = [&] {
      return at(":") || at(",") || at("]") ? start(Kind::kConstant) : expression();
    };
    Expression first = at(":") ? bound() : item();
    if (!at(":") || first.kind == Kind::kStarred) return first;
    Expression slice = extend(Kind::kSlice, std::move(first));
    advance();
    add(slice, bound());
    add(slice, accept(":") ? bound() : start(Kind::kConstant));
    return slice;
  }

  Expression one_or_tuple(Expression (Parser::*read)() = &Parser::item) {
    Expression first = (this->*read)();
    if (!at(",")) {
      if (first.kind == Kind::kStarred) unexpected("','");
      return first;
    }
    Expression tuple = extend(Kind::kTuple, std::move(first));
    tuple.location = tuple.operands.front().location;
    while (accept(",") && (!at_end_of_items() || (at(":") && read == &Parser::index))) {
      add(tuple, (this->*read)());
    }
    return tuple;
  }

  Expression name() {
    if (!at_name()) unexpected("a name");
    Expression node = start(Kind::kName);
    node.text = advance().text;
    node.end = consumed_;
    return node;
  }

  Expression atom() {
    if (at(Token::Kind::kQuote)) return strings();
    if (at_name()) return name();
    if (at("{")) fail("dicts and sets are not supported");
    Expression node = start(Kind::kConstant);
    if (accept("(")) {
      const uint32_t begin = node.begin;
      node.kind = Kind::kTuple;
      if (!at(")")) node = one_or_tuple();
      node.begin = begin;
      close(node, ")");
      return node;
    }
    if (accept("[")) {
      node.kind = Kind::kList;
      while (!at("]")) {
        add(node, item());
        if (!accept(",")) break;
      }
      close(node, "]");
      return node;
    }
    if (at(Token::Kind::kNumber)) {
      node.constant = token_.number;
    } else if (at("True") || at("False")) {
      node.constant = at("True");
    } else if (at("...")) {
      node.constant = Ellipsis{};
    } else if (!at("None")) {
      unexpected("an expression");
    }
    advance();
    node.end = consumed_;
    return node;
  }

  /// Adjacent strings are one.
  Expression strings() {
    Expression joined = start(Kind::kJoined);
    Expression literal = start(Kind::kString);
    while (at(Token::Kind::kQuote)) {
      const Token quote = token_;
      while (lexer_.string_part(quote, literal.text)) {
        Expression value = field(literal.text);
        add(joined, std::exchange(literal, start(Kind::kString)));
        add(joined, std::move(value));
      }
      advance();
    }
    literal.end = consumed_;
    if (joined.operands.empty()) return literal;
    add(joined, std::move(literal));
    return joined;
  }

  /// Stops at the closing brace, as what follows is text again. `{x=}` adds to `text_before`.
  Expression field(std::string& text_before) {
    const uint32_t begin = lexer_.position();
    advance();
    Expression node = start(Kind::kField);
    add(node, one_or_tuple());
    if (accept("=")) {
      text_before.append(source_.text, begin, token_.begin - begin);
      node.text = "r";
    }
    if (accept("!")) {
      if (!at("r") && !at("s")) unexpected("'r' or 's'");
      node.text = advance().text;
    }
    if (at(":")) fail("format specs are not supported in f-strings");
    if (!at("}")) unexpected("'}'");
    return node;
  }

  // Statements.

  Block block(std::string_view indent) {
    Block statements;
    while (!at(Token::Kind::kEnd) && token_.indent == indent) {
      if (at("try")) {
        statements.push_back(try_statement());
      } else {
        add_line(statements);
      }
    }
    if (!at(Token::Kind::kEnd) && !indent.starts_with(token_.indent)) {
      fail(token_.indent.starts_with(indent)
               ? "syntax error: unexpected indent"
               : "syntax error: inconsistent use of tabs and spaces in indentation");
    }
    return statements;
  }

  /// From the colon on.
  Block suite() {
    const std::string_view outer = token_.indent;
    expect(":");
    if (!at(Token::Kind::kNewline)) {
      Block statements;
      add_line(statements);
      return statements;
    }
    advance();
    if (at(Token::Kind::kEnd) || outer.starts_with(token_.indent)) unexpected("an indented block");
    return block(token_.indent);
  }

  Statement try_statement() {
    if (++open_blocks_ > kDeepestBlocks) {
      fail(fmt::format("'try' nests deeper than the limit of {}", kDeepestBlocks));
    }
    Statement statement{Statement::Kind::kTry, token_.location};
    const std::string_view indent = advance().indent;
    statement.body = suite();
    while (token_.indent == indent && accept("except")) {
      Handler& handler = statement.handlers.emplace_back();
      if (!at(":")) {
        handler.classes = expression();
        if (accept("as")) handler.name = name().text;
      }
      handler.body = suite();
    }
    if (statement.handlers.empty()) unexpected("'except', indented as its 'try' is");
    if (token_.indent == indent && accept("else")) statement.otherwise = suite();
    --open_blocks_;
    return statement;
  }

  void add_line(Block& statements) {
    do {
      if (at("import") || at("from")) {
        add_imports(statements);
      } else {
        statements.push_back(simple_statement());
      }
    } while (accept(";") && !at(Token::Kind::kNewline));
    if (!at(Token::Kind::kNewline)) unexpected("the end of the line");
    advance();
  }

  Statement simple_statement() {
    Statement statement{Statement::Kind::kPass, token_.location};
    std::vector<Expression>& parts = statement.expressions;
    if (accept("pass")) return statement;
    if (accept("assert")) {
      statement.kind = Statement::Kind::kAssert;
      parts.push_back(expression());
      if (accept(",")) parts.push_back(expression());
      return statement;
    }
    if (accept("raise")) {
      if (at_end_of_items()) lexer_.fail(statement.location, "a bare 'raise' is not supported");
      statement.kind = Statement::Kind::kRaise;
      parts.push_back(expression());
      return statement;
    }
    parts.push_back(one_or_tuple());
    const std::string_view symbol = token_.text.substr(0, token_.text.size() - 1);
    if (token_.text.ends_with('=') && infix_precedence(token_.text) == kNoOperator &&
        infix_precedence(symbol) >= kBitOr) {
      statement.kind = Statement::Kind::kAugmented;
      require_target(parts[0], /*may_unpack=*/false);
      parts[0] = extend(Kind::kBinary, std::move(parts[0]));
      parts[0].text = symbol;
      advance();
      add(parts[0], one_or_tuple());
      return statement;
    }
    while (accept("=")) {
      require_target(parts.back(), /*may_unpack=*/true);
      parts.push_back(one_or_tuple());
    }
    statement.kind = parts.size() > 1 ? Statement::Kind::kAssign : Statement::Kind::kExpression;
    return statement;
  }

  void require_target(const Expression& target, bool may_unpack) const {
    if (target.kind == Kind::kName || target.kind == Kind::kSubscript) return;
    if (target.kind == Kind::kAttribute || target.kind == Kind::kStarred) {
      lexer_.fail(target.location, "assigning to an attribute or a starred name is not supported");
    }
    if (!may_unpack || (target.kind != Kind::kTuple && target.kind != Kind::kList)) {
      lexer_.fail(target.location, "syntax error: cannot assign to this expression");
    }
    for (const Expression& part : target.operands) require_target(part, may_unpack);
  }

  Expression dotted_path() {
    Expression path = name();
    path.kind = Kind::kString;
    while (accept(".")) path.text.append(".").append(name().text);
    return path;
  }

  void add_imports(Block& statements) {
    std::string package;
    if (accept("from")) package = dotted_path().text + ".";
    expect("import");
    do {
      Expression path = dotted_path();
      Expression variable = path;
      variable.kind = Kind::kName;
      if (accept("as")) {
        variable = name();
      } else {
        // `import torch.nn` binds `torch`.
        variable.text = path.text = path.text.substr(0, path.text.find('.'));
      }
      path.text.insert(0, package);
      statements.push_back({Statement::Kind::kImport, path.location, {variable, path}});
    } while (accept(","));
  }

  const Source& source_;
  Lexer lexer_;
  Token token_;
  /// Where the token before `token_` ends.
  uint32_t consumed_ = 0;
  int open_expressions_ = 0;
  int open_blocks_ = 0;
};

}  // namespace

Block parse(const Source& source) { return Parser(source).file(); }

}  // namespace stridecheck
