#include "properties/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "oracle/program/elements.hpp"
#include "oracle/script/printer.hpp"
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

/// Compares the two sides at one step, and keeps the gravest difference.
class StepComparison {
 public:
  StepComparison(const Trace& trace, const Call& call, FacetSet ignored)
      : program_(trace.program),
        record_(trace.records[call.index]),
        call_(call),
        ignored_(ignored) {}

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

  /// Whether the two agree, in every facet that is not ignored.
  bool compare_tensors(const TensorState& expected, const TensorState& actual) {
    const size_t noted_before = noted_;
    const auto note_states = [&](Facet facet, auto describe_state, const char* signature = "") {
      if (ignored_[static_cast<size_t>(facet)]) return;
      note(facet, &expected, {describe_state(expected), describe_state(actual)}, signature);
    };
    if (expected.sizes != actual.sizes) {
      note_states(Facet::kShape, [](const TensorState& side) { return python_tuple(side.sizes); });
      return false;
    }
    if (expected.dtype != actual.dtype) {
      note_states(Facet::kDType, describe_bits);
      return false;
    }
    if (expected.conj != actual.conj || expected.neg != actual.neg) {
      note_states(Facet::kDType, describe_bits, "bits");
    }
    const auto sharing = [&](const TensorState& side) { return describe_sharing(side); };
    if (expected.storage_owner != actual.storage_owner) {
      note_states(Facet::kSharing, sharing,
                  expected.storage_owner < actual.storage_owner ? "copy" : "alias");
    } else if (expected.same_as != actual.same_as) {
      note_states(Facet::kSharing, sharing, expected.same_as < actual.same_as ? "other" : "same");
    } else if (expected.storage_bytes != actual.storage_bytes) {
      note_states(Facet::kSharing, sharing, "bytes");
    }
    if (expected.strides != actual.strides || expected.offset != actual.offset) {
      const bool is_empty = expected.numel() == 0;
      const bool wrong_strides = !is_empty && !same_addressing_strides(expected, actual);
      const bool wrong_offset = !is_empty && expected.offset != actual.offset;
      if (wrong_strides) note_states(Facet::kStrides, describe_layout);
      if (wrong_offset) note_states(Facet::kOffset, describe_layout);
      if (!wrong_strides && !wrong_offset) note_states(Facet::kInertStrides, describe_layout);
    }
    if (expected.contiguity != actual.contiguity)
      note_states(Facet::kContiguity, describe_contiguity);
    if (!ignored_[static_cast<size_t>(Facet::kValues)]) compare_memory(expected, actual);
    return noted_ == noted_before;
  }

  std::optional<Divergence>& gravest() { return gravest_; }

 private:
  void compare_memory(const TensorState& expected, const TensorState& actual) {
    const bool laid_out_alike =
        actual.memory && !actual.packed && expected.offset == actual.offset &&
        expected.strides == actual.strides && expected.conj == actual.conj &&
        expected.neg == actual.neg && expected.memory->size() == actual.memory->size();
    if (laid_out_alike && have_same_bytes(expected, actual)) return;

    const bool is_own = is_output(call_.step, call_.index, expected.ref);
    // Until the patch, the other aliases of an inexact output may rightly differ.
    const TensorState* output = call_.output();
    if (record_.patch && !is_own && output && output->storage_owner == expected.storage_owner)
      return;

    std::optional<Mismatch> mismatch;
    if (!is_own || record_.undefined != Undefined::kValues) {
      mismatch = compare_values(expected, actual, is_own && call_.returned() ? &call_ : nullptr);
    }
    const TensorState* before = call_.before.find(expected.ref);
    if (!mismatch && laid_out_alike && before && before->storage_owner == expected.storage_owner) {
      mismatch = compare_surroundings(expected, actual,
                                      std::min(before->storage_bytes, expected.storage_bytes));
    }
    if (mismatch) note(Facet::kValues, &expected, *std::move(mismatch), "");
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
    if (ignored_[static_cast<size_t>(facet)]) return;
    ++noted_;
    if (gravest_ && gravest_->facet <= facet) return;
    gravest_ = {call_.index, facet, std::move(mismatch.expected), std::move(mismatch.actual),
                std::move(signature)};
    if (!tensor) return;
    gravest_->tensor = tensor->ref;
    if (tensor->ref == Ref{call_.index, 0} && call_.step.op->returns == Returns::kTensor) return;
    const std::string name = variable_name(program_, tensor->ref) + ": ";
    gravest_->expected.insert(0, name);
    gravest_->actual.insert(0, name);
  }

  const Program& program_;
  const Record& record_;
  const Call& call_;
  FacetSet ignored_;
  size_t noted_ = 0;
  std::optional<Divergence> gravest_;
  std::pair<const Bytes*, const Bytes*> equal_pair_;
};

}  // namespace

std::string crash_signature(Side side, Outcome::Status status) {
  return fmt::format("{} {}", side == Side::kOracle ? "oracle" : "subject",
                     status == Outcome::Status::kHung ? "hung" : "crashed");
}

std::vector<Divergence> compare(const Trace& trace, const std::vector<Observation>& observations,
                                FacetSet ignored) {
  std::vector<Divergence> divergences;
  // Kept between calls for their memory alone.
  thread_local StateTable expected_states;
  thread_local StateTable actual_states;
  expected_states.clear();
  actual_states.clear();
  // Tensors on which the sides no longer agree. Nothing that follows from one is blamed.
  std::set<Ref> disputed;
  const Budget budget;

  for (int32_t index = 0; index < std::ssize(observations); ++index) {
    const Step& step = trace.program[index];
    const Observation& expected = trace.records[index].expected;
    const Observation& actual = observations[index];
    if (!expected.ran) continue;
    bool comparable = actual.ran;
    for_each_operand(step, [&](Ref ref) { comparable = comparable && !disputed.contains(ref); });

    const Call call{step, index, budget, expected_states, &expected};
    StepComparison comparison(trace, call, ignored);
    comparable = comparable && comparison.compare_outcomes(actual.outcome);
    actual_states.update(actual);
    bool has_spread = !comparable && target_of(step);
    const auto compare_pair = [&](Ref ref, const TensorState* wanted) {
      const TensorState* found = actual_states.find(ref);
      if (disputed.contains(ref)) return;
      if (!comparable || !wanted || !found || !comparison.compare_tensors(*wanted, *found)) {
        disputed.insert(ref);
        has_spread = has_spread || target_of(step) ||
                     (trace.records[index].patch && found && found->storage_owner != ref);
      }
    };
    for (const State& state : expected.tensors) compare_pair(state->ref, state.get());
    for (const State& state : actual.tensors) {
      if (!expected.find(state->ref)) compare_pair(state->ref, expected_states.find(state->ref));
    }
    if (comparison.gravest()) divergences.push_back(*std::move(comparison.gravest()));
    // A disputed write or patch reaches aliases in ways that no observation shows.
    if (has_spread) break;
    expected_states.update(expected);
  }
  return divergences;
}

}  // namespace stridecheck
