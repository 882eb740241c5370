#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <charconv>
#include <string_view>

#include "tests/bench/comparison.hpp"
#include "tests/bench/summary.hpp"

namespace {

bool read_flag(std::string_view flag, std::string_view prefix, uint64_t& value) {
  if (!flag.starts_with(prefix)) return false;
  const char* end = flag.data() + flag.size();
  const auto parsed = std::from_chars(flag.data() + prefix.size(), end, value);
  return parsed.ec == std::errc() && parsed.ptr == end;
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  uint64_t seed = 1;
  uint64_t worst = 10;
  for (int i = 1; i < argc; ++i) {
    if (read_flag(argv[i], "--seed=", seed) || read_flag(argv[i], "--worst=", worst)) continue;
    fmt::print(stderr,
               "strided_bench: cannot use '{}'. It takes --seed=N, --worst=N and the flags in "
               "--help.\n",
               argv[i]);
    return 2;
  }
  bench::add_suites(seed);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  fmt::print("\nEach ratio is the peer's time over ours. The seed was {}.\n", seed);
  bench::print_summary(bench::results(), worst);
  return bench::results().failures.empty() ? 0 : 1;
}
