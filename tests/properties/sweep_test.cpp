#include "properties/sweep/sweep.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>
#include <string>

#include "oracle/script/printer.hpp"
#include "tests/properties/faulty_backend.hpp"

namespace stridecheck::testing {
namespace {

Vocabulary only(const std::vector<std::string>& names) {
  Vocabulary vocabulary;
  vocabulary.test_only(names);
  return vocabulary;
}

const SweepDepth& quick() { return sweep_depths()[0]; }

TEST(Sweep, CoversTheStatedLayoutsAndEveryViewOp) {
  const Sweep full(sweep_depths()[1], Vocabulary());
  EXPECT_EQ(full.layouts(), 2 * (1 + 36 + 36 * 36 + 36 * 36 * 36 + 16 * 16 * 16 * 16));
  int64_t cases = 0;
  for (const Op& op : all_ops()) {
    if (op.family == "views") cases += full.cases().at(&op);
  }
  EXPECT_GE(cases, 100'000'000);
}

TEST(Sweep, HasEachCaseThatItCountsExactlyOnce) {
  Sweep sweep(quick(), only({"select", "permute"}));
  std::set<std::string> distinct;
  std::map<const Op*, int64_t> counted;
  for (int64_t index = 0; index < sweep.programs(); ++index) {
    const Program program = sweep.program(index);
    for (int32_t step = 2; step < std::ssize(program); ++step) {
      const std::string call = print_step(program, step);
      distinct.insert(print_step(program, 1) + call.substr(call.find('=')));
      ++counted[program[step].op];
    }
  }
  EXPECT_EQ(counted, sweep.cases());
  EXPECT_EQ(std::ssize(distinct), counted[&op_for("select.int")] + counted[&op_for("permute")]);
}

TEST(Sweep, FindsAFaultOnASingleLayout) {
  const Fault on_one_layout{
      "select", [](Backend& real, int32_t index, Step step) {
        const TensorInfo self = real.inspect(*step.find<Ref>("self"));
        Outcome outcome = real.call(index, step);
        if (!outcome.returned() || !std::ranges::equal(self.sizes, Ints{3, 2}) ||
            !std::ranges::equal(self.strides, Ints{6, 3}) || self.offset != 1) {
          return outcome;
        }
        step.arguments.back() = int64_t{0};
        return real.call(index, step);
      }};
  const auto oracle = make_libtorch_backend(Budget().bytes);
  const auto subject =
      make_subject(std::make_unique<FaultyBackend>(make_engine_backend(), on_one_layout));
  const Vocabulary vocabulary = only({"select"});
  Sweep sweep(quick(), vocabulary);
  const Report report = search({.oracle = *oracle,
                                .subject = *subject,
                                .vocabulary = vocabulary,
                                .source = programs_of(sweep),
                                .programs = sweep.programs()});
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_THAT(report.findings[0].program, ::testing::HasSubstr("as_strided((3, 2), (6, 3), 1)"));
}

}  // namespace
}  // namespace stridecheck::testing
