#include "tests/bench/comparison.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <limits>

#include "tests/bench/libraries.hpp"

namespace bench {
namespace {

/// Contenders take turns, so that a busy spell of the machine slows all of them. Each one's best
/// batch of calls counts. A turn has several, as the caches take that long to change hands.
constexpr int kTurns = 3;
constexpr int kFewestBatches = 2;
constexpr int kMostBatches = 6;
constexpr double kTurnSeconds = 2e-3;
constexpr double kLeastBatchSeconds = 5e-5;

Results all_results;

std::vector<void (*)(uint64_t)>& suites() {
  static std::vector<void (*)(uint64_t)> all;
  return all;
}

class Timer {
 public:
  explicit Timer(Repeat repeat) : repeat_(std::move(repeat)) {}

  void take_turn() {
    double spent = 0;
    for (int batch = 0; batch < kFewestBatches || (batch < kMostBatches && spent < kTurnSeconds);) {
      const double seconds = repeat_(calls_);
      if (seconds < kLeastBatchSeconds) {
        calls_ *= 2;
        continue;
      }
      best_ = std::min(best_, seconds / static_cast<double>(calls_));
      spent += seconds;
      ++batch;
    }
  }
  double best() const { return best_; }

 private:
  Repeat repeat_;
  int64_t calls_ = 1;
  double best_ = std::numeric_limits<double>::infinity();
};

void measure(benchmark::State& state, Result result, const Contenders& contenders) {
  std::vector<Timer> timers{Timer(contenders.ours)};
  for (const Peer& peer : contenders.peers) timers.emplace_back(peer.repeat);
  for ([[maybe_unused]] const auto once : state) {
    for (int turn = 0; turn < kTurns; ++turn) {
      for (Timer& timer : timers) timer.take_turn();
    }
    state.SetIterationTime(timers.front().best());
  }
  result.kind = contenders.kind;
  result.detail = contenders.detail;
  result.ours = timers.front().best();
  std::string label;
  for (size_t i = 0; i < contenders.peers.size(); ++i) {
    const auto& [name, seconds] =
        result.peers.emplace_back(contenders.peers[i].name, timers[i + 1].best());
    label += fmt::format("{} {:.2f}x  ", name, seconds / result.ours);
  }
  state.SetLabel(label + result.detail);
  all_results.timed.push_back(std::move(result));
}

/// This only shows that both did the same work. Conformance is the checker's job.
void require_same(const stridecheck::Op& op, const Output& ours, const Output& theirs) {
  const bool has_values = op.value_rule != "uninitialised" && op.value_rule != "kept";
  const bool is_exact = op.value_rule == "exact" || is_integral(theirs.dtype);
  const double tolerance = is_exact ? 0 : (element_size(theirs.dtype) == 2 ? 3e-2 : 1e-4);
  if (ours.dtype != theirs.dtype || ours.sizes != theirs.sizes ||
      (has_values && !hold_same_values(ours, theirs, tolerance))) {
    throw std::runtime_error("the engine's result differs from LibTorch's");
  }
}

}  // namespace

Contenders contenders_for(std::string_view kind, const Job& job, int threads) {
  Contents contents;
  for (const Input& input : job.inputs) contents.push_back(input.bytes());
  const Prepared theirs = prepare_on_libtorch(job, contents, threads);
  try {
    const Prepared ours = prepare_on_engine(job, contents, threads);
    if (ours.outputs.size() != theirs.outputs.size()) {
      throw std::runtime_error("the numbers of results differ");
    }
    for (size_t i = 0; i < ours.outputs.size(); ++i) {
      require_same(*job.step.op, ours.outputs[i], theirs.outputs[i]);
    }
    return {kind, job.arguments_text(), ours.repeat, {{"LibTorch", theirs.repeat}}};
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{} {}", error.what(), job.arguments_text()));
  }
}

Suite::Suite(void (*add)(uint64_t)) { suites().push_back(add); }

void add_suites(uint64_t seed) {
  for (const auto add : suites()) add(seed);
}

void add_comparison(std::string_view family, const std::string& name,
                    const std::vector<int>& thread_counts,
                    const std::function<Contenders(int)>& prepare) {
  for (const int threads : thread_counts) {
    const std::string full_name = fmt::format("{}/{}/threads:{}", family, name, threads);
    const auto run = [=, family = std::string(family)](benchmark::State& state) {
      try {
        measure(state, {family, full_name, threads}, prepare(threads));
      } catch (const std::exception& error) {
        all_results.failures.push_back(fmt::format("{}: {}", full_name, error.what()));
        state.SkipWithError(error.what());
      }
    };
    benchmark::RegisterBenchmark(full_name, run)->Iterations(1)->UseManualTime();
  }
}

const Results& results() { return all_results; }

}  // namespace bench
