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
  /// 32 bits, to be easy to type and safe in any reader of JSON.
  uint64_t seed = std::random_device()();
  std::optional<int64_t> programs;
  std::optional<double> seconds;
  std::string ops_flag;

  ExitStatus run() {
    if (programs && seconds) throw std::invalid_argument("give --programs or --time, not both");
    Search plan = comparison.plan(random_programs(seed, comparison.vocabulary()));
    plan.programs = programs;
    if (!programs) plan.time = std::chrono::duration<double>(seconds.value_or(kDefaultSeconds));
    // At once, so that even a run that is killed can be repeated.
    fmt::print("seed {}\n\n", seed);
    return comparison.run(plan, [&](Report& report) {
      report.seed = seed;
      report.command = fmt::format("stridecheck check --seed {} --programs {}{}", seed,
                                   report.programs, ops_flag);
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
       "stridecheck check --ops view,copy_ --time 60"},
      {{"--seed", "N", "Which programs to run (default: a fresh seed)",
        [=](const std::string& text) {
          check->seed = parse_number<uint64_t>(text, 0, std::numeric_limits<uint64_t>::max());
        }},
       {"--programs", "N", "Run this many programs",
        [=](const std::string& text) {
          check->programs = parse_number<int64_t>(text, 1, int64_t{1} << 50);
        }},
       {"--time", "SECONDS", "Run for this long (default: 10)",
        [=](const std::string& text) { check->seconds = parse_number(text, 0.001, kMostSeconds); }},
       {"--ops", "NAME_OR_FAMILY,...", "Test only these ops; 'stridecheck ops' lists them",
        [=](const std::string& text) {
          check->comparison.vocabulary().test_only(parse_list(text));
          check->ops_flag = " --ops " + shell_quoted(text);
        }}},
      [=] { return check->run(); }};
  check->comparison.add_flags(command.flags);
  return command;
}

}  // namespace stridecheck::cli
