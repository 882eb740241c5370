#include "oracle/backends/subprocess_keeper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#include <filesystem>
#include <string_view>
#include <vector>

#include "oracle/program/process.hpp"

namespace stridecheck::subprocess {
namespace {

constexpr int kSocket = 3;
constexpr int kMillisecondsBetweenLooks = 50;
constexpr int kMillisecondsToExit = 2000;
constexpr int kCannotRun = 127;

std::vector<int> numbers_in(const std::string& folder) {
  std::vector<int> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    numbers.push_back(std::stoi(entry->path().filename()));
  }
  return numbers;
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  for (const int thread : numbers_in(fmt::format("/proc/{}/task", parent))) {
    std::ifstream list(fmt::format("/proc/{}/task/{}/children", parent, thread));
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  return children;
}

int64_t resident_bytes_below(pid_t parent) {
  int64_t sum = 0;
  for (const pid_t child : children_of(parent))
    sum += resident_bytes_of(child) + resident_bytes_below(child);
  return sum;
}

/// Numbers `files` from 0 and closes all others, which would keep other keepers' sockets open.
void keep_only(std::array<int, 4> files) {
  for (int& file : files) file = fcntl(file, F_DUPFD, kSocket + 1);
  for (int number = 0; number <= kSocket; ++number) dup2(files[number], number);
  for (const int file : numbers_in("/proc/self/fd")) {
    if (file > kSocket) close(file);
  }
  fcntl(kSocket, F_SETFD, FD_CLOEXEC);
}

/// A shell that has not replaced itself by the command passes a fatal signal on as 128 more.
std::string describe_shell_exit(int status) {
  const int signal = WIFEXITED(status) ? WEXITSTATUS(status) - 128 : 0;
  return describe_exit(signal > 0 && signal < NSIG ? W_EXITCODE(0, signal) : status);
}

class Keeper {
 public:
  Keeper(const std::string& command, int64_t resident_bytes)
      : command_(command), resident_bytes_(resident_bytes) {
    // Out of reach of signals meant for the checker, so as to clean up after it.
    setsid();
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, nullptr);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    std::signal(SIGCHLD, SIG_DFL);
    endings_ = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    // Orphans come to us, so that none escapes by leaving the process group.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }

  void run() {
    for (;;) {
      std::array<pollfd, 2> events{{{kSocket, POLLIN}, {endings_, POLLIN}}};
      poll(events.data(), events.size(), subject_ > 0 ? kMillisecondsBetweenLooks : -1);
      look();
      if (events[0].revents != 0 && !obey()) return stop();
    }
  }

 private:
  static void tell(std::string_view message) {
    send(kSocket, message.data(), message.size(), MSG_NOSIGNAL);
  }

  /// False if it is time to go.
  bool obey() {
    std::array<char, kLongestMessage> order{};
    const ssize_t length = recv(kSocket, order.data(), order.size(), 0);
    if (order[0] == kStart) {
      start();
    } else if (order[0] == kStop) {
      stop();
      tell({order.data(), static_cast<size_t>(length)});
    } else if (order[0] == kQuit && subject_ > 0) {
      pollfd ending{endings_, POLLIN};
      poll(&ending, 1, kMillisecondsToExit);
    }
    return order[0] == kStart || order[0] == kStop;
  }

  void look() {
    signalfd_siginfo ending{};
    while (read(endings_, &ending, sizeof ending) > 0) continue;
    if (subject_ <= 0) return;
    std::string cause;
    int status = 0;
    while (const pid_t ended = std::max(waitpid(-1, &status, WNOHANG), 0)) {
      clean_up_after(ended);
      if (ended == subject_) cause = describe_shell_exit(status);
    }
    if (cause.empty() && resident_bytes_below(getpid()) > resident_bytes_)
      cause = describe_hoarding(resident_bytes_);
    if (cause.empty()) return;
    stop();
    tell(kDied + cause);
  }

  void start() {
    const pid_t keeper = getpid();
    subject_ = fork();
    if (subject_ < 0) tell(kDied + std::string(std::strerror(errno)));
    if (subject_ != 0) return;
    become_expendable(keeper);
    setpgid(0, 0);
    for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) std::signal(signal, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execl("/bin/sh", "sh", "-c", command_.c_str(), nullptr);
    _exit(kCannotRun);
  }

  void stop() {
    if (subject_ > 0) kill(-subject_, SIGKILL);
    subject_ = 0;
    for (std::vector<pid_t> left; !(left = children_of(getpid())).empty();) {
      for (const pid_t child : left) kill(child, SIGKILL);
      for (const pid_t child : left) {
        waitpid(child, nullptr, 0);
        clean_up_after(child);
      }
    }
  }

  const std::string& command_;
  int64_t resident_bytes_;
  int endings_;
  pid_t subject_ = 0;
};

}  // namespace

void keep(const std::string& command, int64_t resident_bytes, std::array<int, 4> files) {
  keep_only(files);
  Keeper(command, resident_bytes).run();
  _exit(0);
}

}  // namespace stridecheck::subprocess
