#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>

#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "oracle/script/printer.hpp"
#include "reports/explain/narration.hpp"

namespace stridecheck {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Explanation explained(const std::string& script, Backend& backend = *make_engine_backend()) {
  return explain(parse_script("s.py", "import torch\n" + script), backend);
}

std::vector<std::string> results_of(const std::string& script) {
  std::vector<std::string> results;
  for (const ExplainedStep& step : explained(script).steps) {
    const int64_t storage = step.results.empty() ? 0 : step.results.front().storage;
    results.push_back(fmt::format("{} #{}", what_it_made(step), storage));
  }
  return results;
}

int64_t product(const Ints& sizes, size_t from = 0) {
  return std::accumulate(sizes.begin() + from, sizes.end(), int64_t{1}, std::multiplies());
}

int64_t any_below(int64_t end) { return *rc::gen::resize(100, rc::gen::inRange<int64_t>(0, end)); }

/// A random shape of as many elements, with some dims of size 1.
Ints regrouped(const Ints& sizes) {
  Ints shape;
  for (int64_t rest = product(sizes); rest > 1 || any_below(4) == 0; rest /= shape.back()) {
    int64_t size = 1 + any_below(std::min<int64_t>(rest, 12));
    while (rest % size != 0) ++size;
    shape.push_back(size);
  }
  return shape;
}

// LibTorch decides which views fail, and whether the two dims named can merge.
TEST(Explain, AccountsForAFailingViewOfAnyLayout) {
  const auto libtorch = make_libtorch_backend();
  int failures = 0;
  const auto property = [&] {
    Ints sizes(any_below(6));
    Ints strides(sizes.size());
    for (int64_t d = std::ssize(sizes) - 1, dense = 1; d >= 0; --d) {
      sizes[d] = any_below(30) == 0 ? 0 : 1 + any_below(4);
      strides[d] = any_below(3) == 0 ? any_below(13) : dense;
      dense = sizes[d] * strides[d];
    }
    const Ints shape = product(sizes) == 0 ? Ints{2, 0} : regrouped(sizes);
    Ints asked = shape;
    if (product(shape) > 1 && any_below(2) == 0) asked[any_below(std::ssize(asked))] = -1;
    const auto viewed = [&](const Ints& as) {
      return explained(fmt::format("torch.zeros(20000).as_strided({}, {}).view({})",
                                   python_tuple(sizes), python_tuple(strides), python_tuple(as)),
                       *libtorch)
          .steps.back();
    };
    const ExplainedStep step = viewed(asked);
    RC_ASSERT(find_crossing(step.operand->state, shape).has_value() == (step.made == Made::kError));
    if (step.made != Made::kError) return;
    ++failures;

    const auto [outer, inner] = step.view_failure.value().crossing.seam;
    const int64_t new_dim = step.view_failure->crossing.new_dim;
    RC_ASSERT(step.view_failure->shape == shape);
    RC_ASSERT(step.view_failure->cause == 1);
    RC_ASSERT(product(shape, new_dim + 1) < product(sizes, inner));
    RC_ASSERT(product(sizes, inner) < product(shape, new_dim));
    RC_ASSERT(product(sizes, outer + 1) == product(sizes, inner));
    Ints merged = sizes;
    merged[outer] *= std::exchange(merged[inner], 1);
    RC_ASSERT(viewed(merged).made == Made::kError);
  };
  for (int round = 0; round < 5; ++round) ASSERT_TRUE(rc::check(property));
  EXPECT_GT(failures, 50);
}

RC_GTEST_PROP(Explain, BlamesTheStepThatPartedTheDims, ()) {
  const auto any_of = [](const std::vector<std::string>& calls) {
    return "x = x" + calls[any_below(std::ssize(calls))] + '\n';
  };
  // Each keeps a contiguous tensor contiguous, and any other as far from it as it was.
  const auto harmless = [&](int64_t count) {
    std::string lines;
    while (count-- > 0) {
      lines += any_of({".detach()", "[...]", ".view(torch.int32)", ".clone().expand_as(x)[...]"});
    }
    return lines;
  };
  const auto steps_in = [](const std::string& script) { return explained(script).steps.size(); };
  const std::string before = "x = torch.zeros(2, 4, 6)\n" + harmless(any_below(3));
  const std::string culprit = any_of({".transpose(0, 1)", ".permute(2, 0, 1)", ".mT", "[:, :3]",
                                      "[..., ::4]", ".expand(2, 2, 4, 6)", ".unfold(2, 3, 1)"});
  std::string later;
  for (int64_t count = any_below(4); count > 0; --count) {
    later += any_of({".detach()", ".unsqueeze(1)", "[None]", ".squeeze()", ".view(torch.int32)"});
  }
  const Explanation explanation = explained(before + culprit + later + "x.view(-1)");
  RC_ASSERT(explanation.steps.back().view_failure.value().cause ==
            static_cast<int32_t>(steps_in(before)));
}

TEST(Explain, BlamesTheStepBehindTheDimsThatAreNamed) {
  const auto cause = [](const std::string& script) {
    return explained("x = torch.zeros(2, 3, 4)\n" + script).steps.back().view_failure.value().cause;
  };
  EXPECT_EQ(cause("x[..., :2].transpose(0, 1).view(6, 2)"), 2);
  EXPECT_EQ(cause("x[..., :2].transpose(0, 2).contiguous()[:, ::2].view(-1)"), 4);
  EXPECT_EQ(cause("(x.mT.clone() * 2).to(torch.int8).view_as(x)"), 1);
  EXPECT_EQ(cause("x.mT.view(torch.int32)[:, :2].view(2, 6)"), 1);
  EXPECT_EQ(cause("y = x\nx.clone()\ny.transpose_(0, 1)\nx.view(-1)"), 2);
  EXPECT_EQ(cause("x[:, :2].view(torch.uint8).view(-1)"), 1);
}

TEST(Explain, NamesTheDimsAndTheirNumbers) {
  const Explanation explanation =
      explained("x = torch.arange(6).view(2, 1, 3).permute(2, 1, 0)\nx.view(-1)");
  EXPECT_THAT(account_of_view(explanation, 3),
              ElementsAre(HasSubstr("shape (3, 1, 2) and strides (1, 3, 3)"),
                          HasSubstr("Dim 0 of the new shape (6,) would span its dims 0 and 2"),
                          HasSubstr("stride[0] == size[2] * stride[2], but 1 != 2 * 3"),
                          HasSubstr("step 3, on line 2"), HasSubstr("copies 48 bytes")));
}

TEST(Explain, GivesNoSuchAccountOfOtherErrors) {
  EXPECT_FALSE(explained("torch.zeros(2, 3).t().view(5)").steps.back().view_failure);
  EXPECT_FALSE(explained("torch.zeros(2, 3).t().view(torch.int8)").steps.back().view_failure);
}

TEST(Explain, TellsViewsFromCopies) {
  const std::string script = R"(x = torch.zeros(2, 3)
x.contiguous()
x.reshape(6)
y = x.t().reshape(6)
x + 1
x.unbind()
y[:2] = x[0, :2]
x.copy_(y[0])
x.t_()
x.sin_()
)";
  EXPECT_THAT(
      results_of(script),
      ElementsAre("new, 24 bytes #1", "the same tensor #1", "view #1", "view #1",
                  "copy of 24 bytes #2", "new, 24 bytes #3", "2 views #1", "view #1",
                  "in place, copy of 8 bytes #2", "view #2", "in place, copy of 24 bytes #1",
                  "new layout, in place #1", "in place #1"));
  EXPECT_EQ(copying_of(explained(script)), "56 bytes copied in all, by 3 of 13 steps");
}

