#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "oracle/script/printer.hpp"
#include "oracle/script/script.hpp"
#include "properties/findings/finding.hpp"
#include "properties/findings/json.hpp"
#include "properties/findings/sketch.hpp"
#include "reports/terminal.hpp"
#include "reports/text.hpp"
#include "tests/reports/planted.hpp"

namespace stridecheck::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::optional<std::string> error_in(const std::string& script, Backend& backend) {
  return run_script(parse_script("r.py", script), backend, [](std::string_view) {}).uncaught;
}

/// The first finding in `script`, with `fault` planted.
Finding finding_in(const std::string& script, const Fault& fault) {
  const auto oracle = make_libtorch_backend(Budget().bytes);
  Recorder recorder(*oracle, Budget());
  Progress progress;
  const Program program =
      run_script(parse_script("s.py", "import torch\n" + script), *make_engine_backend(), {})
          .program;
  const Trace trace = recorder.record(program, progress);
  const auto observations = make_subject(engine_with({fault}))->replay(trace, progress);
  return write_up(trace, observations, compare(trace, observations).at(0));
}

TEST(Reproducers, HoldOnTheOracleAndFailOnTheSubjectForEveryFacet) {
  const Report report = report_on(planted_faults(), 1500);
  std::set<Facet> facets;
  for (const Finding& finding : report.findings) {
    facets.insert(finding.facet);
    EXPECT_EQ(error_in(finding.reproducer, *make_libtorch_backend()), std::nullopt)
        << finding.reproducer;
    EXPECT_NE(error_in(finding.reproducer, *engine_with(planted_faults())), std::nullopt)
        << finding.reproducer;
  }
  EXPECT_EQ(facets.size(), kFacetNames.size());
}

TEST(Reproducers, AllowWhatTheValueRuleAllowsAndNoMore) {
  const auto off_by = [](int units) {
    return after("arange", [units](Outcome&, const TensorInfo& tensor) {
      reinterpret_cast<int32_t*>(tensor.storage.data())[3] += units;
    });
  };
  const Finding finding = finding_in("torch.arange(0.0, 1.0, 0.25)", off_by(4));
  // The rule allows 2 * 2^-23 * 0.75, which is three units in the last place.
  EXPECT_THAT(finding.reproducer, HasSubstr("assert abs(t0[3].item() - 0.75) <= 1.78e-07\n"));
  EXPECT_EQ(error_in(finding.reproducer, *engine_with({off_by(2)})), std::nullopt);
  EXPECT_THAT(*error_in(finding.reproducer, *engine_with({off_by(4)})),
              HasSubstr("AssertionError"));
}

TEST(Reproducers, TellTheZerosApart) {
  const Fault fault = instead("neg", "clone");
  const Finding finding = finding_in("torch.zeros(2).neg()", fault);
  EXPECT_EQ(error_in(finding.reproducer, *make_engine_backend()), std::nullopt);
  EXPECT_THAT(*error_in(finding.reproducer, *engine_with({fault})), HasSubstr("AssertionError"));
}

TEST(Reproducers, HoldBesideANaN) {
  const Fault fault = instead("neg", "clone");
  const Finding finding = finding_in("torch.tensor([1.0, torch.nan]).neg()", fault);
  EXPECT_EQ(error_in(finding.reproducer, *make_engine_backend()), std::nullopt);
  EXPECT_THAT(*error_in(finding.reproducer, *engine_with({fault})), HasSubstr("AssertionError"));
}

TEST(Reproducers, AssertWhatARefusedWriteShouldHaveWritten) {
  const Fault fault = after("setitem", [](Outcome& outcome, const TensorInfo&) {
    outcome = Outcome::raised("OSError", "no");
  });
  EXPECT_THAT(finding_in("x = torch.tensor([0, 1])\nx[0] = 7", fault).reproducer,
              HasSubstr("assert t0.tolist() == [7, 1]\n"));
}

TEST(Reproducers, KeepALoneListOfListsOneIndex) {
  const Step pick{&op_for("getitem"), {Ref{0, 0}, Subscript{Data{{1, 1}, {int64_t{0}}}}}};
  EXPECT_EQ(print_step({{&op_for("zeros")}, pick}, 1), "t1 = t0[[[0]],]");
}

TEST(Sketches, ShowALostAlias) {
  const Finding finding =
      finding_in("torch.arange(6).view(2, 3).t().detach()", instead("detach", "clone"));
  EXPECT_EQ(finding.expected_tensors.back().storage, finding.expected_tensors.front().storage);
  EXPECT_NE(finding.actual_tensors.back().storage, finding.actual_tensors.front().storage);
  EXPECT_THAT(finding.actual_tensors.back().values, ElementsAre("0", "3", "1", "4", "2", "5"));
}

TEST(Sketches, KeepAFindingSmallHoweverLargeItsTensors) {
  const Finding finding =
      finding_in("torch.arange(262144).view(64, 64, 64).neg()", instead("neg", "clone"));
  EXPECT_LT(to_json_text(finding).size(), 4000);
  EXPECT_THAT(finding.expected_tensors.back().corner, ElementsAre(4, 4, 4));
  EXPECT_THAT(finding.reproducer, HasSubstr("assert t2[0, 0, 1].item() == -1\n"));
}

TEST(Sketches, ReadPackedValuesAndSurviveBrokenLayouts) {
  TensorState tensor{.dtype = DType::kUInt8, .sizes = {2, 100}, .strides = {-100, 1}};
  Bytes bytes(200);
  bytes[100] = std::byte{9};
  tensor.memory = std::make_shared<const Bytes>(bytes);
  EXPECT_TRUE(sketch_of(tensor, "t", "t").values.empty());
  tensor.packed = true;
  EXPECT_EQ(sketch_of(tensor, "t", "t").values.at(8), "9");
  tensor.sizes = {-2, -100};
  EXPECT_THAT(sketch_of(tensor, "t", "t").corner, ElementsAre(0, 0));
}

TEST(Text, EscapesWhatIsNotText) {
  EXPECT_EQ(printable("a\x1b[0m\r\n\t\xff\xc2\x9b\xc3\xa9"),
            "a\\x1b[0m\\x0d\n\t\\xff\\x9b\xc3\xa9");
  EXPECT_EQ(printable_line("a\nb"), "a\\nb");
  EXPECT_EQ(clipped("\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9", 6), "\xc3\xa9 ... \xc3\xa9");
}

TEST(Terminal, FitsEveryOpsCountsToTheWidth) {
  Report report{.steps = 1};
  for (const Op& op : all_ops()) report.ops[std::string(op.name)] = {123456, 789};
  const std::string text = terminal_text(report, {}, {.columns = 120});
  const std::string table = text.substr(0, text.find("\n\n"));
  EXPECT_LE(table.find('\n'), 120);
  EXPECT_LT(std::ranges::count(table, '\n'), std::ssize(report.ops) / 2);
  for (const auto& [name, count] : report.ops) {
    EXPECT_THAT(table, ::testing::ContainsRegex("(\n|\\| )" + name + " +123456 +789"));
  }
}

TEST(Terminal, CallsNoEmptyRunAPass) {
  EXPECT_THAT(terminal_text({}, {}, {}), Not(HasSubstr("PASS")));
}

}  // namespace
}  // namespace stridecheck::testing
