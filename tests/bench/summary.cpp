#include "tests/bench/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace bench {
namespace {

/// No case should fall under this.
constexpr double kFloor = 0.9;

using Group = std::vector<const Result*>;

/// The geometric mean of the peer's time over ours.
double mean_ratio(const Group& group, size_t peer) {
  double logs = 0;
  for (const Result* result : group) logs += std::log(result->peers[peer].second / result->ours);
  return std::exp(logs / static_cast<double>(group.size()));
}

std::string duration(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.3g} ns", seconds * 1e9);
  if (seconds < 1e-3) return fmt::format("{:.3g} µs", seconds * 1e6);
  return fmt::format("{:.3g} ms", seconds * 1e3);
}

/// The peers after the first that every case of the group has.
std::string other_peers(const Group& group) {
  std::vector<std::string> ratios;
  const auto has = [&](size_t peer) {
    return std::ranges::all_of(group, [&](const Result* r) { return peer < r->peers.size(); });
  };
  for (size_t peer = 1; has(peer); ++peer) {
    ratios.push_back(
        fmt::format("{} {:.2f}x", group.front()->peers[peer].first, mean_ratio(group, peer)));
  }
  return fmt::to_string(fmt::join(ratios, ", "));
}

template <class Key>
void print_groups(std::string_view heading, const Group& all, Key Result::* key) {
  std::map<std::pair<Key, int>, Group> groups;
  for (const Result* result : all) groups[{result->*key, result->threads}].push_back(result);
  fmt::print("\n| {} | Threads | Cases | Geometric mean | Lowest | Under {}x | Other peers |\n",
             heading, kFloor);
  fmt::print("|---|--:|--:|--:|--:|--:|---|\n");
  for (const auto& [name, group] : groups) {
    fmt::print("| {} | {} | {} | {:.2f}x | {:.2f}x | {} | {} |\n", name.first, name.second,
               group.size(), mean_ratio(group, 0), group.front()->speedup(),
               std::ranges::count_if(group, [](const Result* r) { return r->speedup() < kFloor; }),
               other_peers(group));
  }
}

}  // namespace

void print_summary(const Results& results, size_t worst) {
  Group all;
  for (const Result& result : results.timed) all.push_back(&result);
  std::ranges::sort(all, {}, &Result::speedup);
  if (!all.empty()) {
    print_groups("Work", all, &Result::kind);
    print_groups("Family", all, &Result::family);
    fmt::print("\n| Lowest ratios | Engine | Case | Arguments |\n|--:|--:|---|---|\n");
  }
  all.resize(std::min(worst, all.size()));
  for (const Result* result : all) {
    fmt::print("| {:.2f}x | {} | `{}` | `{}` |\n", result->speedup(), duration(result->ours),
               result->name, result->detail);
  }
  for (const std::string& failure : results.failures) fmt::print("\nFAILED {}", failure);
  fmt::print("\n");
}

}  // namespace bench
