#include "properties/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "oracle/program/elements.hpp"
#include "oracle/script/printer.hpp"
#include "properties/compare/doubts.hpp"
#include "properties/compare/values.hpp"

namespace stridecheck {
namespace {

bool same_addressing_strides(const TensorState& expected, const TensorState& actual) {
  if (expected.strides.size() != actual.strides.size()) return false;
  for (size_t d = 0; d < expected.sizes.size(); ++d) {
    if (expected.sizes[d] > 1 && expected.strides[d] != actual.strides[d]) return false;
  }
  return true;
}

std::string describe_bits(const TensorState& tensor) {
  return fmt::format("torch.{}{}{}", name_of(tensor.dtype), tensor.conj ? ", conj bit" : "",
                     tensor.neg ? ", neg bit" : "");
}

std::string describe_layout(const TensorState& tensor) {
  return fmt::format("shape {}, strides {}, offset {}", python_tuple(tensor.sizes),
                     python_tuple(tensor.strides), tensor.offset);
}

std::string describe_contiguity(const TensorState& tensor) {
  const Contiguity& is = tensor.contiguity;
  return fmt::format("contiguous: {}, channels_last: {}, channels_last_3d: {}",
                     python_literal(is.row_major), python_literal(is.channels_last),
                     python_literal(is.channels_last_3d));
}

constexpr const char* kOtherSize = "bytes";

/// Its signature, or null if there is none.
const char* sharing_difference(const TensorState& expected, const TensorState& actual) {
  if (expected.storage_owner != actual.storage_owner)
    return expected.storage_owner < actual.storage_owner ? "copy" : "alias";
  if (expected.same_as != actual.same_as)
    return expected.same_as < actual.same_as ? "other" : "same";
  return expected.storage_bytes != actual.storage_bytes ? kOtherSize : nullptr;
}

/// A subscript that picks elements is another op than one that makes a view, under the same name.
bool picks_elements(const Step& step) {
  const Subscript* subscript = step.find<Subscript>("indices");
  return subscript && std::ranges::any_of(*subscript, [](const Index& index) {
           return std::holds_alternative<bool>(index) || std::holds_alternative<Ref>(index) ||
                  std::holds_alternative<Data>(index);
         });
}

/// Whether the subject's observer found all just as on the oracle, and so shared its states.
bool is_plainly_alike(const Record& record, const Observation& actual) {
  const Outcome& ours = record.expected.outcome;
  const Outcome& theirs = actual.outcome;
  return record.expected.ran == actual.ran && record.expected.tensors == actual.tensors &&
         ours.status == theirs.status && ours.tensors == theirs.tensors &&
         ours.error_type == theirs.error_type && ours.message == theirs.message && !ours.number &&
         !theirs.number;
}

/// Compares the two sides at one step, and keeps the gravest difference.
class StepComparison {
 public:
  StepComparison(const Trace& trace, const Call& call, FacetSet undeclared)
      : program_(trace.program),
        record_(trace.records[call.index]),
        call_(call),
        undeclared_(undeclared) {}

  /// From here on, only differences in these facets are kept.
  void blame(FacetSet facets) { blamed_ = facets & ~undeclared_; }

  /// Whether the step's results can be paired up.
  bool compare_outcomes(const Outcome& actual) {
    const Outcome& expected = record_.expected.outcome;
    const auto note_outcomes = [&](Facet facet, std::string signature) {
      note(facet, nullptr, {describe(expected), describe(actual)}, std::move(signature));
    };
    const auto both_errors = [&] {
      return fmt::format("{}: {} | {}: {}", expected.error_type, masked(expected.message),
                         actual.error_type, masked(actual.message));
    };
    if (actual.status == Outcome::Status::kCrashed || actual.status == Outcome::Status::kHung) {
      note_outcomes(Facet::kOutcome, crash_signature(Side::kSubject, actual.status));
    } else if (expected.status != actual.status) {
      note_outcomes(Facet::kOutcome, both_errors());
    } else if (!expected.returned()) {
      if (record_.undefined == Undefined::kWording) return true;
      if (expected.error_type != actual.error_type) note_outcomes(Facet::kErrorType, both_errors());
      if (expected.message != actual.message) note_outcomes(Facet::kErrorMessage, both_errors());
    } else if (expected.tensors != actual.tensors ||
               expected.number.has_value() != actual.number.has_value()) {
      note_outcomes(Facet::kShape, "count");
    } else if (expected.number && !identical(*expected.number, *actual.number) &&
               record_.undefined != Undefined::kValues) {
      note_outcomes(Facet::kValues, "number");
    }
    return expected.status == actual.status && expected.tensors == actual.tensors;
  }

