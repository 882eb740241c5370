#include "oracle/program/observer.hpp"

#include <algorithm>

namespace stridecheck {
namespace {

bool same_ints(const Ints& kept, std::span<const int64_t> current) {
  if (kept.size() != current.size()) return false;
  for (size_t d = 0; d < kept.size(); ++d) {
    if (kept[d] != current[d]) return false;
  }
  return true;
}

bool describes(const TensorState& state, const TensorInfo& info) {
  return state.dtype == info.dtype && state.offset == info.offset && state.conj == info.conj &&
         state.neg == info.neg && state.contiguity == info.contiguity &&
         same_ints(state.sizes, info.sizes) && same_ints(state.strides, info.strides);
}

}  // namespace

Observation Observer::run(int32_t index, const Step& step) {
  if (!states_.has_operands_of(step)) return {};
  Observation observation{.ran = true, .outcome = backend_.call(index, step)};
  list_watched(index, step, observation.outcome.tensors);
  const std::optional<Ref> target = target_of(step);
  seen_.clear();
  for (const Ref ref : watched_) {
    if (State state = look_at(ref, ref == target)) observation.tensors.push_back(std::move(state));
  }
  states_.update(observation);
  return observation;
}

void Observer::list_watched(int32_t index, const Step& step, int32_t results) {
  const int32_t oldest = std::max(0, index + 1 - kWatchedSteps);
  watched_.clear();
  if (oldest > 0) {
    for_each_operand(step, [&](Ref ref) {
      if (ref.step < oldest) watched_.push_back(ref);
    });
    std::ranges::sort(watched_);
    watched_.erase(std::unique(watched_.begin(), watched_.end()), watched_.end());
  }
  for (int32_t earlier = oldest; earlier <= index; ++earlier) {
    const int32_t count = earlier == index ? results : states_.results_of(earlier);
    for (int32_t item = 0; item < count; ++item) watched_.push_back({earlier, item});
  }
}

State Observer::look_at(Ref ref, bool wanted) {
  const TensorInfo info = backend_.inspect(ref);
  const TensorState* last = states_.find(ref);
  const auto owner = std::ranges::find(seen_, info.storage_identity, &Seen::storage_identity);
  const auto twin = std::ranges::find(owner, seen_.end(), info.identity, &Seen::identity);
  const Ref storage_owner = owner == seen_.end() ? ref : owner->ref;
  const Ref same_as = twin == seen_.end() ? ref : twin->ref;

  // One snapshot serves all aliases, for as long as the storage does not change.
  const TensorState* holder = owner != seen_.end() ? owner->state : nullptr;
  if (!holder && last && same_bytes(*last->memory, info.storage)) holder = last;

  State fresh;
  if (wanted || !last || !holder || holder->memory != last->memory || last->same_as != same_as ||
      last->storage_owner != storage_owner || !describes(*last, info)) {
    fresh = std::make_shared<const TensorState>(
        ref, info.dtype, Ints(info.sizes.begin(), info.sizes.end()),
        Ints(info.strides.begin(), info.strides.end()), info.offset, info.conj, info.neg,
        info.contiguity, same_as, storage_owner, std::ssize(info.storage),
        holder ? holder->memory
               : std::make_shared<const Bytes>(info.storage.begin(), info.storage.end()));
  }
  seen_.push_back({ref, info.identity, info.storage_identity, fresh ? fresh.get() : last});
  return fresh;
}

void Observer::forget(int32_t index) {
  for (int32_t item = 0; item < states_.results_of(index); ++item) backend_.release({index, item});
  states_.forget(index);
}

void Observer::reset() {
  backend_.reset();
  states_.clear();
}

}  // namespace stridecheck
