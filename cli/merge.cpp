#include "properties/adoption/merge.hpp"

#include <memory>

#include "cli/comparison.hpp"
#include "properties/findings/json.hpp"

namespace stridecheck::cli {
namespace {

struct Merge {
  Publication publication;
  std::vector<std::filesystem::path> folders;

  ExitStatus run() {
    std::vector<ShardReport> shards;
    shards.reserve(folders.size());
    for (const std::filesystem::path& path : folders) {
      shards.push_back({path, load_report(is_regular_file(path) ? path : path / "report.json")});
    }
    Report whole = merge_shards(std::move(shards));
    publication.prepare();
    return publication.publish(std::move(whole));
  }
};

}  // namespace

Command merge_command() {
  const auto merge = std::make_shared<Merge>();
  Command command{"merge",
                  "Join the reports of one run's shards",
                  {"stridecheck merge shards/* --out stridecheck-report"},
                  {{.name = "DIR",
                    .help = "The report folder of each shard",
                    .take = [=](const std::string& folder) { merge->folders.emplace_back(folder); },
                    .required = true,
                    .many = true}},
                  [=] { return merge->run(); }};
  merge->publication.add_flags(command.flags);
  return command;
}

}  // namespace stridecheck::cli
