#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "properties/search/search.hpp"

namespace stridecheck::testing {

/// A mistake in one op. Each part is optional.
struct Fault {
  std::string op;
  /// Runs in place of the real call, which it may make, or change, or leave out.
  std::function<Outcome(Backend& real, int32_t index, Step step)> call;
  /// Changes what is said about the op's results.
  std::function<void(TensorInfo&)> describe;
};

/// A real backend with a fault planted in it.
class FaultyBackend final : public Backend {
 public:
  FaultyBackend(std::unique_ptr<Backend> real, Fault fault)
      : real_(std::move(real)), fault_(std::move(fault)) {}

  std::string name() const override { return "faulty " + real_->name(); }

  Outcome call(int32_t index, const Step& step) override {
    is_faulty_.resize(index + 1);
    is_faulty_[index] = step.op->name == fault_.op;
    return is_faulty_[index] && fault_.call ? fault_.call(*real_, index, step)
                                            : real_->call(index, step);
  }

  TensorInfo inspect(Ref tensor) const override {
    TensorInfo info = real_->inspect(tensor);
    if (is_faulty_[tensor.step] && fault_.describe) fault_.describe(info);
    return info;
  }

  void release(Ref tensor) override { real_->release(tensor); }
  void reset() override { real_->reset(); }

 private:
  std::unique_ptr<Backend> real_;
  Fault fault_;
  std::vector<bool> is_faulty_;
};

/// A search for one fault, on programs of the faulty op.
struct Hunt {
  Fault fault;
  Side side = Side::kSubject;
  uint64_t seed = 1;
  int64_t programs = 200;
  int jobs = 1;
  Limits limits;
  /// More ops to draw from, or families.
  std::vector<std::string> also;

  Report run() const {
    const auto on = [&](Side wanted, std::unique_ptr<Backend> real) -> std::unique_ptr<Backend> {
      return wanted == side ? std::make_unique<FaultyBackend>(std::move(real), fault)
                            : std::move(real);
    };
    const auto oracle = on(Side::kOracle, make_libtorch_backend(Budget().bytes));
    const auto subject = make_subject(on(Side::kSubject, make_engine_backend()));
    std::vector<std::string> names = also;
    names.push_back(fault.op);
    Vocabulary vocabulary;
    vocabulary.test_only(names);
    return search({.oracle = *oracle,
                   .subject = *subject,
                   .vocabulary = vocabulary,
                   .source = random_programs(seed, vocabulary),
                   .programs = programs,
                   .jobs = jobs,
                   .limits = limits});
  }
};

}  // namespace stridecheck::testing
