#include "oracle/script/script.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "oracle/backends/engine.hpp"
#include "oracle/script/plan_file.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace stridecheck::fuzz {
namespace {

/// The engine, less the calls that are rightly slow, such as a sum over 2**40 expanded elements.
class SmallCalls final : public Backend {
 public:
  std::string name() const override { return engine_->name(); }
  Outcome call(int32_t index, const Step& step) override {
    if (work_of(step) > kMostWork) throw std::invalid_argument("too large");
    return engine_->call(index, step);
  }
  TensorInfo inspect(Ref tensor) const override { return engine_->inspect(tensor); }
  void release(Ref tensor) override { engine_->release(tensor); }
  void reset() override { engine_->reset(); }

 private:
  static constexpr double kMostWork = 1 << 20;

  /// Any number may be a count, or a step that divides one.
  double work_of(const Step& step) const {
    double work = 1;
    const auto scale = [&](auto number) {
      const double size = std::abs(std::complex<double>(number));
      if (size > 0) work *= std::max(size, 1 / size);
    };
    for_each_operand(step, [&](Ref ref) { std::ranges::for_each(inspect(ref).sizes, scale); });
    // At worst it copies its operand, as reshape does.
    if (step.op->effect == Effect::kView && step.op->returns == Returns::kTensor) return work;
    for (const Value& argument : step.arguments) {
      std::visit(Overloaded{[&](int64_t number) { scale(number); },
                            [&](const Ints& numbers) { std::ranges::for_each(numbers, scale); },
                            [&](const Number& number) { std::visit(scale, number); },
                            [](const auto& /*other*/) {}},
                 argument);
    }
    // Its counts are elements of a tensor.
    const bool has_hidden_counts =
        step.op->name == "repeat_interleave" && step.find<Ref>("repeats") != nullptr;
    return has_hidden_counts ? INFINITY : work;
  }

  std::unique_ptr<Backend> engine_ = make_engine_backend();
};

bool runs(std::string_view bytes) {
  static SmallCalls backend;
  backend.reset();
  try {
    return !run_script(parse_script("s.py", bytes), backend, [](std::string_view) {}).uncaught;
  } catch (const ScriptError& error) {
    expect(std::string_view(error.what()).starts_with("s.py:"), "a refusal says where");
    return false;
  }
}

bool solves(std::string_view bytes) {
  try {
    strided::plan::solve(PlanFile(make_source("s.plan", bytes)).layers(), {16}, {8, 4, 4});
    return true;
  } catch (const ScriptError&) {
    return false;
  } catch (const strided::plan::PlanError&) {
    return false;
  }
}

}  // namespace

bool script(std::string_view bytes) { return runs(bytes) || solves(bytes); }

}  // namespace stridecheck::fuzz
