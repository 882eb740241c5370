// libtorch_alone SEED PROGRAMS [FAMILY] prints the seconds that LibTorch takes to run the steps of
// `stridecheck check` with those flags, with nothing generated, observed or compared meanwhile.
#include <fmt/format.h>

#include <exception>
#include <string>
#include <vector>

#include "oracle/backends/libtorch.hpp"
#include "properties/generators/programs.hpp"
#include "tests/bench/stopwatch.hpp"

namespace {

using namespace stridecheck;

double time_programs(uint64_t seed, int64_t programs, const Vocabulary& vocabulary) {
  const Budget budget;
  const auto oracle = make_libtorch_backend(budget.bytes);
  Recorder recorder(*oracle, budget);
  Progress unwatched;
  double seconds = 0;
  for (int64_t index = 0; index < programs; ++index) {
    const auto write = [&](Recorder&) {
      write_program(recorder, vocabulary, random_for(seed, index));
    };
    const Trace trace = recorder.record(write, unwatched);
    oracle->reset();
    seconds += bench::seconds_of(1, [&] {
      for (int32_t step = 0; step < std::ssize(trace.program); ++step) {
        if (trace.records[step].expected.ran) oracle->call(step, trace.program[step]);
      }
      oracle->reset();
    });
  }
  return seconds;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    Vocabulary vocabulary;
    if (words.size() > 2) vocabulary.test_only({&words[2], 1});
    fmt::print("{}\n",
               time_programs(std::stoull(words.at(0)), std::stoll(words.at(1)), vocabulary));
  } catch (const std::exception& error) {
    fmt::print(stderr, "libtorch_alone: {}\n", error.what());
    return 2;
  }
}
