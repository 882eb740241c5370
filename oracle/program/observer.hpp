#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "oracle/program/trace.hpp"

namespace stridecheck {

enum class Side : uint8_t { kOracle, kSubject };

/// The latest call that this process began. A supervisor keeps it in shared memory, and so knows
/// whom to blame when the process dies or stops moving.
struct Progress {
  std::atomic<uint64_t> calls = 0;
  std::atomic<Side> side = Side::kOracle;
  std::atomic<int32_t> step = 0;
  std::atomic<size_t> op = 0;

  void begin(Side caller, int32_t index, const Step& call) {
    side.store(caller, std::memory_order_relaxed);
    step.store(index, std::memory_order_relaxed);
    op.store(call.op->index, std::memory_order_relaxed);
    calls.store(calls.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }
};

/// After each step, its operands and the results of this many steps, itself included, are watched
/// for changes. No generated program is longer, and a long script still takes linear time.
inline constexpr int32_t kWatchedSteps = 64;

/// Runs steps on a Backend, and notes what each one changed.
class Observer {
 public:
  explicit Observer(Backend& backend) : backend_(backend) {}

  /// Does not run a step that lacks an operand.
  Observation run(int32_t index, const Step& step);

  /// Drops the results of a step.
  void forget(int32_t index);
  void reset();

 private:
  struct Seen {
    Ref ref;
    const void* identity;
    const void* storage_identity;
    const TensorState* state;
  };

  void list_watched(int32_t index, const Step& step, int32_t results);
  /// The tensor's state, if it is new, differs from the last one or is `wanted` anyway.
  State look_at(Ref ref, bool wanted);

  Backend& backend_;
  StateTable states_;
  std::vector<Ref> watched_;
  std::vector<Seen> seen_;
};

}  // namespace stridecheck
