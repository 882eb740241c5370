#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <string_view>

#include "oracle/program/observer.hpp"

namespace stridecheck {

/// What one worker may use before it is killed.
struct Limits {
  /// For one call.
  std::chrono::milliseconds time{10'000};
  /// Resident, not mapped: a sanitizer maps terabytes.
  int64_t resident_bytes = int64_t{4} << 30;
};

/// How a worker died, and in which call.
struct Death {
  Outcome outcome;
  Side side;
  int32_t step;
  const Op* op;
};

/// Work for a forked process, and what its parent does with the results.
struct Task {
  using Send = std::function<void(std::string_view message)>;

  /// Runs in the child. An exception from it is thrown again in the parent, as runtime_error,
  /// but a failure to allocate is a death.
  std::function<void(Progress& progress, const Send& send)> body;
  std::function<void(std::string_view message)> on_message;
  /// Comes after the last message, with nothing if the body returned. It may start another task.
  std::function<void(const std::optional<Death>& death)> on_end;
};

/// Forked workers under supervision. None outlives the pool or its process, and none reacts to
/// Ctrl-C: stopping is the parent's decision.
class Pool {
 public:
  explicit Pool(const Limits& limits);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  void start(Task task);
  size_t running() const { return workers_.size(); }

  /// Waits a moment for messages and endings, and hands them to their tasks.
  void wait();
  /// Ends every worker, without a word to its task.
  void kill_all();

 private:
  struct Worker;

  Limits limits_;
  std::list<Worker> workers_;
};

}  // namespace stridecheck
