#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "cli/command.hpp"
#include "cli/memory_limit.hpp"
#include "oracle/backends/engine.hpp"
#include "reports/explain/explanation.hpp"
#include "reports/folder.hpp"
#include "reports/text.hpp"

namespace stridecheck::cli {
namespace {

struct Explain {
  std::filesystem::path file;
  std::optional<std::filesystem::path> page;
  MemoryLimit memory;

  ExitStatus run() const {
    const Script script = load_script(file);
    if (std::error_code absent; page && std::filesystem::equivalent(file, *page, absent)) {
      throw std::invalid_argument(
          fmt::format("--html would overwrite the script, {}", file.string()));
    }
    memory.impose();
    const Explanation explanation = explain(script, *make_engine_backend());
    if (page) write_whole(*page, explanation_html(explanation));
    fmt::print("{}", explanation_text(explanation, style_of_stdout()));
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
    if (!explanation.uncaught) return kAllWell;
    fmt::print(stderr, "{}\n", printable(*explanation.uncaught));
    return kFound;
  }
};

}  // namespace

Command explain_command() {
  const auto options = std::make_shared<Explain>();
  return {"explain",
          "Show each step's layout, what shares memory, what is copied and why a view fails",
          {"stridecheck explain attention.py", "stridecheck explain attention.py --html maps.html"},
          {{.name = "FILE",
            .help = "Straight-line Python that uses torch",
            .take = [=](const std::string& file) { options->file = file; },
            .required = true},
           {"--html", "OUT", "Also write a page that draws each step's memory map",
            [=](const std::string& file) { options->page = file; }},
           options->memory.flag()},
          [=] { return options->run(); }};
}

}  // namespace stridecheck::cli
