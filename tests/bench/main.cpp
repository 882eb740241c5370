#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <charconv>
#include <string_view>
#include <vector>

#include "tests/bench/comparison.hpp"
#include "tests/bench/handover.hpp"
#include "tests/bench/summary.hpp"

namespace {

bool read_flag(std::string_view flag, std::string_view prefix, uint64_t& value) {
  if (!flag.starts_with(prefix)) return false;
  const char* end = flag.data() + flag.size();
  const auto parsed = std::from_chars(flag.data() + prefix.size(), end, value);
  return parsed.ec == std::errc() && parsed.ptr == end;
}

/// Shows nothing of each of the thousands of comparisons, which the summary covers.
class BriefReporter final : public benchmark::ConsoleReporter {
 public:
  BriefReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    if (runs.front().run_name.time_type != "manual_time") ConsoleReporter::ReportRuns(runs);
  }
};

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  uint64_t seed = 1;
  uint64_t worst = 10;
  BriefReporter brief;
  benchmark::BenchmarkReporter* reporter = nullptr;
  for (int i = 1; i < argc; ++i) {
    if (argv[i] == std::string_view("--summary")) {
      reporter = &brief;
      continue;
    }
    if (read_flag(argv[i], "--seed=", seed) || read_flag(argv[i], "--worst=", worst)) continue;
    fmt::print(
        stderr,
        "strided_bench: cannot use '{}'. It takes --seed=N, --worst=N, --summary and the flags in "
        "--help.\n",
        argv[i]);
    return 2;
  }
  bench::add_suites(seed);
  benchmark::RunSpecifiedBenchmarks(reporter);
  benchmark::Shutdown();
  fmt::print("\nEach ratio is the peer's time over ours. The seed was {}.\n", seed);
  fmt::print("A cache line now passes between two threads in {:.0f} ns.\n",
             bench::handover_nanoseconds());
  bench::print_summary(bench::results(), worst);
  return bench::results().failures.empty() ? 0 : 1;
}