  /// Where the two differ, whether or not the step is blamed for it.
  Doubt compare_tensors(const TensorState& expected, const TensorState& actual) {
    Doubt doubt;
    const auto note_states = [&](Facet facet, auto describe_state, const char* signature = "") {
      doubt.layout = true;
      if (!is_in(blamed_, facet)) return;
      note(facet, &expected, {describe_state(expected), describe_state(actual)}, signature);
    };
    if (expected.sizes != actual.sizes) {
      note_states(Facet::kShape, [](const TensorState& side) { return python_tuple(side.sizes); });
      return {.everything = true};
    }
    if (expected.dtype != actual.dtype) {
      note_states(Facet::kDType, describe_bits);
      return {.everything = true};
    }
    if (expected.conj != actual.conj || expected.neg != actual.neg) {
      doubt.layout = true;
      if (operands_lie_alike) note_states(Facet::kDType, describe_bits, "bits");
    }
    if (const char* how =
            declares(Facet::kSharing) ? sharing_difference(expected, actual) : nullptr) {
      doubt.layout = true;
      // The target answers for the size of its storage, or else one resize would be two findings.
      if (std::string_view(how) != kOtherSize || !is_alias_of_target(expected)) {
        note_states(
            Facet::kSharing, [&](const TensorState& side) { return describe_sharing(side); }, how);
      }
    }
    const bool strides_differ = (declares(Facet::kStrides) || declares(Facet::kInertStrides)) &&
                                expected.strides != actual.strides;
    const bool offsets_differ = declares(Facet::kOffset) && expected.offset != actual.offset;
    if (strides_differ || offsets_differ) {
      const bool is_empty = expected.numel() == 0;
      const bool wrong_strides =
          strides_differ && !is_empty && !same_addressing_strides(expected, actual);
      const bool wrong_offset = offsets_differ && !is_empty;
      if (wrong_strides) note_states(Facet::kStrides, describe_layout);
      if (wrong_offset) note_states(Facet::kOffset, describe_layout);
      if (!wrong_strides && !wrong_offset) note_states(Facet::kInertStrides, describe_layout);
    }
    if (declares(Facet::kContiguity) && expected.contiguity != actual.contiguity)
      note_states(Facet::kContiguity, describe_contiguity);
    // Values that were too many to send are neither checked nor patched.
    if (declares(Facet::kValues))
      doubt.values = !actual.memory || !compare_memory(expected, actual);
    return doubt;
  }

  /// However its operand lies, a view op gives a view. `theirs` is the subject's operand.
  void compare_aliasing(const TensorState& expected, const TensorState& actual,
                        const TensorState& theirs) {
    if (expected.storage_owner != call_[theirs.ref].storage_owner ||
        actual.storage_owner == theirs.storage_owner) {
      return;
    }
    note(Facet::kSharing, &expected, {describe_sharing(expected), describe_sharing(actual)},
         "copy");
  }

  bool operands_lie_alike = true;

  std::optional<Divergence>& gravest() { return gravest_; }

 private:
  static bool is_in(FacetSet facets, Facet facet) { return facets[static_cast<size_t>(facet)]; }
  bool declares(Facet facet) const { return !is_in(undeclared_, facet); }

  bool is_alias_of_target(const TensorState& tensor) const {
    const std::optional<Ref> target = target_of(call_.step);
    return target && !is_output(call_.step, call_.index, tensor.ref) &&
           call_[*target].storage_owner == tensor.storage_owner;
  }

  /// Whether the values agree as far as they should.
  bool compare_memory(const TensorState& expected, const TensorState& actual) {
    const bool laid_out_alike = !actual.packed && expected.offset == actual.offset &&
                                expected.strides == actual.strides &&
                                expected.conj == actual.conj && expected.neg == actual.neg &&
                                expected.memory->size() == actual.memory->size();
    if (laid_out_alike && have_same_bytes(expected, actual)) return true;

    const bool is_own = is_output(call_.step, call_.index, expected.ref);
    // Until the patch, the other aliases of an inexact output may rightly differ.
    const TensorState* output = call_.output();
    if (record_.patch && !is_own && output && output->storage_owner == expected.storage_owner)
      return true;

    std::optional<Mismatch> mismatch;
    if (!is_own || record_.undefined != Undefined::kValues) {
      mismatch = compare_values(expected, actual, is_own && call_.returned() ? &call_ : nullptr);
    }
    const TensorState* before = call_.before.find(expected.ref);
    if (!mismatch && laid_out_alike && operands_lie_alike && before &&
        before->storage_owner == expected.storage_owner) {
      mismatch = compare_surroundings(expected, actual,
                                      std::min(before->storage_bytes, expected.storage_bytes));
    }
    if (!mismatch) return true;
    note(Facet::kValues, &expected, *std::move(mismatch), "");
    return false;
  }

