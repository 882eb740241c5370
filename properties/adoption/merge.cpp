#include "properties/adoption/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "properties/search/hit.hpp"

namespace stridecheck {
namespace {

/// The first thing that tells the two from shards of one run, or null.
const char* difference(const Report& first, const Report& second) {
  const auto name = [](const auto& op) { return op.first; };
  if (first.seed != second.seed) return "seeds";
  if (first.shard_count != second.shard_count) return "numbers of shards";
  if (first.subject != second.subject) return "subjects";
  if (first.oracle != second.oracle) return "oracles";
  if (first.ignored_facets != second.ignored_facets) return "ignored facets";
  if (!std::ranges::equal(first.ops, second.ops, {}, name, name)) return "ops";
  return first.left_out.dtypes != second.left_out.dtypes ? "dtypes" : nullptr;
}

void require_one_run(const std::vector<ShardReport>& sorted) {
  const ShardReport& first = sorted.front();
  for (size_t i = 1; i < sorted.size(); ++i) {
    const ShardReport& shard = sorted[i];
    if (const char* what = difference(first.report, shard.report)) {
      throw std::invalid_argument(fmt::format("{} and {} are not of one run: their {} differ",
                                              first.name, shard.name, what));
    }
    if (shard.report.shard_index == sorted[i - 1].report.shard_index) {
      throw std::invalid_argument(fmt::format("{} and {} are both shard {}/{}", sorted[i - 1].name,
                                              shard.name, shard.report.shard_index + 1,
                                              shard.report.shard_count));
    }
  }
  int32_t present = 0;
  while (present < std::ssize(sorted) && sorted[present].report.shard_index == present) ++present;
  if (present < first.report.shard_count) {
    throw std::invalid_argument(
        fmt::format("shard {}/{} is missing", present + 1, first.report.shard_count));
  }
}

void add_counts(Report& whole, const Report& part) {
  whole.programs += part.programs;
  whole.steps += part.steps;
  whole.undefined_steps += part.undefined_steps;
  // Shards run side by side.
  whole.seconds = std::max(whole.seconds, part.seconds);
  whole.interrupted |= part.interrupted;
  for (const auto& [name, count] : part.ops) {
    whole.ops[name].ok += count.ok;
    whole.ops[name].error += count.error;
  }
  for (const auto counts :
       {&Coverage::ranks, &Coverage::dtypes, &Coverage::layouts, &Coverage::undefined}) {
    for (const auto& [name, count] : part.coverage.*counts) (whole.coverage.*counts)[name] += count;
  }
  whole.coverage.messages.insert(part.coverage.messages.begin(), part.coverage.messages.end());
}

/// The first shard's command, for all of the programs.
std::string whole_command(std::string command, const Report& whole, int32_t shards) {
  const std::string flag = shard_flag(0, shards);
  if (const size_t at = command.find(flag); at != std::string::npos) command.erase(at, flag.size());
  constexpr std::string_view kPrograms = " --programs ";
  const size_t at = command.find(kPrograms);
  if (at == std::string::npos) return command;
  const size_t start = at + kPrograms.size();
  return command.replace(start, command.find(' ', start) - start, fmt::to_string(whole.programs));
}

}  // namespace

std::string shard_flag(int32_t index, int32_t count) {
  return count > 1 ? fmt::format(" --shard {}/{}", index + 1, count) : "";
}

Report merge_shards(std::vector<ShardReport> shards) {
  std::ranges::stable_sort(shards, {},
                           [](const ShardReport& shard) { return shard.report.shard_index; });
  require_one_run(shards);

  Report whole = shards.front().report;
  std::map<std::string, Finding> findings;
  std::set<std::string> notes;
  int64_t before = whole.programs;
  bool is_even = true;
  for (auto& [name, part] : shards) {
    if (part.shard_index > 0) add_counts(whole, part);
    is_even = is_even && part.programs <= std::exchange(before, part.programs) &&
              part.programs + 1 >= shards.front().report.programs;
    notes.insert(part.notes.begin(), part.notes.end());
    for (Finding& finding : part.findings) {
      const auto [place, is_new] = findings.try_emplace(finding.id, finding);
      if (is_new) continue;
      finding.count = place->second.count += finding.count;
      if (came_first(finding, place->second)) place->second = std::move(finding);
    }
  }
  if (!is_even) {
    notes.emplace(
        "the shards got unequally far, so the command that repeats this run has some "
        "other programs; each shard's own command repeats it exactly");
  }
  whole.notes.assign(notes.begin(), notes.end());
  std::erase_if(whole.fixed,
                [&](const FixedFinding& fixed) { return findings.contains(fixed.id); });
  whole.findings.clear();
  for (auto& [id, finding] : findings) whole.findings.push_back(std::move(finding));
  std::ranges::sort(whole.findings, is_graver);
  whole.command = whole_command(whole.command, whole, std::exchange(whole.shard_count, 1));
  return whole;
}

}  // namespace stridecheck
