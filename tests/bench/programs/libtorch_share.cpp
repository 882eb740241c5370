// libtorch_share SEED PROGRAMS [FAMILY] does the work of `stridecheck check` with those flags, and
// prints the seconds of it that pass within calls of LibTorch.
#include <fmt/format.h>

#include <exception>
#include <memory>
#include <strided/threads.hpp>
#include <string>
#include <vector>

#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "properties/compare/compare.hpp"
#include "properties/generators/programs.hpp"
#include "tests/bench/stopwatch.hpp"

namespace {

using namespace stridecheck;

class TimedOracle final : public Backend {
 public:
  explicit TimedOracle(const Budget& budget) : inner_(make_libtorch_backend(budget.bytes)) {}

  std::string name() const override { return inner_->name(); }
  Outcome call(int32_t index, const Step& step) override {
    Outcome outcome;
    seconds += bench::seconds_of(1, [&] { outcome = inner_->call(index, step); });
    return outcome;
  }
  TensorInfo inspect(Ref tensor) const override { return inner_->inspect(tensor); }
  void release(Ref tensor) override { inner_->release(tensor); }
  /// This is where LibTorch frees a program's tensors.
  void reset() override {
    seconds += bench::seconds_of(1, [&] { inner_->reset(); });
  }

  double seconds = 0;

 private:
  std::unique_ptr<Backend> inner_;
};

double time_programs(uint64_t seed, int64_t programs, const Vocabulary& vocabulary) {
  const Budget budget;
  TimedOracle oracle(budget);
  const auto subject = make_subject(make_engine_backend());
  Recorder recorder(oracle, budget);
  Progress unwatched;
  for (int64_t index = 0; index < programs; ++index) {
    const auto write = [&](Recorder&) {
      write_program(recorder, vocabulary, random_for(seed, index));
    };
    const Trace trace = recorder.record(write, unwatched);
    compare(trace, subject->replay(trace, unwatched), {}, {});
  }
  return oracle.seconds;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    strided::set_num_threads(1);
    Vocabulary vocabulary;
    if (words.size() > 2) vocabulary.test_only({&words[2], 1});
    fmt::print("{}\n",
               time_programs(std::stoull(words.at(0)), std::stoll(words.at(1)), vocabulary));
  } catch (const std::exception& error) {
    fmt::print(stderr, "libtorch_share: {}\n", error.what());
    return 2;
  }
}
