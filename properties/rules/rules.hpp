#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "oracle/program/trace.hpp"

// Where, and how far, the oracle is a reference. A rule sees the step and what the oracle did with
// it. It never decides from what the subject did, so no rule can excuse a difference as such.
namespace stridecheck {

/// How large a step may be. One that is larger is undefined, by a rule named "too-many-...".
struct Budget {
  /// Of an operand of any op but a view.
  int64_t elements = int64_t{1} << 19;
  /// Of one allocation.
  size_t bytes = size_t{1} << 23;
  /// How many tensors one call returns.
  int64_t results = 256;
};

/// A step on the oracle.
struct Call {
  const Step& step;
  int32_t index;
  const Budget& budget;
  /// Each tensor as it was before the step.
  const StateTable& before;
  /// Null for a rule that is asked before the oracle runs.
  const Observation* after = nullptr;

  const TensorState& operator[](Ref ref) const { return *before.find(ref); }
  /// The tensor passed for a parameter. Null if there is no such parameter, or it is no tensor.
  const TensorState* operand(std::string_view name) const {
    const Ref* ref = step.find<Ref>(name);
    return ref ? before.find(*ref) : nullptr;
  }
  const TensorState& self() const { return *operand("self"); }
  /// The tensor whose values the op writes. Null if there is none.
  const TensorState* source() const;
  /// The target after the step if it has one, or else a result. Null if there is neither.
  const TensorState* output(int32_t item = 0) const {
    return after->find(target_of(step).value_or(Ref{index, item}));
  }
  bool returned() const { return after->outcome.returned(); }
  /// The size of `self` along the argument `dim_name`; nothing if that is out of range.
  std::optional<int64_t> size_along(std::string_view dim_name = "dim") const;
};

/// A named case in which the oracle is no reference. For each there is a script,
/// tests/corpus/undefined/NAME.py, which shows that LibTorch still misbehaves there.
struct UndefinedRule {
  enum class Asked : uint8_t {
    kBefore,  ///< The call would crash or hang, or its result cannot be recognised as wrong.
    kAfter,
  };

  std::string_view name;
  /// What LibTorch does, in a sentence.
  std::string_view reason;
  /// The Python names and families of the ops that it is asked about; if empty, all.
  std::vector<std::string_view> ops;
  Undefined scope;
  Asked asked;
  bool (*applies)(const Call&);
};

/// Whether the subject's element, at a row-major `position`, is as good as the oracle's. It is
/// asked only about elements that are not identical.
using Tolerance =
    std::function<bool(int64_t position, const Number& expected, const Number& actual)>;

/// How an op's result values are compared.
struct ValueRule {
  std::string_view name;
  /// What it allows and why, in a sentence.
  std::string_view description;
  /// The tolerance for result `item`, made only once an element differs. If null, or if it gives an
  /// empty function, none. A step under a rule that has one is always patched.
  Tolerance (*tolerance)(const Call& call, int32_t item) = nullptr;
};

struct RuleBook {
  std::vector<UndefinedRule> undefined;
  std::vector<ValueRule> values;
};

const RuleBook& rule_book();

/// The rules that are asked about `op`, the widest scope first.
std::span<const UndefinedRule* const> undefined_rules_for(const Op& op);
const ValueRule& value_rule_for(const Op& op);

}  // namespace stridecheck
