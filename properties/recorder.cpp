#include "properties/recorder.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace stridecheck {
namespace {

/// Notes the first rule that applies, if it is wider than the one already noted.
void ask_rules(const Call& call, UndefinedRule::Asked when, Record& record) {
  for (const UndefinedRule* rule : undefined_rules_for(*call.step.op)) {
    if (rule->scope <= record.undefined) return;
    if (rule->asked != when || !rule->applies(call)) continue;
    record.undefined = rule->scope;
    record.rule = rule->name;
  }
}

template <class Word>
bool any_word_above(const Bytes& memory, Word mask, Word limit) {
  bool found = false;
  for (size_t at = 0; at + sizeof(Word) <= memory.size(); at += sizeof(Word)) {
    Word word;
    std::memcpy(&word, &memory[at], sizeof word);
    found |= (word & mask) > limit;
  }
  return found;
}

/// Whether the storage holds a value that other bytes stand for too: a NaN, or a true that is
/// not 1.
bool holds_loose_bits(const TensorState& tensor) {
  const Bytes& memory = *tensor.memory;
  if (tensor.dtype == DType::kBool) return any_word_above<uint8_t>(memory, 0xff, 1);
  if (is_integral(tensor.dtype)) return false;
  if (tensor.dtype == DType::kFloat16) return any_word_above<uint16_t>(memory, 0x7fff, 0x7c00);
  if (tensor.dtype == DType::kBFloat16) return any_word_above<uint16_t>(memory, 0x7fff, 0x7f80);
  if (tensor.dtype == DType::kFloat32 || tensor.dtype == DType::kComplex64) {
    return any_word_above<uint32_t>(memory, 0x7fffffff, 0x7f800000);
  }
  return any_word_above<uint64_t>(memory, 0x7fffffffffffffff, 0x7ff0000000000000);
}

bool needs_patch(const Call& call, const Record& record) {
  const Op& op = *call.step.op;
  if (record.undefined == Undefined::kValues) return true;
  if (!call.returned() || op.effect == Effect::kView) return false;
  if (value_rule_for(op).tolerance) return true;
  bool loose = std::ranges::any_of(record.expected.tensors, [&](const State& state) {
    const bool was_written = op.effect == Effect::kWrite ? state->ref == target_of(call.step)
                                                         : state->storage_owner.step == call.index;
    return was_written && holds_loose_bits(*state);
  });
  // Some of LibTorch's copies turn such a true into 1, and some keep it.
  for_each_operand(call.step, [&](Ref ref) {
    loose = loose || (call[ref].dtype == DType::kBool && holds_loose_bits(call[ref]));
  });
  return loose;
}

bool changed_an_earlier_tensor(const Call& call) {
  return std::ranges::any_of(call.after->tensors, [&](const State& state) {
    const TensorState* before = call.before.find(state->ref);
    return before && (before->memory != state->memory || before->sizes != state->sizes ||
                      before->strides != state->strides || before->offset != state->offset);
  });
}

}  // namespace

Trace Recorder::record(const std::function<void(Recorder&)>& write, Progress& progress,
                       int32_t unrun) {
  observer_.reset();
  states_.clear();
  trace_ = {};
  trace_.program.reserve(kWatchedSteps / 2);
  trace_.records.reserve(kWatchedSteps / 2);
  progress_ = &progress;
  unrun_ = unrun;
  try {
    write(*this);
  } catch (const Stop&) {  // NOLINT(bugprone-empty-catch): the trace so far is the answer.
  }
  return std::move(trace_);
}

Trace Recorder::record(const Program& program, Progress& progress, int32_t unrun) {
  return record(
      [&](Recorder&) {
        for (const Step& step : program) append(step);
      },
      progress, unrun);
}

const Record& Recorder::append(Step step) {
  const auto index = static_cast<int32_t>(trace_.program.size());
  const Step& kept = trace_.program.emplace_back(std::move(step));
  Record& record = trace_.records.emplace_back();
  if (index == unrun_) throw Stop();
  if (!states_.has_operands_of(kept)) return record;

  Call call{kept, index, budget_, states_};
  ask_rules(call, UndefinedRule::Asked::kBefore, record);
  if (record.undefined == Undefined::kCall) return record;

  progress_->begin(Side::kOracle, index, kept);
  record.expected = observer_.run(index, kept);
  call.after = &record.expected;
  ask_rules(call, UndefinedRule::Asked::kAfter, record);
  if (record.undefined == Undefined::kCall) {
    const bool oracle_is_spoilt = changed_an_earlier_tensor(call);
    record.expected = {};
    observer_.forget(index);
    if (oracle_is_spoilt) throw Stop();
    return record;
  }
  record.patch = needs_patch(call, record);
  states_.update(record.expected);
  return record;
}

}  // namespace stridecheck
