#include <memory>

#include "cli/comparison.hpp"
#include "properties/search/scripts.hpp"

namespace stridecheck::cli {
namespace {

/// People's own scripts are larger than generated programs.
constexpr Budget kScriptBudget{
    .elements = int64_t{1} << 26, .bytes = size_t{1} << 28, .results = 4096};

struct Replay {
  Comparison comparison{kScriptBudget};
  std::vector<std::filesystem::path> files;

  ExitStatus run() {
    Search plan = comparison.plan(scripted_programs(files));
    plan.programs = std::ssize(files);
    return comparison.run(plan, [&](Report& report) {
      report.command = "stridecheck replay";
      for (const std::filesystem::path& file : files) report.command += ' ' + shell_quoted(file);
      std::erase_if(report.ops, [](const auto& op) { return op.second.ok + op.second.error == 0; });
    });
  }
};

}  // namespace

Command replay_command() {
  const auto replay = std::make_shared<Replay>();
  Command command{"replay",
                  "Compare the subject with LibTorch on scripts",
                  {"stridecheck replay my_question.py",
                   "stridecheck replay stridecheck-report/reproducers/*.py"},
                  {{.name = "FILE",
                    .help = "Scripts to compare on",
                    .take = [=](const std::string& file) { replay->files.emplace_back(file); },
                    .required = true,
                    .many = true}},
                  [=] { return replay->run(); }};
  replay->comparison.add_flags(command.flags);
  return command;
}

}  // namespace stridecheck::cli
