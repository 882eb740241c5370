#include "oracle/program/observer.hpp"

#include <algorithm>
#include <utility>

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

Observation Observer::run(int32_t index, const Step& step, const Observation& likely) {
  if (!states_.has_operands_of(step)) return {};
  const std::optional<Ref> target = target_of(step);
  // Once tensors drop out of the watch, those on their storage get another owner.
  if (target || index >= kWatchedSteps) expect_changes();
  Observation observation{.ran = true, .outcome = backend_.call(index, step)};

  bool looks_at_all = std::exchange(expects_changes_, false) || trust_ == Trust::kNone;
  if (!looks_at_all && !left_operands_alone(step)) looks_at_all = saw_stray_change_ = true;
  if (looks_at_all) {
    seen_.clear();
    for (const Ref ref : watched_before(index, step))
      look_at(ref, ref == target, likely, observation);
  }
  for (int32_t item = 0; item < observation.outcome.tensors; ++item)
    look_at({index, item}, /*wanted=*/true, likely, observation);
  states_.update(observation);
  return observation;
}

void Observer::expect_changes() {
  if (std::exchange(expects_changes_, true) || trust_ != Trust::kAudited) return;
  saw_stray_change_ |= !std::ranges::all_of(seen_, [&](const Seen& seen) {
    return is_unchanged(seen, /*in_bytes_too=*/seen.state->storage_owner == seen.ref);
  });
}

bool Observer::was_misled() {
  expect_changes();
  if (saw_stray_change_) trust_ = Trust::kNone;
  return saw_stray_change_;
}

bool Observer::is_unchanged(const Seen& seen, bool in_bytes_too) const {
  const TensorInfo info = backend_.inspect(seen.ref);
  return info.identity == seen.identity && info.storage_identity == seen.storage_identity &&
         describes(*seen.state, info) &&
         (!in_bytes_too || same_bytes(*seen.state->memory, info.storage));
}

bool Observer::left_operands_alone(const Step& step) const {
  // A view takes no longer on a large storage, so neither should watching it.
  const bool in_bytes_too = step.op->effect != Effect::kView;
  bool all = true;
  for_each_operand(step, [&](Ref ref) {
    all = all && is_unchanged(*std::ranges::find(seen_, ref, &Seen::ref), in_bytes_too);
  });
  return all;
}

std::vector<Ref> Observer::watched_before(int32_t index, const Step& step) const {
  const int32_t oldest = std::max(0, index + 1 - kWatchedSteps);
  std::vector<Ref> watched;
  watched.reserve(kWatchedSteps);
  for_each_operand(step, [&](Ref ref) {
    if (ref.step < oldest) watched.push_back(ref);
  });
  std::ranges::sort(watched);
  watched.erase(std::unique(watched.begin(), watched.end()), watched.end());
  for (int32_t earlier = oldest; earlier < index; ++earlier) {
    for (int32_t item = 0; item < states_.results_of(earlier); ++item)
      watched.push_back({earlier, item});
  }
  return watched;
}

void Observer::look_at(Ref ref, bool wanted, const Observation& likely, Observation& observation) {
  const TensorInfo info = backend_.inspect(ref);
  const auto owner = std::ranges::find(seen_, info.storage_identity, &Seen::storage_identity);
  const auto twin = std::ranges::find(owner, seen_.end(), info.identity, &Seen::identity);
  const Ref storage_owner = owner == seen_.end() ? ref : owner->ref;
  const Ref same_as = twin == seen_.end() ? ref : twin->ref;

  // One snapshot serves all aliases, for as long as the storage does not change.
  const TensorState* holder = owner != seen_.end() ? owner->state : nullptr;
  const auto fits = [&](const TensorState& state) {
    if (!holder && same_bytes(*state.memory, info.storage)) holder = &state;
    return holder && holder->memory == state.memory && state.same_as == same_as &&
           state.storage_owner == storage_owner && describes(state, info);
  };

  const TensorState* state = states_.find(ref);
  if (!state || !fits(*state) || wanted) {
    if (const State* guess = likely.holder_of(ref); guess && fits(**guess)) {
      observation.tensors.push_back(*guess);
    } else {
      observation.tensors.push_back(std::make_shared<const TensorState>(
          ref, info.dtype, Ints(info.sizes.begin(), info.sizes.end()),
          Ints(info.strides.begin(), info.strides.end()), info.offset, info.conj, info.neg,
          info.contiguity, same_as, storage_owner, std::ssize(info.storage),
          holder ? holder->memory
                 : std::make_shared<const Bytes>(info.storage.begin(), info.storage.end())));
    }
    state = observation.tensors.back().get();
  }
  seen_.push_back({ref, info.identity, info.storage_identity, state});
}

void Observer::forget(int32_t index) {
  for (int32_t item = 0; item < states_.results_of(index); ++item) backend_.release({index, item});
  std::erase_if(seen_, [&](const Seen& seen) { return seen.ref.step == index; });
  states_.forget(index);
}

void Observer::reset() {
  backend_.reset();
  states_.clear();
  seen_.clear();
  expects_changes_ = saw_stray_change_ = false;
}

}  // namespace stridecheck
