#include <fmt/format.h>

#include <cstdio>
#include <limits>
#include <memory>
#include <random>

#include "cli/comparison.hpp"
#include "cli/flag_values.hpp"

namespace stridecheck::cli {
namespace {

constexpr double kDefaultSeconds = 10;
constexpr double kMostSeconds = 365 * 24 * 3600;

struct Check {
  Comparison comparison{Budget{}};
  std::optional<uint64_t> given_seed;
  std::optional<int64_t> programs;
  std::optional<double> seconds;
  bool fail_fast = false;

  ExitStatus run() {
    if (programs && seconds) throw std::invalid_argument("give --programs or --time, not both");
    if (comparison.shard().count > 1 && !given_seed)
      throw std::invalid_argument("--shard needs --seed, the same for every shard");
    if (fail_fast && comparison.updates_known())
      throw std::invalid_argument("--update-known needs every finding; leave out --fail-fast");
    // 32 bits, to be easy to type and safe in any reader of JSON.
    const uint64_t seed = given_seed.value_or(std::random_device()());
    Search plan = comparison.plan(random_programs(seed, comparison.vocabulary()));
    plan.programs = programs;
    plan.fail_fast = fail_fast;
    if (!programs) plan.time = std::chrono::duration<double>(seconds.value_or(kDefaultSeconds));
    // At once, so that even a run that is killed can be repeated.
    fmt::print("seed {}\n\n", seed);
    return comparison.run(plan, [&](Report& report) {
      report.seed = seed;
      const bool ran_all = programs && !report.interrupted && !fail_fast;
      const int64_t end = ran_all ? *programs : report.programs * comparison.shard().count;
      report.command = fmt::format("stridecheck check --seed {} --programs {}", seed, end);
    });
  }
};

}  // namespace

Command check_command() {
  const auto check = std::make_shared<Check>();
  Command command{
      "check",
      "Run random programs on the subject and on LibTorch, and report each difference",
      {"stridecheck check", "stridecheck check --seed 7 --programs 100000",
       "stridecheck check --ops views,copy_ --time 60",
       R"(stridecheck check --subject-cmd "python my_adapter.py" --known known.txt)"},
      {{"--seed", "N", "Which programs to run (default: a fresh seed)",
        [=](const std::string& text) {
          check->given_seed = parse_number<uint64_t>(text, 0, std::numeric_limits<uint64_t>::max());
        }},
       {"--programs", "N", "Run this many programs",
        [=](const std::string& text) {
          check->programs = parse_number<int64_t>(text, 1, int64_t{1} << 50);
        }},
       {"--time", "SECONDS", "Run for this long (default: 10)",
        [=](const std::string& text) { check->seconds = parse_number(text, 0.001, kMostSeconds); }},
       {"--fail-fast", "", "Stop at the first new finding",
        [=](const std::string&) { check->fail_fast = true; }}},
      [=] { return check->run(); }};
  check->comparison.add_selection_flags(command.flags);
  check->comparison.add_flags(command.flags);
  return command;
}

}  // namespace stridecheck::cli
