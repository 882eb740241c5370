#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "oracle/backends/subprocess.hpp"

namespace stridecheck::subprocess {

/// The subject said something that the protocol does not allow.
struct ProtocolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The pipes to one subject, which outlast its restarts, so that any process forked from the one
/// that made them can use it.
class Channel {
 public:
  explicit Channel(const SubjectCommand& command);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  /// Returns once no process of the subject's is left.
  ~Channel();

  /// Ends the subject if there is one, and starts another.
  void restart();
  /// Closes the subject's input, which tells it to exit.
  void hang_up();

  /// Sends `request` and waits for one line. Gives the crash or hang if there is none.
  std::optional<Outcome> exchange(std::string_view request, std::chrono::milliseconds limit,
                                  Progress& progress);
  const std::string& reply() const { return reply_; }

  /// `text`, then the end of what the subject wrote to its standard error in the last exchange.
  std::string with_stderr(std::string text);

 private:
  void tell_keeper(std::string_view message) const;
  std::string hear_keeper() const;
  /// True once the line is whole.
  bool read_reply();
  bool read_stderr();

  pid_t keeper_ = 0;
  int socket_ = -1;
  int input_ = -1;
  int output_ = -1;
  int errors_ = -1;
  /// The subject's end of `input_`, to clear out what a dead one left unread.
  int unread_input_ = -1;
  std::string reply_;
  std::string stderr_tail_;
};

}  // namespace stridecheck::subprocess
