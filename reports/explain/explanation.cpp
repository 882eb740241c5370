#include "reports/explain/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "reports/explain/copying.hpp"

namespace stridecheck {
namespace {

/// A seam by its numbers, which views that leave it alone keep: the outer dim's stride, and the
/// stride that would close it.
struct TracedSeam {
  std::pair<int64_t, int64_t> strides;
  int32_t cause = 0;
};

std::pair<int64_t, int64_t> strides_at(const TensorState& tensor, const Seam& seam) {
  return {tensor.strides[seam.outer], tensor.sizes[seam.inner] * tensor.strides[seam.inner]};
}

struct Seen {
  ExplainedTensor tensor;
  const void* identity = nullptr;
  const void* storage_identity = nullptr;
  std::vector<TracedSeam> seams;
};

/// The step that made a seam of `result`: an operand's cause if it had the seam too, or else
/// `index`.
int32_t cause_of(const Seen& result, const Seam& seam, const std::vector<Seen>& operands,
                 int32_t index) {
  for (const Seen& operand : operands) {
    // Another dtype on the same storage keeps the strides in bytes; a copy keeps them in elements.
    const auto scaled = [&](std::pair<int64_t, int64_t> strides, const Seen& of) {
      const bool shares = operand.storage_identity == result.storage_identity;
      const int64_t unit = shares ? element_size(of.tensor.state.dtype) : 1;
      return std::pair(strides.first * unit, strides.second * unit);
    };
    const auto wanted = scaled(strides_at(result.tensor.state, seam), result);
    for (const TracedSeam& earlier : operand.seams) {
      if (scaled(earlier.strides, operand) == wanted) return earlier.cause;
    }
  }
  return index;
}

/// The shape that a step asks a view for, given that its size is right.
std::optional<Ints> shape_asked(const Step& step, const std::vector<Seen>& operands) {
  if (step.op->overload == "view_as") return operands.back().tensor.state.sizes;
  if (step.op->overload != "view") return std::nullopt;
  Ints shape = *step.find<Ints>("size");
  int64_t rest = operands.front().tensor.state.numel();
  for (const int64_t size : shape) rest /= std::max<int64_t>(size, 1);
  std::ranges::replace(shape, -1, rest);
  return shape;
}

std::optional<ViewFailure> view_failure(const Step& step, const Outcome& outcome,
                                        const std::vector<Seen>& operands) {
  if (!outcome.message.starts_with("view size is not compatible")) return std::nullopt;
  const std::optional<Ints> shape = shape_asked(step, operands);
  if (!shape) return std::nullopt;
  const Seen& self = operands.front();
  const Crossing crossing = find_crossing(self.tensor.state, *shape).value();
  const auto strides = strides_at(self.tensor.state, crossing.seam);
  return ViewFailure{*shape, crossing,
                     std::ranges::find(self.seams, strides, &TracedSeam::strides)->cause};
}

/// A storage that `resize_` enlarges takes all its old bytes to a new place.
int64_t bytes_moved_by_growth(const ExplainedStep& step) {
  const ExplainedTensor& before = step.operand.value();
  const ExplainedTensor& after = step.results.front();
  const bool grew =
      before.storage == after.storage && after.state.storage_bytes > before.state.storage_bytes;
  return grew ? before.state.storage_bytes : 0;
}

/// Passes a script's calls on, and notes what each one did.
class Watcher final : public Backend {
 public:
  explicit Watcher(Backend& backend) : backend_(backend) {}

  std::string name() const override { return backend_.name(); }
  TensorInfo inspect(Ref tensor) const override { return backend_.inspect(tensor); }
  void release(Ref tensor) override { backend_.release(tensor); }
  void reset() override { backend_.reset(); }

