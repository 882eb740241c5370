#include "oracle/backends/subprocess.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <utility>

#include "oracle/backends/subprocess_channel.hpp"
#include "oracle/backends/subprocess_mirror.hpp"
#include "oracle/program/shared_memory.hpp"

namespace stridecheck {
namespace subprocess {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// After a fault, a process goes a step at a time for this many programs, as a fault within a
/// longer batch costs a second restart to place.
constexpr int kWaryPrograms = 200;
/// An op that has hung before is given up on sooner. If wrongly, that adds a hit but no finding.
constexpr milliseconds kLeastPatience{250};
constexpr int kPatienceInSlowestAnswers = 10;
constexpr size_t kLongestExcerpt = 200;

/// What the workers that take turns on a process know of it.
struct Lane {
  enum class State : uint8_t { kStarted, kReady, kUnusable };

  State state = State::kStarted;
  int wary_programs = 0;
  int64_t batches = 0;
};

struct OpHistory {
  std::atomic<bool> has_hung = false;
  std::atomic<milliseconds> slowest_answer{};
};

enum class Pace : uint8_t {
  kQuick,     ///< One batch, in which only some steps are watched.
  kWatchful,  ///< One batch, and every step is watched.
  kStepwise,  ///< The same, with a batch for each step.
};

struct Attempt {
  std::vector<Observation> observations;
  /// If the subject crashed or hung, `observations` end with that, at the last step of its batch.
  bool faulted = false;
  bool saw_stray_change = false;
};

class SubprocessSubject final : public Subject {
 public:
  explicit SubprocessSubject(SubjectCommand command)
      : command_(std::move(command)), lanes_(command_.processes), history_(all_ops().size()) {
    for (int lane = 0; lane < command_.processes; ++lane)
      channels_.emplace_back(command_).restart();
    Progress unwatched;
    greeting_ = greet(unwatched);
  }
  SubprocessSubject(const SubprocessSubject&) = delete;
  SubprocessSubject& operator=(const SubprocessSubject&) = delete;
  ~SubprocessSubject() override {
    for (int lane = 0; lane < command_.processes; ++lane) {
      if (lanes_[lane].state == Lane::State::kReady) channels_[lane].hang_up();
    }
  }

  std::string name() const override { return greeting_.name; }
  Declaration declaration() const override { return greeting_.declaration; }
  void serve_worker(int worker) override { worker_ = worker; }

  std::vector<Observation> replay(const Trace& trace, Progress& progress) override {
    if (lane().wary_programs > 0) {
      --lane().wary_programs;
      return attempt(trace, Pace::kStepwise, progress).observations;
    }
    Attempt first = attempt(trace, Pace::kQuick, progress);
    if (!first.faulted && first.saw_stray_change) first = attempt(trace, Pace::kWatchful, progress);
    if (!first.faulted) return std::move(first.observations);

    make_ready(progress);
    const Clock::time_point start = Clock::now();
    Attempt second = attempt(trace, Pace::kStepwise, progress);
    Observation& fault = first.observations.back();
    const bool was_only_slow =
        fault.outcome.status == Outcome::Status::kHung && Clock::now() - start > command_.time / 2;
    if (!second.faulted && !was_only_slow) {
      fault.outcome.message.insert(0, "(at this step or an earlier one, and not on a second try) ");
      second.observations.resize(first.observations.size());
      second.observations.back() = std::move(fault);
    }
    return std::move(second.observations);
  }

 private:
  Lane& lane() const { return lanes_[worker_]; }
  Channel& channel() { return channels_[worker_]; }

  std::runtime_error broke_protocol(const ProtocolError& error) {
    const std::string_view reply = channel().reply();
    return std::runtime_error(channel().with_stderr(fmt::format(
        "the subject broke the protocol: {}\nit wrote: {:?}{}", error.what(),
        reply.substr(0, kLongestExcerpt), reply.size() > kLongestExcerpt ? "..." : "")));
  }

  Greeting greet(Progress& progress) {
    lane().state = Lane::State::kUnusable;
    try {
      const auto fault =
          channel().exchange(greeting_request(), kAnswersToStart * command_.time, progress);
      if (fault) {
        throw std::runtime_error(
            fmt::format("the subject {:?} did not start: {}", command_.command, fault->message));
      }
      Greeting greeting = read_greeting(channel().reply());
      lane().state = Lane::State::kReady;
      return greeting;
    } catch (const ProtocolError& error) {
      throw broke_protocol(error);
    }
  }

