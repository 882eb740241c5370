#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "oracle/program/value.hpp"
#include "oracle/script/source.hpp"

// The syntax tree of a script or a plan file.
namespace stridecheck {

/// A Python int, as far as scripts have them.
using Integer = __int128;

using Constant = std::variant<None, Ellipsis, bool, Integer, double, std::complex<double>>;

struct Expression {
  enum class Kind : uint8_t {
    kConstant,    ///< `constant`.
    kString,      ///< `text`.
    kJoined,      ///< An f-string: the operands, which are kString and kField, end to end.
    kField,       ///< `{operand}`, with the conversion "r", "s" or "" in `text`.
    kName,        ///< `text`.
    kAttribute,   ///< `operand.text`.
    kCall,        ///< The first operand, called with the others.
    kKeyword,     ///< `text=operand`, in a call.
    kStarred,     ///< `*operand`, in a call, a list or a tuple.
    kSubscript,   ///< `first[second]`.
    kSlice,       ///< Three operands, with None for each one left out.
    kTuple,       ///< The operands.
    kList,        ///< The operands.
    kUnary,       ///< `text operand`.
    kBinary,      ///< `first text second`.
    kLogical,     ///< The same, for `and` and `or`.
    kComparison,  ///< The first operand, then a kRelation for each link of the chain.
    kRelation,    ///< `text operand`, such as `< 3` or `is not None`.
  };

  Kind kind = Kind::kConstant;
  /// The levels of the tree from here down.
  uint16_t height = 1;
  /// Where to point in a message: at an operator or an attribute's name, or else at the start.
  SourceLocation location;
  /// Its bytes in the source.
  uint32_t begin = 0;
  uint32_t end = 0;
  Constant constant;
  std::string text;
  std::vector<Expression> operands;
};

struct Statement;
using Block = std::vector<Statement>;

/// `except classes as name:`.
struct Handler {
  std::optional<Expression> classes;
  std::string name;
  Block body;
};

struct Statement {
  enum class Kind : uint8_t {
    kExpression,  ///< One expression.
    kAssign,      ///< The targets, then the value.
    kAugmented,   ///< One kBinary, whose first operand is the target.
    kImport,      ///< The kName that is bound, then a kString with the dotted path.
    kAssert,      ///< The condition, then the message if there is one.
    kRaise,       ///< The exception.
    kPass,
    kTry,
  };

  Kind kind = Kind::kPass;
  SourceLocation location;
  std::vector<Expression> expressions;
  /// The parts of a kTry.
  Block body;
  std::vector<Handler> handlers;
  Block otherwise;
};

/// Throws ScriptError at the first syntax error or unsupported construct.
Block parse(const Source& source);

}  // namespace stridecheck
