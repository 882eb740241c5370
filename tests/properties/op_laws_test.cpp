// Laws that every row of the op table keeps on the engine, also where LibTorch is no reference.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "oracle/program/elements.hpp"
#include "oracle/script/printer.hpp"
#include "properties/generators/programs.hpp"
#include "tests/properties/faulty_backend.hpp"
#include "tests/properties/generating.hpp"

namespace stridecheck::testing {
namespace {

/// Steps run on one backend, with each tensor's state before and after the latest.
class Replay {
 public:
  explicit Replay(Backend& backend) : observer_(backend) { observer_.reset(); }

  int32_t next_index() const { return static_cast<int32_t>(ran_.size()); }

  Observation run(const Step& step) {
    before = after;
    Observation observation = observer_.run(next_index(), step);
    after.update(observation);
    ran_.push_back(step);
    return observation;
  }

  std::string text() const {
    std::string text;
    for (int32_t index = 0; index < next_index(); ++index) text += print_step(ran_, index) + '\n';
    return text;
  }

  StateTable before;
  StateTable after;

 private:
  Observer observer_;
  Program ran_;
};

/// Runs the step, once and last, and says whether the law held.
using Law = bool (*)(Replay& replay, const Step& step, const Record& on_oracle);

bool throwing_changes_nothing(Replay& replay, const Step& step, const Record& /*on_oracle*/) {
  const Observation observation = replay.run(step);
  return observation.outcome.returned() ||
         std::ranges::all_of(observation.tensors, [&](const State& now) {
           const TensorState& was = *replay.before.find(now->ref);
           return same_bytes(*was.memory, *now->memory) && was.sizes == now->sizes &&
                  was.strides == now->strides && was.offset == now->offset;
         });
}

bool only_addressed_cells_change(Replay& replay, const Step& step, const Record& /*on_oracle*/) {
  const Observation observation = replay.run(step);
  if (step.op->effect == Effect::kRelayout) return true;
  const TensorState* target = target_of(step) ? replay.after.find(*target_of(step)) : nullptr;
  std::set<const Bytes*> seen;
  return std::ranges::all_of(observation.tensors, [&](const State& now) {
    const TensorState* was = replay.before.find(now->ref);
    if (!was || !seen.insert(now->memory.get()).second) return true;
    Bytes expected = *was->memory;
    // A resized `out` may grow its storage, and nothing is promised of the new bytes.
    expected.insert(expected.end(), now->memory->begin() + std::ssize(expected),
                    now->memory->end());
    if (target && target->memory == now->memory && observation.outcome.returned()) {
      const int64_t size = element_size(target->dtype);
      for (const int64_t cell : cells_of(*target))
        std::copy_n(&(*now->memory)[cell * size], size, &expected[cell * size]);
    }
    return same_bytes(expected, *now->memory);
  });
}

bool has_distinct_cells(const TensorState& tensor) {
  Ints cells = cells_of(tensor);
  std::ranges::sort(cells);
  return std::ranges::adjacent_find(cells) == cells.end();
}

/// Whether the op is defined by its operands' values, and not by their storage or by chance.
bool reads_values(const Op& op) {
  return (op.effect == Effect::kCompute || op.effect == Effect::kWrite) && !op.is_random() &&
         op.name != "as_strided_scatter";
}

/// By the op's value rule, since a layout may change the order of a sum.
bool has_values_of(const Call& call, int32_t item, const TensorState& result,
                   bool zeros_may_differ) {
  const std::vector<Number> expected = values_of(*call.output(item));
  const std::vector<Number> actual = values_of(result);
  const auto same = [&](const Number& first, const Number& second) {
    if (!zeros_may_differ) return identical(first, second);
    const std::complex<double> imaginary_zero(-0.0, 0.0);
    return identical(as_complex(first) + imaginary_zero, as_complex(second) + imaginary_zero);
  };
  if (std::ranges::equal(expected, actual, same)) return true;
  const ValueRule& rule = value_rule_for(*call.step.op);
  const Tolerance allows = rule.tolerance ? rule.tolerance(call, item) : nullptr;
  for (int64_t at = 0; at < std::ssize(actual); ++at) {
    if (!same(expected[at], actual[at]) && !(allows && allows(at, expected[at], actual[at])))
      return false;
  }
  return true;
}

bool strides_change_no_value(Replay& replay, const Step& step, const Record& on_oracle) {
  if (!reads_values(*step.op) || on_oracle.undefined == Undefined::kCall) {
    replay.run(step);
    return true;
  }
  Step on_clones = step;
  bool has_neg_bit = false;
  for_each_operand(on_clones, [&](Ref& ref) {
    has_neg_bit |= replay.after.find(ref)->neg;
    replay.run({&op_for("clone"), {ref, MemoryFormat::kContiguous}});
    ref = {replay.next_index() - 1};
  });
  const int32_t index = replay.next_index();
  const Observation dense = replay.run(on_clones);
  const StateTable clones = replay.before;
  const Observation strided = replay.run(step);
  // Overlap makes only the strided call throw.
  if (!dense.outcome.returned() || !strided.outcome.returned()) return true;

  const Budget budget;
  const Call call{on_clones, index, budget, clones, &dense};
  for (int32_t item = 0; item < (target_of(step) ? 1 : strided.outcome.tensors); ++item) {
    const TensorState& result = *strided.find(target_of(step).value_or(Ref{index + 1, item}));
    if (result.sizes != call.output(item)->sizes) return false;
    if (result.numel() > budget.elements || (target_of(step) && !has_distinct_cells(result)))
      continue;
    // As in PyTorch, a real tensor with the neg bit is made complex and then negated, so its
    // imaginary parts are -0, where those of its clone are 0.
    const bool zeros_may_differ = has_neg_bit && is_complex(result.dtype);
    if (!has_values_of(call, item, result, zeros_may_differ)) return false;
  }
  return true;
}

/// The steps up to the first that breaks the law, or nothing.
std::string breach_in(const Trace& trace, Backend& backend, Law holds) {
  Replay replay(backend);
  std::vector<int32_t> places;
  for (size_t index = 0; index < trace.program.size(); ++index) {
    Step step = trace.program[index];
    const Record& record = trace.records[index];
    for_each_operand(step, [&](Ref& ref) { ref.step = places[ref.step]; });
    if (record.rule.starts_with("too-many") || !replay.after.has_operands_of(step)) break;
    if (!holds(replay, step, record)) return replay.text();
    places.push_back(replay.next_index() - 1);
    // The later steps were drawn for a target that the oracle left as it was.
    if (record.undefined == Undefined::kCall && target_of(step)) break;
  }
  return "";
}

void require_of_the_engine(Law law) {
  constexpr int kProgramsPerCase = 40;
  const auto engine = make_engine_backend();
  for (int round = 0; round < kProgramsPerCase; ++round) {
    if (const std::string breach = breach_in(draw_trace(), *engine, law); !breach.empty())
      RC_FAIL(breach);
  }
}

bool is_broken_by(const Fault& fault, Law law) {
  FaultyBackend faulty(make_engine_backend(), fault);
  Generating programs;
  programs.vocabulary.test_only({&fault.op, 1});
  for (int64_t index = 0; index < 500; ++index) {
    if (!breach_in(programs.generate(1, index), faulty, law).empty()) return true;
  }
  return false;
}

RC_GTEST_PROP(OpLaws, ACallThatThrowsChangesNothing, ()) {
  require_of_the_engine(throwing_changes_nothing);
}

RC_GTEST_PROP(OpLaws, NothingChangesButTheElementsThatAWriteAddresses, ()) {
  require_of_the_engine(only_addressed_cells_change);
}

RC_GTEST_PROP(OpLaws, AStridedOperandGivesWhatItsContiguousCloneGives, ()) {
  require_of_the_engine(strides_change_no_value);
}

const Fault kClearsTheStorageFirst{"fill_", [](Backend& real, int32_t index, const Step& step) {
                                     std::ranges::fill(real.inspect(*target_of(step)).storage,
                                                       std::byte{0});
                                     return real.call(index, step);
                                   }};

TEST(OpLaws, NoticeAWriteBeforeAnError) {
  EXPECT_TRUE(is_broken_by(kClearsTheStorageFirst, throwing_changes_nothing));
}

TEST(OpLaws, NoticeAWriteOutsideTheTarget) {
  EXPECT_TRUE(is_broken_by(kClearsTheStorageFirst, only_addressed_cells_change));
}

TEST(OpLaws, NoticeAnOpThatGoesWrongOnStrides) {
  const Fault fault{"neg", [](Backend& real, int32_t index, const Step& step) {
                      const bool is_dense =
                          real.inspect(*step.find<Ref>("self")).contiguity.row_major;
                      const Step copy{&op_for("clone"), {step.arguments[0], None{}}};
                      return real.call(index, is_dense || target_of(step) ? step : copy);
                    }};
  EXPECT_TRUE(is_broken_by(fault, strides_change_no_value));
}

}  // namespace
}  // namespace stridecheck::testing