std::string last_result(const std::string& lines) {
  const std::string start = "x = torch.zeros(3, 4)\ni = torch.tensor([0, 2])\n";
  return what_it_made(explained(start + lines).steps.back());
}

TEST(Explain, CallsACopyOnlyWhatMovesElements) {
  for (const auto& [call, result] : {std::pair{"x[i]", "copy of 32 bytes"},
                                     {"torch.cat([x, x])", "copy of 96 bytes"},
                                     {"x.flip(0)", "copy of 48 bytes"},
                                     {"x.double()", "copy of 96 bytes"},
                                     {"x.float()", "the same tensor"},
                                     {"torch.zeros_like(x)", "new, 48 bytes"},
                                     {"x.new_ones(2)", "new, 8 bytes"},
                                     {"torch.rand_like(x)", "new, 48 bytes"},
                                     {"i.nonzero()", "new, 8 bytes"},
                                     {"torch.repeat_interleave(i)", "new, 16 bytes"},
                                     {"x.sort()", "new, 144 bytes"},
                                     {"x @ x.t()", "new, 36 bytes"},
                                     {"torch.manual_seed(1)", "no tensor"}}) {
    EXPECT_EQ(last_result(call), result) << call;
  }
}

TEST(Explain, CountsTheBytesCopiedInPlace) {
  for (const auto& [call, result] :
       {std::pair{"x[i] = torch.ones(4)", "in place, copy of 32 bytes"},
        {"x.index_put_([i], torch.ones(4))", "in place, copy of 32 bytes"},
        {"x.index_put_([i], torch.ones(4), True)", "in place"},
        {"x.index_copy_(1, i, torch.ones(3, 2))", "in place, copy of 24 bytes"},
        {"x.scatter_(0, i[None], torch.ones(3, 4))", "in place, copy of 8 bytes"},
        {"x[0] += 1", "in place"},
        {"x[0] = 1", "in place"},
        {"x.resize_(2)", "new layout, in place"},
        {"x.resize_(13)", "new layout, in place, copy of 48 bytes"}}) {
    EXPECT_EQ(last_result(call), result) << call;
  }
}

TEST(Explain, NumbersAStorageAfreshWhereAnOldOneWas) {
  EXPECT_THAT(
      results_of("torch.zeros(2)\nx = torch.zeros(2)\nx.clone()\ny = x.clone()\nx.set_(y)\nx[0]"),
      ElementsAre("new, 8 bytes #1", "new, 8 bytes #2", "copy of 8 bytes #3", "copy of 8 bytes #4",
                  "new layout, in place #4", "view #4"));
}

TEST(Explain, SummarisesLargeTensorsAndLongResults) {
  const Explanation explanation =
      explained("torch.zeros(1).expand(10**6, 10**6).t()\ntorch.zeros(5000).unbind()");
  EXPECT_LT(explanation_text(explanation, {}).size(), 2000);
  EXPECT_THAT(explanation_text(explanation, {}), HasSubstr("and 4992 more"));
  EXPECT_LT(explanation_html(explanation).size(), explanation_html({}).size() + 5000);
}

}  // namespace
}  // namespace stridecheck
