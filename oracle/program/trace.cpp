#include "oracle/program/trace.hpp"

#include <algorithm>

#include <cstring>
#include <limits>

namespace stridecheck {

bool same_bytes(std::span<const std::byte> first, std::span<const std::byte> second) {
  return first.size() == second.size() &&
         (first.empty() || first.data() == second.data() ||
          std::memcmp(first.data(), second.data(), first.size()) == 0);
}

int64_t TensorState::numel() const {
  int64_t count = 1;
  for (const int64_t size : sizes) {
    if (__builtin_mul_overflow(count, size, &count)) count = std::numeric_limits<int64_t>::max();
  }
  return count;
}

const State* Observation::holder_of(Ref ref) const {
  const auto found = std::ranges::find(tensors, ref, &TensorState::ref);
  return found == tensors.end() ? nullptr : &*found;
}

const TensorState* Observation::find(Ref ref) const {
  const State* holder = holder_of(ref);
  return holder ? holder->get() : nullptr;
}

bool StateTable::has_operands_of(const Step& step) const {
  bool all = true;
  for_each_operand(step, [&](Ref ref) { all = all && find(ref) != nullptr; });
  return all;
}

int32_t StateTable::results_of(int32_t step) const {
  return step < std::ssize(steps_) ? static_cast<int32_t>(steps_[step].size()) : 0;
}

void StateTable::update(const State& state) {
  const auto [step, item] = state->ref;
  if (step >= std::ssize(steps_)) steps_.resize(step + 1);
  if (item >= std::ssize(steps_[step])) steps_[step].resize(item + 1);
  steps_[step][item] = state;
}

void StateTable::forget(int32_t step) {
  if (step < std::ssize(steps_)) steps_[step].clear();
}

void StateTable::clear() {
  for (std::vector<State>& states : steps_) states.clear();
}

}  // namespace stridecheck
