#include "oracle/script/script.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <set>
#include <stdexcept>

#include "oracle/backends/engine.hpp"
#include "oracle/script/printer.hpp"

namespace stridecheck {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::StrEq;
using testing::ThrowsMessage;

/// Accepts every step, and tracks which tensors are held. Each looks like a vector of two ints.
class AcceptingBackend : public Backend {
 public:
  std::string name() const override { return "accepting"; }
  Outcome call(int32_t index, const Step& step) override {
    const Returns returns = step.op->returns;
    Outcome outcome{.tensors = returns == Returns::kTensor ? 1 : 2, .number = true};
    if (returns == Returns::kNumber || returns == Returns::kNothing) outcome.tensors = 0;
    for (int32_t item = 0; item < outcome.tensors; ++item) held.insert({index, item});
    most_held = std::max(most_held, held.size());
    return outcome;
  }
  TensorInfo inspect(Ref /*tensor*/) const override { return {DType::kInt64, sizes_, sizes_}; }
  void release(Ref tensor) override { EXPECT_EQ(held.erase(tensor), 1); }
  void reset() override { held.clear(); }

  std::set<Ref> held;
  size_t most_held = 0;

 private:
  Ints sizes_{2};
};

ScriptRun run(const std::string& text, Backend& backend) {
  return run_script(parse_script("s.py", "import torch\n" + text), backend,
                    [](std::string_view) {});
}

/// An argument of the parameter's type that is not its default.
Value sample_for(const Param& param) {
  constexpr int64_t kLowest = std::numeric_limits<int64_t>::min();
  const std::vector<Value> samples{
      None{},
      Ref{0, 0},
      Refs{{0, 0}, {0, 0}},
      param.default_value != Value(true),
      kLowest,
      -std::numeric_limits<double>::infinity(),
      Number(std::complex<double>(1e-300, -2.5)),
      Ints{7},
      std::string("a\"\\\n'é"),
      DType::kBFloat16,
      MemoryFormat::kChannelsLast3d,
      Subscript{None{}, Ellipsis{}, kLowest, Slice{{}, -1, 2}, true, Ref{0, 0}, Data{{1, 0}, {}}},
      Data{{2, 1}, {true, 0.1}}};
  return samples.at(param.type);
}

std::string text_of(const Program& program) {
  std::string text;
  for (int32_t i = 0; i < std::ssize(program); ++i) text += print_step(program, i) + '\n';
  return text;
}

TEST(Script, ReadsBackEveryRowAsPrinted) {
  AcceptingBackend backend;
  const Step input = run("torch.ones(2)", backend).program.at(0);
  for (const Op& op : all_ops()) {
    for (const bool use_defaults : {false, true}) {
      Step step{&op};
      for (const Param& param : op.params) {
        const bool by_default = (use_defaults || param.role == "never") && param.default_value;
        step.arguments.push_back(by_default ? *param.default_value : sample_for(param));
      }
      const Program program{input, step};
      const ScriptRun result = run(text_of(program), backend);
      EXPECT_EQ(result.uncaught, std::nullopt);
      EXPECT_EQ(text_of(result.program), text_of(program));
      // With its defaults left out, a call may be one that an earlier row takes too.
      if (use_defaults) continue;
      EXPECT_TRUE(result.program.at(1).arguments == step.arguments) << op.overload;
      // The rows for subscripts that pick differ from the earlier ones only in how they are drawn.
      const bool picks = op.overload.find(".picks") != std::string_view::npos;
      EXPECT_TRUE(picks || result.program.at(1).op == &op) << op.overload;
    }
  }
}

TEST(Script, ReadsSubscriptsAsPyTorchDoes) {
  AcceptingBackend backend;
  const auto indices = [&](const std::string& text) {
    const ScriptRun result = run("x = torch.ones(2)\nx[" + text + "]", backend);
    return *result.program.at(1).find<Subscript>("indices");
  };
  const Data zero{{1}, {int64_t{0}}};
  EXPECT_EQ(indices("()"), Subscript{});
  EXPECT_EQ(indices("True"), Subscript{true});
  EXPECT_EQ(indices("x,"), (Subscript{Ref{0, 0}, Ellipsis{}}));
  EXPECT_EQ(indices("[0]"), Subscript{zero});
  EXPECT_EQ(indices("[[0], [0]]"), (Subscript{zero, zero}));
  EXPECT_EQ(indices(":, (0,)"), (Subscript{Slice{}, zero}));
}

TEST(Script, RecordsEachCallAndWhereItCameFrom) {
  const auto backend = make_engine_backend();
  const ScriptRun result =
      run("x = torch.arange(4).view(2, -1)\n"
          "a, b = x.chunk(2)\n"
          "y = x\n"
          "a[0] = x.size(0)\n"
          "x.view(3)\n",
          *backend);
  EXPECT_THAT(result.sources,
              ElementsAre(FieldsAre(SourceLocation{2, 11}, "torch.arange(4)", ""),
                          FieldsAre(SourceLocation{2, 21}, "torch.arange(4).view(2, -1)", "x"),
                          FieldsAre(SourceLocation{3, 10}, "x.chunk(2)", "a, b"),
                          FieldsAre(SourceLocation{5, 2}, "a[0] = x.size(0)", ""),
                          FieldsAre(SourceLocation{6, 3}, "x.view(3)", "")));
  EXPECT_EQ(print_step(result.program, 3), "t2[0][0] = 2");
  EXPECT_EQ(result.uncaught, "s.py:6:3: RuntimeError: shape '[3]' is invalid for input of size 4");
}

TEST(Script, ReleasesWhatItNoLongerHolds) {
  AcceptingBackend backend;
  run("x = torch.ones(2)\nx = x.t().t()\nx.t()\nx = [x.t()]\nx = x[0].t()\nraise TypeError",
      backend);
  EXPECT_EQ(backend.most_held, 3);
  EXPECT_TRUE(backend.held.empty());
}

TEST(Script, RefusesWhatTheBackendLacks) {
  struct Lacking : AcceptingBackend {
    Outcome call(int32_t /*index*/, const Step& /*step*/) override {
      throw std::invalid_argument("not here");
    }
  } backend;
  EXPECT_THAT([&] { run("try: torch.ones(2)\nexcept Exception: pass", backend); },
              ThrowsMessage<ScriptError>(StrEq("s.py:2:12: not here")));
}

TEST(Script, SaysWhyAFileCannotBeRead) {
  EXPECT_THAT([] { load_script("no/such.py"); },
              ThrowsMessage<std::runtime_error>(
                  StrEq("cannot read no/such.py: No such file or directory")));
  EXPECT_THROW(load_script(TESTS_DIR), std::runtime_error);
  EXPECT_THROW(parse_script("s.py", std::string(kLongestSource + 1, ' ')), ScriptError);
}

}  // namespace
}  // namespace stridecheck
