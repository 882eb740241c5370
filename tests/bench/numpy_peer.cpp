#include "tests/bench/numpy_peer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <string>

namespace bench {
namespace {

/// The socket to numpy_peer.py, which ends when this process does.
int start_python() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::runtime_error("cannot make a socket");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  std::string python = PYTHON_PROGRAM;
  std::string script = BENCH_DIR "/numpy_peer.py";
  const std::array<char*, 3> command{python.data(), script.data(), nullptr};
  const int error = posix_spawn(nullptr, command[0], &actions, nullptr, command.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) throw std::runtime_error("cannot start " PYTHON_PROGRAM);
  return ends[0];
}

double ask(const std::string& request) {
  static const int kSocket = start_python();
  double seconds = 0;
  if (send(kSocket, request.data(), request.size(), MSG_NOSIGNAL) < 0 ||
      recv(kSocket, &seconds, sizeof seconds, 0) != sizeof seconds) {
    throw std::runtime_error("numpy_peer.py did not answer");
  }
  return seconds;
}

}  // namespace

Repeat repeat_numpy_copy(const Input& source, bool allocates) {
  return [=](int64_t calls) {
    return ask(fmt::format(R"(["{}", {}, {}, {}, {}])", name_of(source.dtype), source.sizes,
                           source.strides, allocates, calls));
  };
}

}  // namespace bench
