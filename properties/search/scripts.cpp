#include "properties/search/scripts.hpp"

#include <fmt/format.h>

#include <memory>

#include "oracle/script/script.hpp"

namespace stridecheck {
namespace {

/// Lets a script's calls pass through the recorder, and so through the undefined rules.
class RecordingBackend final : public Backend {
 public:
  explicit RecordingBackend(Recorder& recorder) : recorder_(recorder) {}

  std::string name() const override { return recorder_.oracle().name(); }

  Outcome call(int32_t /*index*/, const Step& step) override {
    const Record& record = recorder_.append(step);
    if (!record.expected.ran) throw Recorder::Stop();
    return record.expected.outcome;
  }

  TensorInfo inspect(Ref tensor) const override { return recorder_.oracle().inspect(tensor); }
  // The recorder watches tensors that the script has let go of, too.
  void release(Ref /*tensor*/) override {}
  void reset() override {}

 private:
  Recorder& recorder_;
};

}  // namespace

std::string record_script(const Script& script, Recorder& recorder) {
  RecordingBackend backend(recorder);
  try {
    const ScriptRun run = run_script(script, backend, [](std::string_view) {});
    return run.uncaught ? fmt::format("compared only up to {}", *run.uncaught) : "";
  } catch (const Recorder::Stop&) {
    const Trace& trace = recorder.trace();
    return fmt::format("{}: compared only up to call {}, {}(), which is undefined by the rule {}",
                       script.source.file_name, trace.program.size(), trace.program.back().op->name,
                       trace.records.back().rule);
  }
}

ProgramSource scripted_programs(const std::vector<std::filesystem::path>& files) {
  const auto scripts = std::make_shared<std::vector<Script>>();
  for (const std::filesystem::path& file : files) scripts->push_back(load_script(file));
  return [scripts](int64_t index, Recorder& recorder) {
    return record_script((*scripts)[index], recorder);
  };
}

}  // namespace stridecheck
