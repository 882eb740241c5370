#pragma once

#include <string_view>
#include <vector>

#include "oracle/script/syntax.hpp"
#include "strided/plan.hpp"

namespace stridecheck {

/// A chain of layers, one call a line. docs/plans.md has the format.
class PlanFile {
 public:
  /// Throws ScriptError for a syntax error, or a statement that is no call of a known layer.
  explicit PlanFile(const Source& source);

  /// Throws PlanError, with E_ARGUMENT, for arguments that a layer does not take.
  std::vector<strided::plan::Layer> layers() const;

  /// The layer's name and line, for the node at this position.
  std::string_view operation(size_t node) const { return callee(node).text; }
  int line(size_t node) const { return callee(node).location.line; }

 private:
  const Expression& callee(size_t node) const { return calls_[node].operands.front(); }

  std::vector<Expression> calls_;
};

/// Reads `B,8,4,4` or `[B, 8, 4, 4]`. Throws std::invalid_argument with the cause.
strided::plan::Shape parse_plan_shape(std::string_view text);

}  // namespace stridecheck
