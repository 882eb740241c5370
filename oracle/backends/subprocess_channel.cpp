#include "oracle/backends/subprocess_channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "oracle/backends/subprocess_keeper.hpp"
#include "oracle/program/process.hpp"

namespace stridecheck::subprocess {
namespace {

using Clock = std::chrono::steady_clock;
using Block = std::array<char, 1 << 16>;

constexpr std::chrono::milliseconds kRound{25};
constexpr size_t kLongestReply = size_t{512} << 20;
constexpr size_t kStderrKept = 2000;

void require_success(int result) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start the subject");
}

/// The reading end, then the writing end.
std::array<int, 2> make_pipe() {
  std::array<int, 2> ends{};
  require_success(pipe2(ends.data(), O_CLOEXEC));
  return ends;
}

std::string_view read_some(int file, Block& block) {
  return {block.data(),
          static_cast<size_t>(std::max<ssize_t>(read(file, block.data(), block.size()), 0))};
}

void drain(int file) {
  Block block;
  pollfd event{file, POLLIN};
  while (poll(&event, 1, 0) > 0 && !read_some(file, block).empty()) continue;
}

}  // namespace

Channel::Channel(const SubjectCommand& command) {
  const auto input = make_pipe();
  const auto output = make_pipe();
  const auto errors = make_pipe();
  std::array<int, 2> sockets{};
  require_success(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data()));
  keeper_ = fork();
  require_success(keeper_);
  if (keeper_ == 0)
    keep(command.command, command.resident_bytes, {input[0], output[1], errors[1], sockets[1]});
  for (const int theirs : {output[1], errors[1], sockets[1]}) close(theirs);
  socket_ = sockets[0];
  unread_input_ = input[0];
  input_ = input[1];
  output_ = output[0];
  errors_ = errors[0];
  for (const int ours : {input_, output_, errors_}) fcntl(ours, F_SETFL, O_NONBLOCK);
}

Channel::~Channel() {
  shutdown(socket_, SHUT_WR);
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) continue;
  for (const int file : {socket_, input_, output_, errors_, unread_input_}) close(file);
}

void Channel::hang_up() {
  close(std::exchange(input_, -1));
  tell_keeper({&kQuit, 1});
}

void Channel::tell_keeper(std::string_view message) const {
  send(socket_, message.data(), message.size(), MSG_NOSIGNAL);
}

std::string Channel::hear_keeper() const {
  std::array<char, kLongestMessage> message{};
  const ssize_t length = TEMP_FAILURE_RETRY(recv(socket_, message.data(), message.size(), 0));
  if (length <= 0) throw std::runtime_error("the process that watches the subject was killed");
  return {message.data(), static_cast<size_t>(length)};
}

void Channel::restart() {
  // A worker that was killed may have left messages unread, even an answer to this same order.
  const std::string order = fmt::format("{}{}", kStop, Clock::now().time_since_epoch().count());
  tell_keeper(order);
  while (hear_keeper() != order) continue;
  for (const int file : {unread_input_, output_, errors_}) drain(file);
  tell_keeper({&kStart, 1});
}

bool Channel::read_reply() {
  Block block;
  const std::string_view text = read_some(output_, block);
  reply_ += text;
  if (!reply_.empty() && reply_.front() != '{')
    throw ProtocolError("this is no JSON object; anything else belongs on standard error");
  if (reply_.size() > kLongestReply)
    throw ProtocolError(fmt::format("the line is over {} MiB long", kLongestReply >> 20));
  return text.find('\n') != std::string_view::npos;
}

bool Channel::read_stderr() {
  Block block;
  const std::string_view text = read_some(errors_, block);
  stderr_tail_ += text;
  stderr_tail_.erase(0, stderr_tail_.size() - std::min(stderr_tail_.size(), kStderrKept));
  return !text.empty();
}

std::string Channel::with_stderr(std::string text) {
  read_stderr();
  std::string_view tail = stderr_tail_;
  tail = tail.substr(0, tail.find_last_not_of(" \r\n") + 1);
  if (stderr_tail_.size() == kStderrKept) tail.remove_prefix(tail.find('\n') + 1);
  return tail.empty() ? std::move(text) : fmt::format("{}\nits stderr ends:\n{}", text, tail);
}

std::optional<Outcome> Channel::exchange(std::string_view request, std::chrono::milliseconds limit,
                                         Progress& progress) {
  reply_.clear();
  stderr_tail_.clear();
  Clock::time_point last_look = Clock::now();
  for (Clock::duration waited{}; waited <= limit;) {
    if (!request.empty())
      request.remove_prefix(std::max<ssize_t>(write(input_, request.data(), request.size()), 0));
    std::array<pollfd, 4> events{{{output_, POLLIN},
                                  {errors_, POLLIN},
                                  {socket_, POLLIN},
                                  {request.empty() ? -1 : input_, POLLOUT}}};
    poll(events.data(), events.size(), kRound.count());
    if (events[1].revents != 0) read_stderr();
    if ((events[0].revents & POLLIN) != 0) {
      if (read_reply()) return std::nullopt;
    } else if (events[2].revents != 0) {
      return Outcome{.status = Outcome::Status::kCrashed,
                     .message = with_stderr(hear_keeper().substr(1))};
    }
    // A long gap means that we were suspended or starved too, which is not the subject's fault.
    const Clock::time_point now = Clock::now();
    waited += std::min<Clock::duration>(now - std::exchange(last_look, now), 2 * kRound);
    // This process is watched for hangs too.
    ++progress.calls;
  }
  return Outcome{.status = Outcome::Status::kHung, .message = with_stderr(kNoAnswer)};
}

}  // namespace stridecheck::subprocess
