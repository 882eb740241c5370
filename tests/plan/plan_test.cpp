#include "strided/plan.hpp"

#include <gmock/gmock.h>

#include <strided/strided.hpp>

// The C++ interface. test_plan.py has the rules and the errors, case by case.
namespace strided::plan {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Property;
using testing::Throws;
using testing::ThrowsMessage;

TEST(Plan, FillsInEverySize) {
  const Plan plan = solve({Linear{}, Reshape{{8}}, Conv{.kernel_size = 3}}, {16}, {3, 2, 2});
  EXPECT_EQ(std::get<Linear>(plan.nodes[0].layer).out_features, 128);
  EXPECT_EQ(std::get<Reshape>(plan.nodes[1].layer).leading, (Shape{8, 4, 4}));
  EXPECT_EQ(std::get<Conv>(plan.nodes[2].layer).out_channels, 3);
  EXPECT_EQ(plan.parameters, 17 * 128 + 3 * (8 * 9 + 1));
}

TEST(Plan, SaysWhereAndWhyItFails) {
  EXPECT_THAT(
      [] { solve({Flatten{}, Reshape{{5}}}, {16}, {5, 3}); },
      Throws<PlanError>(AllOf(Property(&PlanError::code, PlanError::Code::kReshape),
                              Property(&PlanError::node, std::optional<size_t>(1)),
                              Property(&PlanError::what, HasSubstr("E_RESHAPE at n1: its")))));
  EXPECT_THAT([] { solve({Flatten{}}, {}, {1}); },
              ThrowsMessage<PlanError>(HasSubstr("E_ARGUMENT: [B] has rank 1")));
}

TEST(Plan, AppliesToAnyBatch) {
  const Plan plan =
      solve({Reshape{{2, 3, 4}}, Permute{{3, 1, 2}}, Transpose{2, 3}, Flatten{}}, {24}, {24});
  for (const int64_t batch : {0, 1, 5}) {
    const Tensor input = arange(batch * 24).view({batch, 24});
    Tensor x = input;
    for (const Node& node : plan.nodes) {
      const Tensor y = apply(node, x);
      EXPECT_EQ(y.is_alias_of(x), batch == 0 || node.copied_bytes == 0);
      x = y;
    }
    const Tensor expected = input.view({batch, 2, 3, 4}).transpose(1, 3).reshape({batch, 24});
    EXPECT_EQ(strided::to_string(x), strided::to_string(expected));
  }
}

TEST(Plan, RefusesToApplyWhatDoesNotFit) {
  const Plan plan = solve({Reshape{{2, 3}}, Linear{}}, {6}, {2, 1});
  EXPECT_THAT([&] { apply(plan.nodes[0], zeros({1, 3, 2})); },
              ThrowsMessage<ValueError>(HasSubstr("planned for [B, 6]")));
  EXPECT_THAT([&] { apply(plan.nodes[1], zeros({1, 2, 3})); },
              ThrowsMessage<ValueError>(HasSubstr("weights")));
}

TEST(Plan, CarriesFactsBackAlongALongChain) {
  std::vector<Layer> layers{Linear{}, Reshape{{1, 1}}};
  layers.insert(layers.end(), 4000, Conv{.out_channels = 1, .kernel_size = {1, 2}});
  EXPECT_EQ(solve(layers, {1}, {1, 1, 1}).nodes[0].output, Shape{4001});
}

}  // namespace
}  // namespace strided::plan
