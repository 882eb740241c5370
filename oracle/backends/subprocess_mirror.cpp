#include "oracle/backends/subprocess_mirror.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "oracle/backends/subprocess_channel.hpp"

namespace stridecheck::subprocess {

Mirror::Mirror(const Trace& trace, const TensorIds& ids, Memory memory)
    : trace_(trace),
      ids_(ids),
      memory_(memory),
      tensors_(ids.before(static_cast<int32_t>(trace.program.size()))),
      observer_(*this) {}

Observation Mirror::observe(int32_t index, StepReply reply) {
  const Step& step = trace_.program[index];
  bool changed = false;
  for (Description& described : reply.tensors) {
    if (described.id < 0 || described.id >= ids_.before(index + 1))
      throw ProtocolError(fmt::format("there is no tensor {} yet", described.id));
    changed |= take(std::move(described));
  }
  if (!reply.ran) {
    saw_stray_change_ |= changed;
    return {.outcome = std::move(reply.outcome)};
  }

  // It keeps no more results than the oracle had.
  const int64_t first = ids_.before(index);
  outcome_.tensors = static_cast<int32_t>(
      std::min<int64_t>(reply.outcome.tensors, ids_.before(index + 1) - first));
  for (int64_t id = first; id < first + outcome_.tensors; ++id) {
    if (!tensors_[id].storage)
      throw ProtocolError(
          fmt::format("tensor {}, which {} returned, is not described", id, step.op->name));
  }
  Observation observation = observer_.run(index, step);
  if (!observation.ran) return observation;
  observation.outcome = std::move(reply.outcome);
  for (State& state : observation.tensors) {
    state = with_memory_as_sent(state);
    saw_stray_change_ |= changed && state->ref.step != index && !target_of(step) &&
                         !is_as_on_the_oracle(*state, index);
  }
  return observation;
}

bool Mirror::take(Description described) {
  Tensor& tensor = tensors_[described.id];
  const bool is_new = !tensor.storage;
  bool changed = !is_new && tensor.layout != described.layout;
  tensor.layout = std::move(described.layout);
  tensor.identity = &*objects_.insert(tensor.layout.object).first;
  Storage& storage = *(tensor.storage = &storages_[tensor.layout.storage]);
  if (memory_ == Memory::kStorage && described.memory) {
    changed |= storage.bytes && !same_bytes(*storage.bytes, *described.memory);
    storage.bytes = std::move(described.memory);
  } else if (memory_ == Memory::kStorage) {
    if (storage.bytes && std::ssize(*storage.bytes) != tensor.layout.nbytes) storage.bytes.reset();
  } else if (described.memory) {
    changed |= tensor.values && !same_bytes(*tensor.values, *described.memory);
    tensor.values = std::make_shared<const Bytes>(*std::move(described.memory));
  } else {
    tensor.values = nullptr;
  }
  storage.revision += changed;
  return changed;
}

TensorInfo Mirror::inspect(Ref ref) const {
  const Tensor& tensor = tensors_[ids_.of(ref)];
  const Description::Layout& layout = tensor.layout;
  Storage& storage = *tensor.storage;
  return {.dtype = layout.dtype,
          .sizes = layout.sizes,
          .strides = layout.strides,
          .offset = layout.offset,
          .conj = layout.conj,
          .neg = layout.neg,
          .contiguity = layout.contiguity,
          .identity = tensor.identity,
          .storage_identity = &storage,
          .storage = storage.bytes ? std::span<std::byte>(*storage.bytes)
                                   : std::as_writable_bytes(std::span(&storage.revision, 1))};
}

State Mirror::with_memory_as_sent(const State& state) const {
  const Tensor& tensor = tensors_[ids_.of(state->ref)];
  if (tensor.storage->bytes) return state;
  auto corrected = std::make_shared<TensorState>(*state);
  corrected->storage_bytes = tensor.layout.nbytes;
  corrected->memory = tensor.values;
  corrected->packed = memory_ == Memory::kValues;
  return corrected;
}

bool Mirror::is_as_on_the_oracle(const TensorState& state, int32_t index) const {
  const TensorState* expected = nullptr;
  while (!expected) expected = trace_.records[index--].expected.find(state.ref);
  return state.memory && !state.packed && same_bytes(*state.memory, *expected->memory) &&
         state.dtype == expected->dtype && state.sizes == expected->sizes &&
         state.strides == expected->strides && state.offset == expected->offset &&
         state.conj == expected->conj && state.neg == expected->neg &&
         state.storage_owner == expected->storage_owner;
}

}  // namespace stridecheck::subprocess
