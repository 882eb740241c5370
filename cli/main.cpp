#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <exception>
#include <system_error>
#include <vector>

#include "cli/command.hpp"
#include "oracle/program/process.hpp"
#include "reports/text.hpp"

namespace stridecheck::cli {
namespace {

void add_flag(CLI::App& app, const Flag& flag) {
  const auto take_all = [&flag](const std::vector<std::string>& values) {
    try {
      for (const std::string& value : values) flag.take(value);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(flag.name, error.what());
    }
    return true;
  };
  if (flag.name.starts_with("--") && flag.placeholder.empty()) {
    app.add_flag_callback(flag.name, [take_all] { take_all({""}); }, flag.help);
    return;
  }
  CLI::Option* option = app.add_option(flag.name, take_all, flag.help);
  option->type_name(flag.placeholder)->required(flag.required);
  if (flag.many) option->expected(1, -1)->allow_extra_args();
}

std::string footer_of(const std::vector<std::string>& examples) {
  return fmt::format("EXAMPLES:\n  {}", fmt::join(examples, "\n  "));
}

/// What may stand where the parser met something that it did not expect.
std::string valid_choices(const CLI::App& app, const std::vector<Command>& commands) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    for (const Flag& flag : command.flags) names.push_back(flag.name);
    names.emplace_back("--help");
    return fmt::format("'stridecheck {}' takes: {}", command.name, fmt::join(names, ", "));
  }
  for (const Command& command : commands) names.push_back(command.name);
  return fmt::format("The commands are: {}. See --help.", fmt::join(names, ", "));
}

int dispatch(int argc, char** argv) {
  const std::vector<Command> commands{check_command(),   run_command(),   replay_command(),
                                      explain_command(), sweep_command(), merge_command(),
                                      ops_command(),     plan_command()};
  CLI::App app("Checks a tensor library against PyTorch, on random programs.", "stridecheck");
  app.set_version_flag("--version", "stridecheck " STRIDECHECK_VERSION);
  app.require_subcommand(1);
  std::vector<std::string> first_examples;
  for (const Command& command : commands) {
    first_examples.push_back(command.examples.front());
    CLI::App* sub = app.add_subcommand(command.name, command.summary);
    for (const Flag& flag : command.flags) add_flag(*sub, flag);
    sub->footer(footer_of(command.examples));
  }
  app.footer(footer_of(first_examples));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> unknown = app.remaining(/*recurse=*/true);
    fmt::print(stderr, "stridecheck: {}\n{}\n",
               unknown.empty() ? error.what() : fmt::format("unexpected '{}'", unknown.front()),
               valid_choices(app, commands));
    return kBadInput;
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run();
  }
  return kBadInput;
}

int run(int argc, char** argv) {
  try {
    const int status = dispatch(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return status;
  } catch (const std::exception& error) {
    std::fflush(stdout);
    // It may quote a subject or a file.
    fmt::print(stderr, "stridecheck: {}\n", printable(error.what()));
    return kBadInput;
  }
}

}  // namespace
}  // namespace stridecheck::cli

int main(int argc, char** argv) {
  const int status = stridecheck::cli::run(argc, argv);
  // LibTorch's exit handlers, which unregister each op, would be a third of a short run.
  stridecheck::clean_up_after(getpid());
  _exit(status);
}
