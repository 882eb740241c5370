// Properties of the generated programs, and of the engine on them.
#include "properties/generators/programs.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "oracle/program/subject.hpp"
#include "oracle/script/printer.hpp"
#include "oracle/script/script.hpp"
#include "properties/compare/compare.hpp"
#include "properties/generators/draw.hpp"
#include "tests/properties/generating.hpp"

namespace stridecheck {
namespace {

class Programs : public ::testing::Test, protected testing::Generating {};

std::string text_of(const Program& program) {
  std::string text;
  for (int32_t index = 0; index < std::ssize(program); ++index)
    text += print_step(program, index) + '\n';
  return text;
}

RC_GTEST_PROP(DrawnPrograms, RunAlikeOnTheEngine, ()) {
  const Trace trace = testing::draw_trace();
  Progress progress;
  const auto divergences =
      compare(trace, make_subject(make_engine_backend())->replay(trace, progress));
  if (!divergences.empty()) RC_FAIL(divergences[0].expected + " against " + divergences[0].actual);
}

TEST_F(Programs, DependOnTheirSeedAndIndexAlone) {
  std::vector<std::string> texts;
  texts.reserve(300);
  for (int64_t index = 0; index < 300; ++index)
    texts.push_back(text_of(generate(5, index).program));
  for (int64_t index = 299; index >= 0; --index)
    EXPECT_EQ(text_of(generate(5, index).program), texts[index]);
  EXPECT_NE(text_of(generate(6, 0).program), texts[0]);
  EXPECT_EQ(std::set(texts.begin(), texts.end()).size(), texts.size());
}

TEST_F(Programs, ReadBackAsTheyWerePrinted) {
  for (int64_t index = 0; index < 1500; ++index) {
    const Trace trace = generate(9, index);
    Program ran;
    std::string script = "import torch\n";
    for (int32_t step = 0; step < std::ssize(trace.program) && trace.records[step].expected.ran;
         ++step) {
      ran.push_back(trace.program[step]);
      script += "try:\n    " + print_step(ran, step) + "\nexcept Exception:\n    pass\n";
    }
    // Not on the engine: there `empty` holds anything, and a step that reads it may raise.
    oracle->reset();
    const ScriptRun run =
        run_script(parse_script("printed.py", script), *oracle, [](std::string_view) {});
    // Where a step returns its operand itself, either name will do.
    const auto with_first_names = [&](Program program) {
      for (Step& step : program) {
        for_each_operand(
            step, [&](Ref& ref) { ref = trace.records[ref.step].expected.find(ref)->same_as; });
      }
      return text_of(program);
    };
    ASSERT_EQ(with_first_names(run.program), with_first_names(ran));
  }
}

TEST_F(Programs, ReachTheKindsOfLayoutWhereFaultsAreFound) {
  std::map<std::string, int64_t> seen;
  int64_t steps = 0;
  int64_t errors = 0;
  for (int64_t index = 0; index < 3000; ++index) {
    const Trace trace = generate(3, index);
    for (int32_t step = 0; step < std::ssize(trace.program); ++step) {
      const Observation& observation = trace.records[step].expected;
      ++steps;
      errors += !observation.outcome.returned();
      if (trace.program[step].op->effect != Effect::kCompute &&
          trace.program[step].op->effect != Effect::kWrite)
        continue;
      seen["a write that other tensors show"] +=
          target_of(trace.program[step]) && observation.tensors.size() > 3;
      for_each_operand(trace.program[step], [&](Ref ref) {
        const TensorState& operand = *trace.records[ref.step].expected.find(ref);
        ++seen["rank " + std::to_string(std::min<int64_t>(operand.rank(), 9))];
        ++seen[std::string(name_of(operand.dtype))];
        for (int64_t d = 0; d < operand.rank() && d < 4; ++d) {
          seen["size 0 at " + std::to_string(d)] += operand.sizes[d] == 0;
          seen["size 1 at " + std::to_string(d)] += operand.sizes[d] == 1;
        }
        for (const int64_t length : {15, 16, 17, 32}) {
          seen["inner length " + std::to_string(length)] +=
              operand.rank() > 0 && operand.sizes.back() == length;
        }
        seen["stride 0"] += is_expanded(operand);
        seen["offset"] += operand.offset > 0;
        seen["channels-last"] += operand.contiguity.channels_last && !operand.contiguity.row_major;
        seen["conj bit"] += operand.conj;
        seen["neg bit"] += operand.neg;
        seen["large and strided"] += operand.numel() > 30'000 && !operand.contiguity.row_major;
      });
    }
  }
  EXPECT_EQ(seen.size(), 10 + 12 + 8 + 4 + 7);
  for (const auto& [kind, count] : seen) EXPECT_GT(count, 0) << kind;
  EXPECT_NEAR(static_cast<double>(errors) / static_cast<double>(steps), 0.125, 0.04);
}

TEST(Masking, HidesParticularsAndKeepsTheRest) {
  EXPECT_EQ(masked("shape '[5, -1, 3]' is invalid for input of size 12"),
            "shape '[#]' is invalid for input of size #");
  EXPECT_EQ(masked("shape '[]' is invalid for input of size 0"),
            "shape '[#]' is invalid for input of size #");
  EXPECT_EQ(masked("cannot view Float as ComplexDouble: 1.5e+30"), "cannot view # as #");
  EXPECT_EQ(masked("type c10::complex<float> overflows"), masked("type uint8_t overflows"));
  EXPECT_EQ(masked("dim0 is 3D\nframe 1"), "dim0 is #");
}

}  // namespace
}  // namespace stridecheck
