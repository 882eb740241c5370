#include "properties/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/comparison.hpp"
#include "cli/flag_values.hpp"
#include "reports/sweep_text.hpp"

namespace stridecheck::cli {
namespace {

const SweepDepth& parse_depth(const std::string& text) {
  const auto* depth = std::ranges::find(sweep_depths(), text, &SweepDepth::name);
  if (depth == sweep_depths().end())
    throw std::invalid_argument(fmt::format("'{}' is neither quick nor full", text));
  return *depth;
}

struct Enumeration {
  Comparison comparison{Budget{}};
  const SweepDepth* depth = sweep_depths().data();

  ExitStatus run() {
    if (!comparison.names_ops()) comparison.vocabulary().test_only(parse_list("views"));
    // What there is to sweep is known only once the subject has declared itself.
    Search plan = comparison.plan(nullptr);
    Sweep sweep(*depth, comparison.vocabulary());
    plan.source = programs_of(sweep);
    plan.programs = sweep.programs();
    fmt::print("{}", sweep_text(sweep));
    return comparison.run(plan, [&](Report& report) {
      report.command = fmt::format("stridecheck sweep --depth {}", depth->name);
      std::erase_if(report.ops, [](const auto& op) {
        return ops_named(op.first).front()->family == "factory";
      });
    });
  }
};

}  // namespace

Command sweep_command() {
  const auto enumeration = std::make_shared<Enumeration>();
  Command command{"sweep",
                  "Try every small layout with every small argument, for each view op",
                  {"stridecheck sweep", "stridecheck sweep --depth full --shard 2/8",
                   R"(stridecheck sweep --ops view,reshape --subject-cmd "python my_adapter.py")"},
                  {{"--depth", "quick|full", "Which layouts (default: quick)",
                    [=](const std::string& text) { enumeration->depth = &parse_depth(text); }}},
                  [=] { return enumeration->run(); }};
  enumeration->comparison.add_selection_flags(command.flags, "view ops");
  enumeration->comparison.add_flags(command.flags);
  return command;
}

}  // namespace stridecheck::cli
