// Earlier tensors are not all looked at after every step. A change to one must still be found, and
// be blamed on the step that made it.
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "oracle/script/script.hpp"
#include "properties/compare/compare.hpp"
#include "properties/search/scripts.hpp"
#include "tests/properties/faulty_backend.hpp"

namespace stridecheck::testing {
namespace {

using ::testing::ElementsAre;

/// The steps that are blamed where each call of `op` also does `harm`. Step 0 makes `a`.
std::vector<int32_t> blamed(const std::string& op, void (*harm)(Backend&), std::string lines) {
  const Fault fault{op, [harm](Backend& real, int32_t index, const Step& step) {
                      Outcome outcome = real.call(index, step);
                      harm(real);
                      return outcome;
                    }};
  lines.insert(0, "import torch\na = torch.ones(2, 3)\nb = torch.ones(2, 3)\n");
  const Script script = parse_script("script.py", lines);
  const auto oracle = make_libtorch_backend(Budget().bytes);
  Recorder recorder(*oracle, Budget());
  Progress progress;
  const Trace trace =
      recorder.record([&](Recorder&) { record_script(script, recorder); }, progress);
  const auto subject = make_subject(std::make_unique<FaultyBackend>(make_engine_backend(), fault));
  std::vector<int32_t> steps;
  for (const Divergence& divergence : compare(trace, subject->replay(trace, progress)))
    steps.push_back(divergence.step);
  return steps;
}

void flip_a_bit_of_a(Backend& real) { real.inspect({0, 0}).storage[0] ^= std::byte{1}; }

void transpose_a(Backend& real) {
  constexpr int32_t kSpareIndex = 200;
  real.call(kSpareIndex, {&op_for("t_"), {Ref{0, 0}}});
}

TEST(StrayChange, NoneIsFoundWhereNoneIsMade) {
  EXPECT_THAT(blamed("neg", flip_a_bit_of_a, "b.abs()\na.zero_()\n"), ElementsAre());
}

TEST(StrayChange, ToATensorThatIsNotUsedAgain) {
  for (const auto harm : {flip_a_bit_of_a, transpose_a})
    EXPECT_THAT(blamed("neg", harm, "b.neg()\nb.abs()\n"), ElementsAre(2));
}

TEST(StrayChange, ToATensorThatALaterStepReads) {
  for (const auto harm : {flip_a_bit_of_a, transpose_a})
    EXPECT_THAT(blamed("neg", harm, "b.neg()\na.abs()\n"), ElementsAre(2));
}

TEST(StrayChange, ToATensorThatALaterStepOverwrites) {
  EXPECT_THAT(blamed("neg", flip_a_bit_of_a, "b.neg()\nb.abs()\na.zero_()\n"), ElementsAre(2));
}

TEST(StrayChange, ToTheElementsOfAViewsOperand) {
  EXPECT_THAT(blamed("t", flip_a_bit_of_a, "a.t()\nb.abs()\n"), ElementsAre(2));
}

TEST(StrayChange, ToAnOperandByAStepThatTheNextUndoes) {
  EXPECT_THAT(blamed("isnan", flip_a_bit_of_a, "a.isnan()\na.isnan()\n"), ElementsAre(2));
}

TEST(StrayChange, BeforeAPatch) {
  EXPECT_THAT(blamed("neg", flip_a_bit_of_a, "b.neg()\ntorch.empty(40)\nb.abs()\n"),
              ElementsAre(2));
}

TEST(StrayChange, ToATensorThatLaterDropsOutOfTheWatch) {
  std::string lines = "b.neg()\n";
  for (int32_t step = 0; step < 2 * kWatchedSteps; ++step) lines += "b.abs()\n";
  EXPECT_THAT(blamed("neg", flip_a_bit_of_a, lines), ElementsAre(2));
}

}  // namespace
}  // namespace stridecheck::testing
