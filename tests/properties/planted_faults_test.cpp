// The checker can fail: a fault in each facet is caught, and shrunk to exactly the least program.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "tests/properties/faulty_backend.hpp"

namespace stridecheck::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

TensorInfo self_of(const Backend& backend, const Step& step) {
  return backend.inspect(*step.find<Ref>("self"));
}

template <class T>
void set(Step& step, std::string_view name, T value) {
  step.arguments[*step.op->find_param(name)] = std::move(value);
}

Finding finding_in(const Report& report, Facet facet) {
  const auto found = std::ranges::find(report.findings, facet, &Finding::facet);
  if (found != report.findings.end()) return *found;
  ADD_FAILURE() << "nothing found in " << name_of(facet);
  return {};
}

/// Different seeds meet the fault in different programs, and all must come down to the same one.
void expect_caught(const Fault& fault, Facet facet, const std::string& program) {
  for (const uint64_t seed : {1, 2, 3}) {
    SCOPED_TRACE(seed);
    const Report report = Hunt{.fault = fault, .seed = seed, .programs = 1000}.run();
    EXPECT_EQ(finding_in(report, facet).program, "import torch\n\n" + program);
    for (const Finding& finding : report.findings) EXPECT_EQ(finding.op, fault.op);
  }
}

const Fault kCloneIsRowMajor{"clone", [](Backend& real, int32_t index, Step step) {
                               if (!step.find<MemoryFormat>("memory_format")) {
                                 set(step, "memory_format", MemoryFormat::kContiguous);
                               }
                               return real.call(index, step);
                             }};

const Fault kNarrowIgnoresStart{"narrow", [](Backend& real, int32_t index, Step step) {
                                  const Outcome outcome = real.call(index, step);
                                  set(step, "start", int64_t{0});
                                  return outcome.returned() ? real.call(index, step) : outcome;
                                }};

TEST(PlantedFault, NoneIsFoundWhereNoneIsPlanted) {
  const Report report = Hunt{.fault = {"clone"}}.run();
  EXPECT_GT(report.ops.at("clone").ok, 100);
  EXPECT_TRUE(report.findings.empty());
}

TEST(PlantedFault, Values) {
  expect_caught(kNarrowIgnoresStart, Facet::kValues,
                "t0 = torch.tensor([0, 1])\nt1 = t0.narrow(0, 1, 1)\n");
}

TEST(PlantedFault, Offset) {
  expect_caught(kNarrowIgnoresStart, Facet::kOffset,
                "t0 = torch.zeros((2,))\nt1 = t0.narrow(0, 1, 1)\n");
}

TEST(PlantedFault, ValuesOutsideTheTarget) {
  const Fault clears_all{"zero_", [](Backend& real, int32_t index, const Step& step) {
                           std::ranges::fill(self_of(real, step).storage, std::byte{0});
                           return real.call(index, step);
                         }};
  const Finding finding = finding_in(Hunt{.fault = clears_all}.run(), Facet::kValues);
  EXPECT_EQ(finding.program,
            "import torch\n\nt0 = torch.tensor([0, 1])\nt1 = t0[::2]\nt2 = t1.zero_()\n");
}

TEST(PlantedFault, ValuesChangedByACallThatRaised) {
  const Fault clears_first{"fill_", [](Backend& real, int32_t index, const Step& step) {
                             Outcome outcome = real.call(index, step);
                             if (!outcome.returned())
                               std::ranges::fill(self_of(real, step).storage, std::byte{0});
                             return outcome;
                           }};
  Report report = Hunt{.fault = clears_first}.run();
  std::erase_if(report.findings,
                [](const Finding& each) { return each.overload != "fill_.Scalar"; });
  const Finding finding = finding_in(report, Facet::kValues);
  EXPECT_THAT(finding.program, HasSubstr("except RuntimeError"));
  EXPECT_EQ(finding.steps, 2);
}

TEST(PlantedFault, Sharing) {
  const Fault copies{"detach", [](Backend& real, int32_t index, const Step& step) {
                       return real.call(index, {&op_for("clone"), {step.arguments[0], None{}}});
                     }};
  expect_caught(copies, Facet::kSharing, "t0 = torch.zeros(())\nt1 = t0.detach()\n");
}

