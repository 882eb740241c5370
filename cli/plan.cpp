#include <fmt/format.h>

#include <cstdio>
#include <memory>
#include <string>

#include "cli/command.hpp"
#include "oracle/script/plan_file.hpp"
#include "reports/plan_output.hpp"

namespace stridecheck::cli {
namespace {

struct PlanOptions {
  std::string file;
  strided::plan::Shape input;
  strided::plan::Shape output;
  bool json = false;
};

ExitStatus run(const PlanOptions& options) {
  const PlanFile file(read_source(options.file));
  try {
    const auto plan = strided::plan::solve(file.layers(), options.input, options.output);
    fmt::print("{}", options.json ? plan_json(plan, file) : plan_text(plan));
    return kAllWell;
  } catch (const strided::plan::PlanError& error) {
    if (options.json) fmt::print("{}", plan_error_json(error, file));
    fmt::print(stderr, "{}", plan_error_text(error, file, options.file));
    return kFound;
  }
}

}  // namespace

Command plan_command() {
  const auto options = std::make_shared<PlanOptions>();
  return {
      .name = "plan",
      .summary = "Derive the sizes left out of a chain of layers, and show where a reshape copies",
      .examples = {"stridecheck plan net.plan --input B,16 --output B,8,4,4",
                   "stridecheck plan net.plan --input '[B, 3, 32, 32]' --output '[B, 10]' --json"},
      .flags = {{.name = "FILE",
                 .help = "One call a line: reshape, linear, conv, flatten, transpose or permute",
                 .take = [options](const std::string& file) { options->file = file; },
                 .required = true},
                {.name = "--input",
                 .placeholder = "SHAPE",
                 .help = "The input's shape, with B for the batch",
                 .take = [options](
                             const std::string& text) { options->input = parse_plan_shape(text); },
                 .required = true},
                {.name = "--output",
                 .placeholder = "SHAPE",
                 .help = "The output's shape",
                 .take = [options](
                             const std::string& text) { options->output = parse_plan_shape(text); },
                 .required = true},
                {.name = "--json",
                 .help = "Print the plan, or the error, as JSON",
                 .take = [options](const std::string&) { options->json = true; }}},
      .run = [options] { return run(*options); }};
}

}  // namespace stridecheck::cli
