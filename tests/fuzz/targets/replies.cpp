#include <sstream>
#include <string>
#include <utility>

#include "oracle/backends/engine.hpp"
#include "oracle/backends/subprocess_channel.hpp"
#include "oracle/backends/subprocess_mirror.hpp"
#include "oracle/script/script.hpp"
#include "properties/compare/compare.hpp"
#include "properties/recorder.hpp"
#include "properties/search/declared.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace stridecheck::fuzz {
namespace {

using namespace subprocess;

/// The engine stands in for the oracle: only the replies are under test.
Trace record_trace() {
  const auto backend = make_engine_backend();
  const Script script = load_script(TESTS_DIR "/fuzz/inputs/script/replied.py");
  const Program program = run_script(script, *backend, [](std::string_view) {}).program;
  Progress progress;
  return Recorder(*backend, {}).record(program, progress);
}

std::string next_line(std::istream& lines) {
  std::string line;
  std::getline(lines, line);
  return line;
}

std::vector<Observation> observe(const Trace& trace, const Greeting& greeting,
                                 std::istream& lines) {
  const TensorIds ids(trace);
  Mirror mirror(trace, ids, greeting.memory);
  std::vector<Observation> observations(trace.program.size(), unsupported_step());
  int64_t batches = 0;
  for (int32_t step = 0; step < std::ssize(trace.program); ++step) {
    if (!greeting.declaration.covers(trace.program[step], trace.records[step])) continue;
    const Order order{step, true};
    const Batch batch{++batches, step == 0, {&order, 1}};
    observations[step] =
        mirror.observe(step, std::move(read_replies(next_line(lines), batch, greeting).front()));
  }
  return observations;
}

}  // namespace

bool replies(std::string_view bytes) {
  static const Trace trace = record_trace();
  std::istringstream lines{std::string(bytes)};
  try {
    const Greeting greeting = read_greeting(next_line(lines));
    FacetSet undeclared;
    try {
      undeclared = undeclared_facets(greeting.declaration);
    } catch (const std::invalid_argument&) {
      return false;
    }
    const std::vector<Observation> observations = observe(trace, greeting, lines);
    // A grave difference ends the comparison of a tensor, so values are reached only without them.
    compare(trace, observations, ~facet_set({Facet::kValues}), undeclared);
    compare(trace, observations, {}, undeclared);
    return true;
  } catch (const ProtocolError&) {
    return false;
  }
}

}  // namespace stridecheck::fuzz