  /// Aliases come in runs, so remembering one pair spares most of the comparing.
  bool have_same_bytes(const TensorState& expected, const TensorState& actual) {
    const std::pair pair(expected.memory.get(), actual.memory.get());
    if (pair != equal_pair_ && !same_bytes(*pair.first, *pair.second)) return false;
    equal_pair_ = pair;
    return true;
  }

  std::string describe_sharing(const TensorState& tensor) const {
    if (tensor.same_as != tensor.ref) {
      return fmt::format("{} itself, on {} bytes", variable_name(program_, tensor.same_as),
                         tensor.storage_bytes);
    }
    if (tensor.storage_owner == tensor.ref) {
      return fmt::format("a storage of its own, of {} bytes", tensor.storage_bytes);
    }
    return fmt::format("a view on the {} bytes of {}", tensor.storage_bytes,
                       variable_name(program_, tensor.storage_owner));
  }

  void note(Facet facet, const TensorState* tensor, Mismatch mismatch, std::string signature) {
    if (!is_in(blamed_, facet) || (gravest_ && gravest_->facet <= facet)) return;
    gravest_ = {call_.index, facet, std::move(mismatch.expected), std::move(mismatch.actual),
                std::move(signature)};
    if (!tensor) return;
    if (picks_elements(call_.step)) gravest_->signature += " picks";
    gravest_->tensor = tensor->ref;
    if (tensor->ref == Ref{call_.index, 0} && call_.step.op->returns == Returns::kTensor) return;
    const std::string name = variable_name(program_, tensor->ref) + ": ";
    gravest_->expected.insert(0, name);
    gravest_->actual.insert(0, name);
  }

  const Program& program_;
  const Record& record_;
  const Call& call_;
  FacetSet undeclared_;
  FacetSet blamed_;
  std::optional<Divergence> gravest_;
  std::pair<const Bytes*, const Bytes*> equal_pair_;
};

}  // namespace

std::string crash_signature(Side side, Outcome::Status status) {
  return fmt::format("{} {}", side == Side::kOracle ? "oracle" : "subject",
                     status == Outcome::Status::kHung ? "hung" : "crashed");
}

std::vector<Divergence> compare(const Trace& trace, const std::vector<Observation>& observations,
                                FacetSet ignored, FacetSet undeclared) {
  if (std::ranges::equal(trace.records, observations, is_plainly_alike)) return {};
  std::vector<Divergence> divergences;
  // Kept between calls for their memory alone.
  thread_local StateTable expected_states;
  thread_local StateTable actual_states;
  expected_states.clear();
  actual_states.clear();
  Doubts doubts;
  const Budget budget;

  for (int32_t index = 0; index < std::ssize(observations); ++index) {
    const Step& step = trace.program[index];
    const Observation& expected = trace.records[index].expected;
    const Observation& actual = observations[index];
    if (!expected.ran) continue;
    const Call call{step, index, budget, expected_states, &expected};
    const Doubt inherited = doubts.about_operands(step);
    const FacetSet blamable = doubts.blamable(call, actual_states) & ~ignored;
    StepComparison comparison(trace, call, undeclared);
    comparison.operands_lie_alike = !inherited.layout;
    comparison.blame(blamable);
    const bool paired =
        actual.ran && comparison.compare_outcomes(actual.outcome) && !inherited.everything;
    actual_states.update(actual);

    const auto compare_pair = [&](Ref ref, const TensorState* wanted) {
      const TensorState* found = actual_states.find(ref);
      const Doubt earlier = doubts.about(ref);
      const bool is_own = is_output(step, index, ref);
      if (earlier.everything || !wanted || !found || (is_own && !paired))
        return doubts.add(ref, {.everything = true});
      // A bystander changes with the target only where the sides agree on how the two overlap.
      const bool answers_for_it = is_own || (paired && !inherited.any() && !earlier.any());
      comparison.blame(answers_for_it ? blamable : FacetSet());
      doubts.add(ref, comparison.compare_tensors(*wanted, *found));
      const Ref* self = inherited.layout ? step.find<Ref>("self") : nullptr;
      if (self && ref.step == index && step.op->effect == Effect::kView && blamable.any()) {
        comparison.blame(~ignored);
        comparison.compare_aliasing(*wanted, *found, *actual_states.find(*self));
      }
    };
    for (const State& state : expected.tensors) compare_pair(state->ref, state.get());
    for (const State& state : actual.tensors) {
      if (!expected.find(state->ref)) compare_pair(state->ref, expected_states.find(state->ref));
    }
    if (comparison.gravest()) divergences.push_back(*std::move(comparison.gravest()));
    expected_states.update(expected);
    doubts.spread(trace, index, expected_states, actual_states);
  }
  return divergences;
}

}  // namespace stridecheck
