// call_shares SEED PROGRAMS [OP_OR_FAMILY...] does what `stridecheck check --jobs 1` does with
// those, and prints the shares of its time that pass in LibTorch's calls, in the engine's, and in
// those of either that raise.
#include <fmt/format.h>

#include <chrono>
#include <exception>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "oracle/program/shared_memory.hpp"
#include "properties/search/search.hpp"

namespace {

using namespace stridecheck;
using Clock = std::chrono::steady_clock;

struct Spent {
  std::chrono::duration<double> in_all{};
  std::chrono::duration<double> raising{};
};

class TimedBackend final : public Backend {
 public:
  TimedBackend(std::unique_ptr<Backend> inner, Spent& spent)
      : inner_(std::move(inner)), spent_(spent) {}

  std::string name() const override { return inner_->name(); }
  Outcome call(int32_t index, const Step& step) override {
    const Clock::time_point start = Clock::now();
    Outcome outcome = inner_->call(index, step);
    const Clock::duration passed = Clock::now() - start;
    spent_.in_all += passed;
    if (!outcome.returned()) spent_.raising += passed;
    return outcome;
  }
  TensorInfo inspect(Ref tensor) const override { return inner_->inspect(tensor); }
  void release(Ref tensor) override { inner_->release(tensor); }
  /// This is where a library frees a program's tensors.
  void reset() override {
    const Clock::time_point start = Clock::now();
    inner_->reset();
    spent_.in_all += Clock::now() - start;
  }

 private:
  std::unique_ptr<Backend> inner_;
  Spent& spent_;
};

void print_shares(uint64_t seed, int64_t programs, const Vocabulary& vocabulary) {
  const Shared<Spent> libtorch;
  const Shared<Spent> engine;
  TimedBackend oracle(make_libtorch_backend(Budget().bytes), *libtorch);
  const auto subject = make_subject(std::make_unique<TimedBackend>(make_engine_backend(), *engine));
  const Report report = search({.oracle = oracle,
                                .subject = *subject,
                                .vocabulary = vocabulary,
                                .source = random_programs(seed, vocabulary),
                                .programs = programs,
                                .jobs = 1});
  fmt::print("{} {} {}\n", libtorch->in_all.count() / report.seconds,
             engine->in_all.count() / report.seconds,
             (libtorch->raising + engine->raising).count() / report.seconds);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    Vocabulary vocabulary;
    if (words.size() > 2) vocabulary.test_only(std::span(words).subspan(2));
    print_shares(std::stoull(words.at(0)), std::stoll(words.at(1)), vocabulary);
  } catch (const std::exception& error) {
    fmt::print(stderr, "call_shares: {}\n", error.what());
    return 2;
  }
}
