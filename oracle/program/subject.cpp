#include "oracle/program/subject.hpp"

#include <algorithm>
#include <utility>

#include "oracle/program/elements.hpp"

namespace stridecheck {
namespace {

/// Gives a tensor the oracle's bytes: the whole storage if it is laid out alike, or else each
/// element. One that differs in dtype, shape or bits is left alone, as nothing more is asked of it.
void patch(const TensorInfo& tensor, const TensorState& source) {
  if (tensor.dtype != source.dtype || tensor.conj != source.conj || tensor.neg != source.neg ||
      !std::ranges::equal(tensor.sizes, source.sizes)) {
    return;
  }
  if (tensor.offset == source.offset && std::ranges::equal(tensor.strides, source.strides) &&
      tensor.storage.size() == source.memory->size()) {
    std::ranges::copy(*source.memory, tensor.storage.begin());
  } else if (source.numel() <= kMostElementsRead &&
             lies_within(tensor.sizes, tensor.strides, tensor.offset, tensor.dtype,
                         std::ssize(tensor.storage))) {
    const int64_t size = element_size(source.dtype);
    CellWalk to(tensor.sizes, tensor.strides, tensor.offset);
    for (CellWalk from(source); from.left() > 0;) {
      std::copy_n(&(*source.memory)[from.next() * size], size, &tensor.storage[to.next() * size]);
    }
  }
}

class BackendSubject final : public Subject {
 public:
  BackendSubject(std::unique_ptr<Backend> backend, Declaration declaration)
      : backend_(std::move(backend)),
        declaration_(std::move(declaration)),
        observer_(*backend_, Trust::kAudited) {}

  std::string name() const override { return backend_->name(); }
  Declaration declaration() const override { return declaration_; }

  std::vector<Observation> replay(const Trace& trace, Progress& progress) override {
    std::vector<Observation> observations;
    for (bool again = true; again; observer_.reset()) {
      observations = run_steps(trace, progress);
      again = observer_.was_misled();
    }
    return observations;
  }

 private:
  std::vector<Observation> run_steps(const Trace& trace, Progress& progress) {
    std::vector<Observation> observations(trace.program.size());
    for (int32_t index = 0; index < std::ssize(trace.program); ++index) {
      const Step& step = trace.program[index];
      const Record& record = trace.records[index];
      if (!record.expected.ran) continue;
      Observation& observation = observations[index];
      if (!declaration_.covers(step, record)) {
        observation = unsupported_step();
        continue;
      }
      progress.begin(Side::kSubject, index, step);
      observation = observer_.run(index, step, record.expected);
      if (observation.outcome.error_type == kUnsupported) observation = unsupported_step();
      if (!record.patch) continue;
      for (const State& state : record.expected.tensors) {
        const TensorState* actual = observation.find(state->ref);
        if (!is_output(step, index, state->ref) || !actual || actual == state.get()) continue;
        observer_.expect_changes();
        patch(backend_->inspect(state->ref), *state);
      }
    }
    return observations;
  }

  std::unique_ptr<Backend> backend_;
  Declaration declaration_;
  Observer observer_;
};

}  // namespace

bool Declaration::covers(const Step& step, const Record& record) const {
  if (!has(*step.op)) return false;
  if (!dtypes) return true;
  const auto names_another = [&](const Value& argument) {
    const auto* dtype = std::get_if<DType>(&argument);
    return dtype && !has(*dtype);
  };
  const auto is_of_another = [&](const State& state) { return !has(state->dtype); };
  // The results of a step come last among its tensors.
  const std::vector<State>& tensors = record.expected.tensors;
  return std::ranges::none_of(step.arguments, names_another) &&
         std::none_of(tensors.end() - record.expected.outcome.tensors, tensors.end(),
                      is_of_another);
}

std::unique_ptr<Subject> make_subject(std::unique_ptr<Backend> backend, Declaration declaration) {
  return std::make_unique<BackendSubject>(std::move(backend), std::move(declaration));
}

}  // namespace stridecheck
