// Rules for every op: broken invariants, and steps too large to run.
#include <algorithm>

#include "oracle/program/elements.hpp"
#include "properties/rules/overflow.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

using enum UndefinedRule::Asked;

template <class Predicate>
bool any_operand(const Call& call, Predicate holds) {
  bool found = false;
  for_each_operand(call.step, [&](Ref ref) { found = found || holds(call[ref]); });
  return found;
}

bool reach_overflows(const TensorState& tensor) {
  const int64_t size = element_size(tensor.dtype);
  Wide reach = tensor.offset;
  for (size_t d = 0; d < tensor.sizes.size() && !overflows(reach); ++d) {
    reach += Wide{std::max<int64_t>(tensor.sizes[d], 1)} * tensor.strides[d];
  }
  return overflows(reach) || overflows(reach * size) || product_overflows(tensor.sizes, size);
}

bool has_too_many_elements(const Call& call) {
  if (call.step.op->effect == Effect::kView || call.step.op->effect == Effect::kRelayout) {
    return false;
  }
  // Some kernels loop over the other dims even when one is 0.
  const int64_t headroom = kMaxInt / call.budget.elements;
  return any_operand(
      call, [&](const TensorState& tensor) { return product_overflows(tensor.sizes, headroom); });
}

bool breaks_a_layout(const Call& call) {
  return !std::ranges::all_of(call.after->tensors,
                              [](const State& state) { return is_readable(*state); });
}

/// Whether a call that raised left some tensor different by `differs`.
template <class Predicate>
bool failed_but_changed(const Call& call, Predicate differs) {
  return !call.returned() && std::ranges::any_of(call.after->tensors, [&](const State& state) {
    return differs(call[state->ref], *state);
  });
}

bool failed_but_relaid(const Call& call) {
  return failed_but_changed(call, [](const TensorState& before, const TensorState& after) {
    return before.sizes != after.sizes || before.strides != after.strides ||
           before.offset != after.offset || before.storage_bytes != after.storage_bytes;
  });
}

bool failed_but_wrote(const Call& call) {
  return failed_but_changed(call, [](const TensorState& before, const TensorState& after) {
    return before.memory != after.memory;
  });
}

bool says(const Call& call, std::string_view text) {
  return call.after->outcome.message.find(text) != std::string::npos;
}

}  // namespace

void add_general_rules(RuleBook& book) {
  book.values.push_back({"exact", "Bit for bit; any NaN equals any NaN."});

  book.undefined.insert(
      book.undefined.end(),
      {{"operand-overflow",
        "An empty or expanded operand spans more bytes than an int64 counts, so the sizes, strides "
        "and offsets worked out from it wrap.",
        {},
        Undefined::kCall,
        kBefore,
        [](const Call& call) { return any_operand(call, reach_overflows); }},
       {"too-many-elements",
        "LibTorch visits every element of an expanded operand, however many.",
        {},
        Undefined::kCall,
        kBefore,
        has_too_many_elements},
       {"too-many-bytes",
        "LibTorch tries an allocation of any size, and the machine decides.",
        {},
        Undefined::kCall,
        kAfter,
        [](const Call& call) { return call.after->outcome.error_type == kOverBudget; }},
       {"unknown-dtype",
        "The result is of a dtype outside the twelve, such as complex32.",
        {},
        Undefined::kCall,
        kAfter,
        [](const Call& call) { return call.after->outcome.error_type == kUnknownDType; }},
       {"broken-layout",
        "A tensor is left with a negative size, stride or offset, or reaching past its storage.",
        {},
        Undefined::kCall,
        kAfter,
        breaks_a_layout},
       {"failed-but-relaid",
        "A call that raises has already changed its target's layout.",
        {},
        Undefined::kCall,
        kAfter,
        failed_but_relaid},
       {"failed-but-wrote",
        "A call that raises has already written part of its target.",
        {},
        Undefined::kValues,
        kAfter,
        failed_but_wrote},
       {"internal-message",
        "The message is a failed internal assertion, or holds a source path or a backtrace.",
        {},
        Undefined::kWording,
        kAfter,
        [](const Call& call) {
          return says(call, "INTERNAL ASSERT FAILED") || says(call, "Exception raised from");
        }},
       {"tensor-in-message",
        "The message holds a whole tensor, in a format that only C++ prints.",
        {},
        Undefined::kWording,
        kAfter,
        [](const Call& call) { return says(call, "[ CPU"); }},
       {"symbolic-int",
        "An int below -2^62 in a list is taken for a symbolic size, and refused even where it is "
        "valid.",
        {},
        Undefined::kCall,
        kAfter,
        [](const Call& call) {
          return says(call, "represented as a SymInt") || says(call, "only concrete integers");
        }}});
}

}  // namespace stridecheck
