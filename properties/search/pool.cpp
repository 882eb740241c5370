#include "properties/search/pool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "oracle/program/process.hpp"
#include "oracle/program/shared_memory.hpp"

namespace stridecheck {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kRound{20};

/// What goes ahead of each piece of text on a worker's pipe.
struct Frame {
  enum Kind : uint32_t { kMessage, kException, kDone };

  Kind kind;
  uint32_t length;
};

void send_frame(int pipe, Frame::Kind kind, std::string_view text) {
  const Frame frame{kind, static_cast<uint32_t>(text.size())};
  const std::string bytes =
      std::string(reinterpret_cast<const char*>(&frame), sizeof frame).append(text);
  for (size_t sent = 0; sent < bytes.size();) {
    const ssize_t count = write(pipe, bytes.data() + sent, bytes.size() - sent);
    if (count < 0 && errno != EINTR) _exit(1);
    sent += std::max<ssize_t>(count, 0);
  }
}

[[noreturn]] void run_child(const Task& task, Progress& progress, int pipe, pid_t parent) {
  become_expendable(parent);
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  try {
    task.body(progress, [&](std::string_view text) { send_frame(pipe, Frame::kMessage, text); });
    send_frame(pipe, Frame::kDone, "");
  } catch (const std::length_error&) {
    // A wild size, or a heap that a subject has damaged: a crash, and no reason to end the run.
    std::terminate();
  } catch (const std::bad_alloc&) {
    std::terminate();
  } catch (const std::exception& error) {
    send_frame(pipe, Frame::kException, error.what());
  }
  _exit(0);
}

}  // namespace

struct Pool::Worker {
  explicit Worker(Task given) : task(std::move(given)) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "pipe");
    const pid_t parent = getpid();
    std::fflush(nullptr);
    pid = fork();
    if (pid == 0) run_child(task, *progress, ends[1], parent);
    close(ends[1]);
    pipe = ends[0];
    if (pid < 0) {
      close(pipe);
      throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    }
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    reap();
    close(pipe);
  }

  int reap() {
    int status = 0;
    if (pid <= 0) return status;
    kill(pid, SIGKILL);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
    clean_up_after(std::exchange(pid, 0));
    return status;
  }

  /// Reads once, and hands over each whole frame. False when the pipe has closed.
  bool receive() {
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(pipe, buffer.data(), buffer.size());
    if (count <= 0) return count < 0 && errno == EINTR;
    unread.append(buffer.data(), count);
    size_t at = 0;
    for (Frame frame{}; unread.size() - at >= sizeof frame; at += sizeof frame + frame.length) {
      std::memcpy(&frame, &unread[at], sizeof frame);
      if (unread.size() - at - sizeof frame < frame.length) break;
      const std::string_view text =
          std::string_view(unread).substr(at + sizeof frame, frame.length);
      if (frame.kind == Frame::kException) throw std::runtime_error(std::string(text));
      if (frame.kind == Frame::kMessage) task.on_message(text);
      done = frame.kind == Frame::kDone;
    }
    unread.erase(0, at);
    return true;
  }

  void enforce(const Limits& limits) {
    const Clock::time_point now = Clock::now();
    if (verdict || now - last_look < kRound) return;
    // A long gap means that we were suspended or starved too, which is not the worker's fault.
    stalled += std::min<Clock::duration>(now - std::exchange(last_look, now), 5 * kRound);
    const uint64_t calls = progress->calls.load();
    if (calls != std::exchange(last_calls, calls)) stalled = {};
    if (stalled > limits.time) {
      verdict = {.status = Outcome::Status::kHung, .message = kNoAnswer};
    } else if (resident_bytes_of(pid) > limits.resident_bytes) {
      verdict = {.status = Outcome::Status::kCrashed,
                 .message = describe_hoarding(limits.resident_bytes)};
    }
    if (verdict) kill(pid, SIGKILL);
  }

  std::optional<Death> finish() {
    const int status = reap();
    if (done) return std::nullopt;
    const Outcome crash{.status = Outcome::Status::kCrashed, .message = describe_exit(status)};
    return Death{verdict.value_or(crash), progress->side, progress->step, &all_ops()[progress->op]};
  }

  Task task;
  Shared<Progress> progress;
  pid_t pid = 0;
  int pipe = -1;
  std::string unread;
  bool done = false;
  /// Set once we have killed it.
  std::optional<Outcome> verdict;
  uint64_t last_calls = 0;
  Clock::time_point last_look = Clock::now();
  Clock::duration stalled{};
};

Pool::Pool(const Limits& limits) : limits_(limits) {}

Pool::~Pool() = default;

void Pool::start(Task task) { workers_.emplace_back(std::move(task)); }

void Pool::kill_all() { workers_.clear(); }

void Pool::wait() {
  std::vector<pollfd> pipes;
  for (const Worker& worker : workers_) pipes.push_back({worker.pipe, POLLIN});
  poll(pipes.data(), pipes.size(), kRound.count());

  auto worker = workers_.begin();
  for (const pollfd& pipe : pipes) {
    if (pipe.revents == 0 || worker->receive()) {
      (worker++)->enforce(limits_);
      continue;
    }
    const std::optional<Death> death = worker->finish();
    const Task task = std::move(worker->task);
    worker = workers_.erase(worker);
    task.on_end(death);
  }
}

}  // namespace stridecheck