  void make_ready(Progress& progress) {
    if (lane().state == Lane::State::kUnusable) channel().restart();
    if (lane().state != Lane::State::kReady) greet(progress);
  }

  /// A change that no write explains is noticed before the next write, or else at the end.
  std::vector<Order> orders_for(const Trace& trace, Pace pace,
                                std::vector<Observation>& observations) const {
    std::vector<Order> orders;
    for (int32_t index = 0; index < std::ssize(trace.program); ++index) {
      const Step& step = trace.program[index];
      if (!trace.records[index].expected.ran) continue;
      if (!greeting_.declaration.covers(step, trace.records[index])) {
        observations[index] = unsupported_step();
        continue;
      }
      const bool writes = target_of(step).has_value();
      if (writes && !orders.empty()) orders.back().watch = true;
      orders.push_back({index, writes || pace != Pace::kQuick});
    }
    if (!orders.empty()) orders.back().watch = true;
    return orders;
  }

  /// The crash or hang, if there is no reply.
  std::optional<Outcome> send(const Batch& batch, const Trace& trace, const TensorIds& ids,
                              Progress& progress) {
    const int32_t index = batch.orders.back().step;
    progress.begin(Side::kSubject, index, trace.program[index]);
    const std::string request = batch_request(batch, trace, ids, greeting_.memory);
    if (batch.orders.size() > 1) return channel().exchange(request, command_.time, progress);

    OpHistory& history = history_[trace.program[index].op->index];
    const milliseconds slowest = history.slowest_answer;
    const milliseconds patience =
        history.has_hung ? std::max(kLeastPatience, kPatienceInSlowestAnswers * slowest)
                         : command_.time;
    const Clock::time_point start = Clock::now();
    auto fault = channel().exchange(request, std::min(patience, command_.time), progress);
    if (!fault) {
      history.slowest_answer = std::max(slowest, duration_cast<milliseconds>(Clock::now() - start));
    } else if (fault->status == Outcome::Status::kHung) {
      history.has_hung = true;
    }
    return fault;
  }

  Attempt attempt(const Trace& trace, Pace pace, Progress& progress) {
    make_ready(progress);
    Attempt made{std::vector<Observation>(trace.program.size())};
    const std::vector<Order> orders = orders_for(trace, pace, made.observations);
    const TensorIds ids(trace);
    Mirror mirror(trace, ids, greeting_.memory);
    // So it stays if this worker is killed before it has read the last reply.
    lane().state = Lane::State::kUnusable;
    const size_t length = pace == Pace::kStepwise ? 1 : orders.size();
    try {
      for (size_t first = 0; first < orders.size(); first += length) {
        const Batch batch{++lane().batches, first == 0, std::span(orders).subspan(first, length)};
        if (std::optional<Outcome> fault = send(batch, trace, ids, progress)) {
          lane().wary_programs = kWaryPrograms;
          made.observations.resize(batch.orders.back().step + 1);
          made.observations.back() = {.ran = true, .outcome = *std::move(fault)};
          made.faulted = true;
          return made;
        }
        std::vector<StepReply> replies = read_replies(channel().reply(), batch, greeting_);
        for (size_t i = 0; i < length; ++i) {
          const int32_t index = batch.orders[i].step;
          made.observations[index] = mirror.observe(index, std::move(replies[i]));
        }
      }
    } catch (const ProtocolError& error) {
      throw broke_protocol(error);
    }
    lane().state = Lane::State::kReady;
    made.saw_stray_change = mirror.saw_stray_change();
    return made;
  }

  SubjectCommand command_;
  Shared<Lane> lanes_;
  Shared<OpHistory> history_;
  std::deque<Channel> channels_;
  Greeting greeting_;
  int worker_ = 0;
};

}  // namespace
}  // namespace subprocess

std::unique_ptr<Subject> make_subprocess_subject(const SubjectCommand& command) {
  return std::make_unique<subprocess::SubprocessSubject>(command);
}

}  // namespace stridecheck