  Outcome call(int32_t index, const Step& step) override {
    std::vector<Seen> operands;
    for_each_operand(step, [&](Ref ref) { operands.push_back(look_at(ref)); });
    ExplainedStep& explained = steps.emplace_back();
    if (!operands.empty()) explained.operand = operands.front().tensor;
    const int64_t written = bytes_to_write(backend_, index, step);

    Outcome outcome = backend_.call(index, step);
    if (!outcome.returned()) {
      explained.made = Made::kError;
      explained.error = fmt::format("{}: {}", outcome.error_type, outcome.message);
      explained.view_failure = view_failure(step, outcome, operands);
      return outcome;
    }
    Refs results;
    for (int32_t item = 0; item < outcome.tensors; ++item) results.push_back({index, item});
    if (results.empty() && target_of(step)) results.push_back(*target_of(step));
    note_results(index, step, operands, results, explained);
    if (step.op->effect == Effect::kWrite) explained.bytes = written;
    if (step.op->effect == Effect::kRelayout) explained.bytes = bytes_moved_by_growth(explained);
    return outcome;
  }

  std::vector<ExplainedStep> steps;

 private:
  Seen look_at(Ref ref) {
    const TensorInfo info = backend_.inspect(ref);
    return {{{.ref = ref,
              .dtype = info.dtype,
              .sizes = Ints(info.sizes.begin(), info.sizes.end()),
              .strides = Ints(info.strides.begin(), info.strides.end()),
              .offset = info.offset,
              .contiguity = info.contiguity,
              .storage_bytes = std::ssize(info.storage)},
             storages_[info.storage_identity]},
            info.identity,
            info.storage_identity,
            seams_[info.identity]};
  }

  void note_results(int32_t index, const Step& step, const std::vector<Seen>& operands,
                    const Refs& results, ExplainedStep& explained) {
    const int64_t earlier_storages = storage_count_;
    bool returns_operands = !results.empty();
    for (const Ref ref : results) {
      Seen result = look_at(ref);
      const auto is_in_operands = [&](const void* Seen::* member) {
        return std::ranges::count(operands, result.*member, member) > 0;
      };
      // An address may be that of a storage now gone, so only an operand's can be an old one.
      if (!is_in_operands(&Seen::storage_identity) && result.tensor.storage <= earlier_storages) {
        result.tensor.storage = storages_[result.storage_identity] = ++storage_count_;
        explained.bytes += result.tensor.state.storage_bytes;
      }
      returns_operands = returns_operands && is_in_operands(&Seen::identity);
      std::vector<TracedSeam>& seams = seams_[result.identity];
      seams.clear();
      for (const Seam& seam : seams_of(result.tensor.state)) {
        seams.push_back(
            {strides_at(result.tensor.state, seam), cause_of(result, seam, operands, index)});
      }
      explained.results.push_back(std::move(result.tensor));
    }
    explained.made = [&] {
      if (step.op->effect == Effect::kWrite) return Made::kWrite;
      if (step.op->effect == Effect::kRelayout) return Made::kRelayout;
      if (step.op->returns == Returns::kNumber) return Made::kNumber;
      if (results.empty()) return Made::kNothing;
      if (storage_count_ == earlier_storages) return returns_operands ? Made::kItself : Made::kView;
      return !operands.empty() && moves_elements(*step.op) ? Made::kCopy : Made::kNew;
    }();
  }

  Backend& backend_;
  /// By identity. An entry outlives its object, and is replaced when the address is used again.
  std::unordered_map<const void*, int64_t> storages_;
  std::unordered_map<const void*, std::vector<TracedSeam>> seams_;
  int64_t storage_count_ = 0;
};

}  // namespace

Explanation explain(const Script& script, Backend& backend) {
  Watcher watcher(backend);
  ScriptRun run = run_script(script, watcher, [](std::string_view) {});
  Explanation explanation{.file_name = script.source.file_name,
                          .library = backend.name(),
                          .steps = std::move(watcher.steps),
                          .uncaught = std::move(run.uncaught)};
  for (size_t index = 0; index < explanation.steps.size(); ++index) {
    explanation.steps[index].source = std::move(run.sources[index]);
  }
  return explanation;
}

}  // namespace stridecheck
