#include <fmt/format.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

#include "cli/command.hpp"
#include "cli/memory_limit.hpp"
#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "oracle/script/script.hpp"

namespace stridecheck::cli {
namespace {

struct RunOptions {
  std::string file;
  bool on_libtorch = false;
  MemoryLimit memory;
};

ExitStatus run(const RunOptions& options) {
  const Script script = load_script(options.file);
  const auto backend = options.on_libtorch ? make_libtorch_backend() : make_engine_backend();
  options.memory.impose();
  const ScriptRun result = run_script(script, *backend, [&](std::string_view text) {
    fmt::print("{}", text);
    // LibTorch can crash, and what was printed until then must not be lost.
    if (options.on_libtorch) std::fflush(stdout);
  });
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  if (!result.uncaught) return kAllWell;
  fmt::print(stderr, "{}\n", *result.uncaught);
  return kFound;
}

}  // namespace

Command run_command() {
  const auto options = std::make_shared<RunOptions>();
  const auto take_backend = [options](const std::string& name) {
    if (name != "engine" && name != "libtorch") {
      throw std::invalid_argument(fmt::format("'{}' is not one of: engine, libtorch", name));
    }
    options->on_libtorch = name == "libtorch";
  };
  return {
      .name = "run",
      .summary = "Run a script and print what it prints",
      .examples = {"stridecheck run views.py", "stridecheck run views.py --on libtorch"},
      .flags = {{.name = "FILE",
                 .help = "Straight-line Python that uses torch",
                 .take = [options](const std::string& file) { options->file = file; },
                 .required = true},
                {"--on", "engine|libtorch", "Where to run it; the engine by default", take_backend},
                options->memory.flag()},
      .run = [options] { return run(*options); }};
}

}  // namespace stridecheck::cli
