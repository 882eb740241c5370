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

/// How far an Observer relies on a step with no target to leave earlier tensors alone. Looking at
/// them all after every step costs more than most steps do.
enum class Trust : uint8_t {
  kNone,
  /// It looks at that step's operands, and at the rest before the next step that has a target.
  kAudited,
  /// It looks at that step's operands.
  kFull,
};

/// Runs steps on a Backend, and notes what each one changed.
class Observer {
 public:
  explicit Observer(Backend& backend, Trust trust = Trust::kNone)
      : backend_(backend), trust_(trust) {}

  /// Does not run a step that lacks an operand. Where a tensor is just as in `likely`, the
  /// observation shares that state, which spares making and comparing another.
  Observation run(int32_t index, const Step& step, const Observation& likely = {});

  /// To be called before a tensor is changed other than by a step.
  void expect_changes();

  /// Whether a tensor changed unexpectedly since the last reset, so that the observations may blame
  /// the wrong step, or none. From then on the observer has no trust.
  bool was_misled();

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

  bool is_unchanged(const Seen& seen, bool in_bytes_too) const;
  bool left_operands_alone(const Step& step) const;
  std::vector<Ref> watched_before(int32_t index, const Step& step) const;
  /// Adds the tensor's state, if it is new, differs from the last one or is `wanted` anyway.
  void look_at(Ref ref, bool wanted, const Observation& likely, Observation& observation);

  Backend& backend_;
  Trust trust_;
  StateTable states_;
  /// The watched tensors, in the order of Ref.
  std::vector<Seen> seen_;
  bool expects_changes_ = false;
  bool saw_stray_change_ = false;
};

}  // namespace stridecheck
