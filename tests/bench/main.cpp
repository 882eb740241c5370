#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstring>
#include <exception>
#include <limits>
#include <map>
#include <strided/strided.hpp>
#include <string_view>

#include "tests/bench/comparison.hpp"

namespace bench {
namespace {

/// Contenders take turns, so that a busy spell of the machine slows all of them. Each one's best
/// batch of calls counts. A turn has several, as the caches take that long to change hands.
constexpr int kTurns = 3;
constexpr int kBatchesPerTurn = 5;
constexpr double kLeastBatchSeconds = 5e-4;

struct Result {
  std::string group;
  std::string name;
  int threads;
  double engine;
  double libtorch;
  double memcpy;

  double speedup() const { return libtorch / engine; }
};

std::vector<Result> results;
bool failed = false;

std::vector<void (*)(uint64_t)>& suites() {
  static std::vector<void (*)(uint64_t)> all;
  return all;
}

class Timer {
 public:
  explicit Timer(Repeat repeat) : repeat_(std::move(repeat)) {
    while (time() < kLeastBatchSeconds) calls_ *= 2;
  }

  void take_turn() {
    for (int batch = 0; batch < kBatchesPerTurn; ++batch) {
      best_ = std::min(best_, time() / static_cast<double>(calls_));
    }
  }
  double best() const { return best_; }

 private:
  double time() const {
    const auto start = std::chrono::steady_clock::now();
    repeat_(calls_);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  Repeat repeat_;
  int64_t calls_ = 1;
  double best_ = std::numeric_limits<double>::infinity();
};

Repeat repeat_memcpy(int64_t nbytes, int threads) {
  const strided::Tensor source = strided::ones({nbytes}, strided::kByte);
  const strided::Tensor target = strided::zeros({nbytes}, strided::kByte);
  return [=](int64_t calls) {
    const int64_t share = nbytes / threads;
    for (int64_t call = 0; call < calls; ++call) {
#pragma omp parallel for num_threads(threads) if (threads > 1)
      for (int part = 0; part < threads; ++part) {
        std::memcpy(target.data_ptr<uint8_t>() + part * share,
                    source.data_ptr<uint8_t>() + part * share, share);
      }
      benchmark::ClobberMemory();
    }
  };
}

void measure(benchmark::State& state, Result result, const Contenders& contenders) {
  std::vector<Timer> timers{Timer(contenders.engine), Timer(contenders.libtorch)};
  if (contenders.memcpy_bytes > 0) {
    timers.emplace_back(repeat_memcpy(contenders.memcpy_bytes, result.threads));
  }
  for ([[maybe_unused]] const auto once : state) {
    for (int turn = 0; turn < kTurns; ++turn) {
      for (Timer& timer : timers) timer.take_turn();
    }
    state.SetIterationTime(timers[0].best());
  }
  result.engine = timers[0].best();
  result.libtorch = timers[1].best();
  state.counters["libtorch/engine"] = result.speedup();
  if (timers.size() > 2) {
    result.memcpy = timers[2].best();
    state.counters["engine/memcpy"] = result.engine / result.memcpy;
  }
  results.push_back(std::move(result));
}

template <class Ratio>
std::string geometric_mean(const std::vector<Result>& group, Ratio ratio) {
  double logs = 0;
  for (const Result& result : group) logs += std::log(std::invoke(ratio, result));
  if (!std::isfinite(logs)) return "-";
  return fmt::format("{:.2f}", std::exp(logs / static_cast<double>(group.size())));
}

void print_summary(uint64_t seed) {
  std::map<std::pair<std::string, int>, std::vector<Result>> groups;
  for (const Result& result : results) groups[{result.group, result.threads}].push_back(result);
  constexpr std::string_view kRow = "{:<26}{:>8}{:>7}{:>17}{:>8}{:>15}{:>17}\n";
  fmt::print("\nRatios of times, as geometric means (seed {})\n", seed);
  fmt::print(kRow, "group", "threads", "cases", "libtorch/engine", "lowest", "engine/memcpy",
             "libtorch/memcpy");
  for (const auto& [key, group] : groups) {
    const Result lowest = std::ranges::min(group, {}, &Result::speedup);
    fmt::print(kRow, key.first, key.second, group.size(), geometric_mean(group, &Result::speedup),
               fmt::format("{:.2f}", lowest.speedup()),
               geometric_mean(group, [](const Result& r) { return r.engine / r.memcpy; }),
               geometric_mean(group, [](const Result& r) { return r.libtorch / r.memcpy; }));
  }
  fmt::print("\nThe lowest ratios of libtorch/engine\n");
  std::ranges::sort(results, {}, &Result::speedup);
  for (size_t i = 0; i < std::min<size_t>(10, results.size()); ++i) {
    const Result& result = results[i];
    fmt::print("{:6.2f}  {}/{}/threads:{}\n", result.speedup(), result.group, result.name,
               result.threads);
  }
}

bool read_seed(std::string_view flag, uint64_t& seed) {
  constexpr std::string_view kPrefix = "--seed=";
  if (!flag.starts_with(kPrefix)) return false;
  const char* end = flag.data() + flag.size();
  const auto parsed = std::from_chars(flag.data() + kPrefix.size(), end, seed);
  return parsed.ec == std::errc() && parsed.ptr == end;
}

}  // namespace

Suite::Suite(void (*add)(uint64_t)) { suites().push_back(add); }

void add_comparison(const std::string& group, const std::string& name,
                    const std::vector<int>& thread_counts,
                    const std::function<Contenders(int)>& prepare) {
  for (const int threads : thread_counts) {
    const auto run = [=](benchmark::State& state) {
      try {
        strided::set_num_threads(threads);
        measure(state, {group, name, threads}, prepare(threads));
      } catch (const std::exception& error) {
        failed = true;
        state.SkipWithError(error.what());
      }
    };
    benchmark::RegisterBenchmark(fmt::format("{}/{}/threads:{}", group, name, threads), run)
        ->Iterations(1)
        ->UseManualTime();
  }
}

}  // namespace bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  uint64_t seed = 1;
  for (int i = 1; i < argc; ++i) {
    if (bench::read_seed(argv[i], seed)) continue;
    fmt::print(stderr,
               "strided_bench: cannot use '{}'. It takes --seed=N and the flags in --help.\n",
               argv[i]);
    return 2;
  }
  for (const auto add : bench::suites()) add(seed);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (!bench::results.empty()) bench::print_summary(seed);
  return bench::failed ? 1 : 0;
}