TEST(PlantedFault, Outcome) {
  const Fault takes_any_rank{"t", [](Backend& real, int32_t index, const Step& step) {
                               return real.call(index, {&op_for("numpy_T"), step.arguments});
                             }};
  expect_caught(takes_any_rank, Facet::kOutcome,
                "t0 = torch.zeros((0, 0, 0))\ntry:\n    t1 = t0.t()\nexcept RuntimeError as e:\n   "
                " print(e)\n");
}

TEST(PlantedFault, Shape) {
  const Fault does_nothing{"atleast_2d", [](Backend& real, int32_t index, const Step& step) {
                             return real.call(index, {&op_for("atleast_1d"), step.arguments});
                           }};
  expect_caught(does_nothing, Facet::kShape, "t0 = torch.zeros(())\nt1 = torch.atleast_2d(t0)\n");
}

TEST(PlantedFault, DType) {
  const Fault defaults_to_double{"ones", [](Backend& real, int32_t index, Step step) {
                                   Outcome outcome = real.call(index, step);
                                   if (!outcome.returned() || step.find<DType>("dtype"))
                                     return outcome;
                                   set(step, "dtype", DType::kFloat64);
                                   return real.call(index, step);
                                 }};
  expect_caught(defaults_to_double, Facet::kDType, "t0 = torch.ones(())\n");
}

TEST(PlantedFault, Strides) {
  expect_caught(kCloneIsRowMajor, Facet::kStrides,
                "t0 = torch.zeros((2, 2))\nt1 = t0.t()\nt2 = t1.clone()\n");
}

TEST(PlantedFault, InertStrides) {
  const Fault expands{"unsqueeze", [](Backend& real, int32_t index, const Step& step) {
                        Outcome outcome = real.call(index, step);
                        if (!outcome.returned() || !self_of(real, step).sizes.empty())
                          return outcome;
                        return real.call(index, {&op_for("expand"), {step.arguments[0], Ints{1}}});
                      }};
  expect_caught(expands, Facet::kInertStrides, "t0 = torch.zeros(())\nt1 = t0.unsqueeze(0)\n");
}

TEST(PlantedFault, Contiguity) {
  const Fault always_contiguous{
      .op = "t", .describe = [](TensorInfo& info) { info.contiguity.row_major = true; }};
  expect_caught(always_contiguous, Facet::kContiguity, "t0 = torch.zeros((2, 2))\nt1 = t0.t()\n");
}

TEST(PlantedFault, ErrorType) {
  const Fault one_class{"unsqueeze", [](Backend& real, int32_t index, const Step& step) {
                          Outcome outcome = real.call(index, step);
                          if (!outcome.returned()) outcome.error_type = "RuntimeError";
                          return outcome;
                        }};
  expect_caught(one_class, Facet::kErrorType,
                "t0 = torch.zeros(())\ntry:\n    t1 = t0.unsqueeze(1)\nexcept IndexError as e:\n   "
                " print(e)\n");
}

TEST(PlantedFault, ErrorMessage) {
  const Fault terse{"reshape", [](Backend& real, int32_t index, const Step& step) {
                      Outcome outcome = real.call(index, step);
                      if (outcome.message.starts_with("only one"))
                        outcome.message = "two sizes are -1";
                      return outcome;
                    }};
  expect_caught(terse, Facet::kErrorMessage,
                "t0 = torch.zeros(())\ntry:\n    t1 = t0.reshape((-1, -1))\nexcept RuntimeError as "
                "e:\n    print(e)\n");
}

/// `flatten` calls `mishap` on an operand of rank 3 or more that is empty.
Fault on_empty_flatten(void (*mishap)()) {
  return {"flatten", [mishap](Backend& real, int32_t index, const Step& step) {
            const auto sizes = self_of(real, step).sizes;
            if (sizes.size() >= 3 && std::ranges::count(sizes, 0) > 0) mishap();
            return real.call(index, step);
          }};
}

constexpr const char* kEmptyFlatten =
    "import torch\n\nt0 = torch.zeros((0, 0, 0))\nt1 = t0.flatten()\n";

void crash() { std::raise(SIGSEGV); }
void hang() { std::this_thread::sleep_for(1h); }

