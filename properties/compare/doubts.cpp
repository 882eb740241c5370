#include "properties/compare/doubts.hpp"

#include <algorithm>
#include <array>

#include "oracle/program/elements.hpp"

namespace stridecheck {
namespace {

using enum Facet;

/// Whether the outcome or the values may differ for operands that read alike but lie differently.
bool reads_layout(const Op& op) {
  static constexpr std::array<std::string_view, 5> kStarts{"view", "as_strided", "resize", "set_",
                                                           "detach_"};
  return op.is_random() ||
         std::ranges::any_of(kStarts, [&](auto start) { return op.name.starts_with(start); });
}

/// Whether a write's target may overlap itself or another operand on this side.
bool has_hazard(const Step& step, const StateTable& side) {
  const TensorState& target = *side.find(*target_of(step));
  int aliases = 0;
  for_each_operand(
      step, [&](Ref ref) { aliases += side.find(ref)->storage_owner == target.storage_owner; });
  return aliases > 1 || may_overlap_itself(target);
}

bool share_a_storage(const StateTable& side, Ref first, Ref second) {
  return side.find(first) && side.find(second) &&
         side.find(first)->storage_owner == side.find(second)->storage_owner;
}

}  // namespace

Doubt Doubts::about(Ref ref) const {
  const auto found = doubts_.find(ref);
  return found == doubts_.end() ? Doubt() : found->second;
}

void Doubts::add(Ref ref, const Doubt& doubt) {
  if (doubt.any()) doubts_[ref] |= doubt;
}

Doubt Doubts::about_operands(const Step& step) const {
  Doubt all{.values = generator_differs_ && step.op->is_random()};
  for_each_operand(step, [&](Ref ref) { all |= about(ref); });
  return all;
}

FacetSet Doubts::blamable(const Call& call, const StateTable& actual) const {
  const Step& step = call.step;
  const Doubt doubt = about_operands(step);
  FacetSet facets = ~FacetSet();
  if (!doubt.any()) return facets;
  if (doubt.everything || !actual.has_operands_of(step)) return {};
  if (doubt.layout) {
    const bool writes = step.op->effect == Effect::kWrite;
    if (reads_layout(*step.op) ||
        (writes && (has_hazard(step, call.before) || has_hazard(step, actual)))) {
      return {};
    }
    facets = facet_set({kValues, kOutcome, kShape, kDType});
  }
  if (doubt.values) {
    facets &= ~facet_set({kValues});
    // Elsewhere an element may be an index, a mask or a divisor.
    const bool reads_none =
        step.op->effect == Effect::kView || step.op->effect == Effect::kRelayout;
    int operands = 0;
    for_each_operand(step, [&](Ref) { ++operands; });
    if (!reads_none || operands > 1)
      facets &= ~facet_set({kOutcome, kShape, kErrorType, kErrorMessage});
  }
  return facets;
}

void Doubts::spread(const Trace& trace, int32_t index, const StateTable& expected,
                    const StateTable& actual) {
  const Step& step = trace.program[index];
  const Record& record = trace.records[index];
  if (step.op->name == "manual_seed") generator_differs_ = false;
  if (doubts_.empty()) return;

  const std::optional<Ref> target = target_of(step);
  for (const State& state : record.expected.tensors) {
    const Ref output = state->ref;
    if (!is_output(step, index, output)) continue;
    if (const Doubt inherited = about(state->storage_owner); inherited.any()) {
      add(output,
          {inherited.layout || inherited.everything, inherited.values || inherited.everything});
    }
    const Doubt doubt = about(output);
    if (!doubt.any()) continue;
    generator_differs_ |= step.op->is_random();
    // A patch is not applied to, or does not stay in, a tensor that is so unlike the oracle's.
    const TensorState* theirs = actual.find(output);
    if (record.patch && doubt.layout && theirs &&
        (theirs->conj != state->conj || theirs->neg != state->neg || may_overlap_itself(*theirs))) {
      add(output, {.values = true});
    }
    if (!record.patch && (output != target || step.op->effect != Effect::kWrite)) continue;
    // What the step wrote may have landed elsewhere on the two sides, where no tensor shows it yet.
    const Doubt passed_on{doubt.layout || doubt.everything,
                          doubt.values || doubt.everything || record.patch};
    for (int32_t earlier = std::max(0, index + 1 - kWatchedSteps); earlier <= index; ++earlier) {
      for (int32_t item = 0; item < expected.results_of(earlier); ++item) {
        const Ref other{earlier, item};
        if (is_output(step, index, other)) continue;
        if (share_a_storage(expected, output, other) || share_a_storage(actual, output, other))
          add(other, passed_on);
      }
    }
  }
}

}  // namespace stridecheck
