// Laws that every row of the op table keeps on the engine, also where LibTorch is no reference.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <functional>
#include <set>
#include <vector>

#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "oracle/program/elements.hpp"
#include "oracle/script/printer.hpp"
#include "properties/generators/programs.hpp"

namespace stridecheck {
namespace {

constexpr int kProgramsPerCase = 40;

class OpLaws : public ::testing::Test {
 protected:
  /// Makes the call with `run`, exactly once and last, and judges it.
  using Law = std::function<void(const Step& step, const Record& on_oracle)>;

  void for_each_generated_step(const Law& law) {
    for (int round = 0; round < kProgramsPerCase; ++round) {
      const Trace trace = recorder_.record(*programs(recorder_, vocabulary_), progress_);
      observer_.reset();
      states.clear();
      ran_.clear();
      std::vector<int32_t> places;
      for (size_t index = 0; index < trace.program.size(); ++index) {
        Step step = trace.program[index];
        const Record& record = trace.records[index];
        for_each_operand(step, [&](Ref& ref) { ref.step = places[ref.step]; });
        if (record.rule.starts_with("too-many") || !states.has_operands_of(step)) break;
        law(step, record);
        places.push_back(next_index() - 1);
        // The later steps were drawn for a target that the oracle left as it was.
        if (record.undefined == Undefined::kCall && target_of(step)) break;
      }
    }
  }

  int32_t next_index() const { return static_cast<int32_t>(ran_.size()); }

  Observation run(const Step& step) {
    before = states;
    Observation observation = observer_.run(next_index(), step);
    states.update(observation);
    ran_.push_back(step);
    return observation;
  }

  void require(bool holds) const {
    if (holds) return;
    std::string text;
    for (int32_t index = 0; index < next_index(); ++index) text += print_step(ran_, index) + '\n';
    RC_FAIL(text);
  }

  StateTable before;
  StateTable states;
  const Budget budget;

 private:
  const std::unique_ptr<Backend> oracle_ = make_libtorch_backend(budget.bytes);
  const std::unique_ptr<Backend> engine_ = make_engine_backend();
  const Vocabulary vocabulary_;
  Recorder recorder_{*oracle_, budget};
  Observer observer_{*engine_};
  Progress progress_;
  Program ran_;
};

RC_GTEST_FIXTURE_PROP(OpLaws, ACallThatThrowsChangesNothing, ()) {
  for_each_generated_step([&](const Step& step, const Record&) {
    const Observation observation = run(step);
    if (observation.outcome.returned()) return;
    for (const State& now : observation.tensors) {
      const TensorState& was = *before.find(now->ref);
      require(same_bytes(*was.memory, *now->memory) && was.sizes == now->sizes &&
              was.strides == now->strides && was.offset == now->offset);
    }
  });
}

RC_GTEST_FIXTURE_PROP(OpLaws, NothingChangesButTheElementsThatAWriteAddresses, ()) {
  for_each_generated_step([&](const Step& step, const Record&) {
    const Observation observation = run(step);
    if (step.op->effect == Effect::kRelayout) return;
    const TensorState* target = target_of(step) ? states.find(*target_of(step)) : nullptr;
    std::set<const Bytes*> seen;
    for (const State& now : observation.tensors) {
      const TensorState* was = before.find(now->ref);
      if (!was || !seen.insert(now->memory.get()).second) continue;
      Bytes expected = *was->memory;
      // A resized `out` may grow its storage, and nothing is promised of the new bytes.
      expected.insert(expected.end(), now->memory->begin() + std::ssize(expected),
                      now->memory->end());
      if (target && target->memory == now->memory && observation.outcome.returned()) {
        const int64_t size = element_size(target->dtype);
        for (const int64_t cell : cells_of(*target))
          std::copy_n(&(*now->memory)[cell * size], size, &expected[cell * size]);
      }
      require(same_bytes(expected, *now->memory));
    }
  });
}

bool has_distinct_cells(const TensorState& tensor) {
  Ints cells = cells_of(tensor);
  std::ranges::sort(cells);
  return std::ranges::adjacent_find(cells) == cells.end();
}

/// Whether the op is defined by its operands' values, and not by their storage or by chance.
bool reads_values(const Op& op) {
  return (op.effect == Effect::kCompute || op.effect == Effect::kWrite) && op.family != "random" &&
         op.name != "as_strided_scatter";
}

RC_GTEST_FIXTURE_PROP(OpLaws, AStridedOperandGivesWhatItsContiguousCloneGives, ()) {
  for_each_generated_step([&](const Step& step, const Record& on_oracle) {
    if (!reads_values(*step.op) || on_oracle.undefined == Undefined::kCall) {
      run(step);
      return;
    }
    Step on_clones = step;
    for_each_operand(on_clones, [&](Ref& ref) {
      run({&op_for("clone"), {ref, MemoryFormat::kContiguous}});
      ref = {next_index() - 1};
    });
    const int32_t index = next_index();
    const Observation dense = run(on_clones);
    const StateTable clones = before;
    const Observation strided = run(step);
    // Overlap makes only the strided call throw.
    if (!dense.outcome.returned() || !strided.outcome.returned()) return;

    const Call call{on_clones, index, budget, clones, &dense};
    const ValueRule& rule = value_rule_for(*step.op);
    for (int32_t item = 0; item < (target_of(step) ? 1 : strided.outcome.tensors); ++item) {
      const TensorState& result = *strided.find(target_of(step).value_or(Ref{index + 1, item}));
      require(result.sizes == call.output(item)->sizes);
      if (result.numel() > budget.elements || (target_of(step) && !has_distinct_cells(result)))
        continue;
      const std::vector<Number> expected = values_of(*call.output(item));
      const std::vector<Number> actual = values_of(result);
      if (std::ranges::equal(expected, actual, identical)) continue;
      const Tolerance allows = rule.tolerance ? rule.tolerance(call, item) : nullptr;
      for (int64_t at = 0; at < std::ssize(actual); ++at) {
        require(identical(expected[at], actual[at]) ||
                (allows && allows(at, expected[at], actual[at])));
      }
    }
  });
}

}  // namespace
}  // namespace stridecheck