void hoard() {
  std::vector<std::vector<char>> blocks;
  while (blocks.size() < 2000) {
    blocks.emplace_back(1 << 20, 1);
    std::this_thread::sleep_for(100us);
  }
}

TEST(PlantedMishap, ACrashOfTheSubjectIsAFindingAndTheRunGoesOn) {
  const Report report = Hunt{.fault = on_empty_flatten(crash), .jobs = 2}.run();
  EXPECT_EQ(report.programs, 200);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_GT(report.findings[0].count, 1);
  EXPECT_EQ(report.findings[0].program, kEmptyFlatten);
  EXPECT_EQ(report.findings[0].expected, "returned a tensor");
  EXPECT_THAT(report.findings[0].actual, HasSubstr("crashed: signal 11"));
}

TEST(PlantedMishap, AWildAllocationIsACrashAndTheRunGoesOn) {
  const auto allocate_wildly = [] { std::vector<char>().reserve(-1); };
  const Report report = Hunt{.fault = on_empty_flatten(allocate_wildly)}.run();
  EXPECT_EQ(report.programs, 200);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.findings[0].program, kEmptyFlatten);
  EXPECT_THAT(report.findings[0].actual, HasSubstr("crashed: signal 6"));
}

TEST(PlantedMishap, ACrashOfTheOracleIsAFindingAndTheRunGoesOn) {
  const Report report = Hunt{.fault = on_empty_flatten(crash), .side = Side::kOracle}.run();
  EXPECT_EQ(report.programs, 200);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.findings[0].program, kEmptyFlatten);
  EXPECT_THAT(report.findings[0].expected, HasSubstr("crashed: signal 11"));
}

TEST(PlantedMishap, AHangOnEitherSideIsAFindingAndTheRunGoesOn) {
  for (const Side side : {Side::kSubject, Side::kOracle}) {
    const Report report = Hunt{.fault = on_empty_flatten(hang),
                               .side = side,
                               .programs = 40,
                               .jobs = 2,
                               .limits = {.time = 1s}}
                              .run();
    EXPECT_EQ(report.programs, 40);
    ASSERT_EQ(report.findings.size(), 1);
    const Finding& finding = report.findings[0];
    EXPECT_EQ(finding.program, kEmptyFlatten);
    EXPECT_THAT(side == Side::kOracle ? finding.expected : finding.actual, HasSubstr("hung"));
  }
}

TEST(PlantedMishap, AWorkerThatHoardsMemoryIsStopped) {
  const Report report =
      Hunt{
          .fault = on_empty_flatten(hoard), .programs = 40, .limits = {.resident_bytes = 300 << 20}}
          .run();
  ASSERT_FALSE(report.findings.empty());
  EXPECT_THAT(report.findings[0].actual, HasSubstr("used more than 300 MiB"));
}

TEST(PlantedMishap, ACrashWhileShrinkingDoesNotCostTheFinding) {
  const Fault both{"narrow", [](Backend& real, int32_t index, const Step& step) {
                     if (index == 1 && self_of(real, step).sizes.size() == 1) crash();
                     return kNarrowIgnoresStart.call(real, index, step);
                   }};
  EXPECT_EQ(finding_in(Hunt{.fault = both}.run(), Facet::kValues).steps, 2);
}

TEST(Search, FindsTheSameForAnyNumberOfJobs) {
  Hunt hunt{.fault = kCloneIsRowMajor, .programs = 1500, .also = {"views", "write"}};
  const Report alone = hunt.run();
  hunt.jobs = 3;
  const Report together = hunt.run();
  EXPECT_EQ(alone.steps, together.steps);
  EXPECT_EQ(alone.coverage.messages, together.coverage.messages);
  ASSERT_GE(alone.findings.size(), 2);
  ASSERT_EQ(alone.findings.size(), together.findings.size());
  for (size_t i = 0; i < alone.findings.size(); ++i) {
    EXPECT_EQ(alone.findings[i].op, "clone") << "what follows from a divergence is not blamed";
    EXPECT_EQ(alone.findings[i].id, together.findings[i].id);
    EXPECT_EQ(alone.findings[i].count, together.findings[i].count);
    EXPECT_EQ(alone.findings[i].program, together.findings[i].program);
  }
}

}  // namespace
}  // namespace stridecheck::testing
