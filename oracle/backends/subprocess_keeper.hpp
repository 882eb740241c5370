#pragma once

#include <array>
#include <cstdint>
#include <string>

// A keeper is the parent of one subject. Whoever holds its socket can have the subject started and
// stopped, and hears how it died. When the socket closes, even because its holders were killed, the
// keeper ends the subject and everything that the subject started.
namespace stridecheck::subprocess {

/// The first letter of each message on the socket.
inline constexpr char kStart = 'S';
/// Sent back, with whatever follows it, once nothing of the subject is left.
inline constexpr char kStop = 'K';
/// Gives the subject a moment to exit by itself, then ends the keeper.
inline constexpr char kQuit = 'Q';
/// From the keeper, followed by the cause in words.
inline constexpr char kDied = 'D';
inline constexpr size_t kLongestMessage = 256;

/// The life of a keeper, in a process just forked. `files` are the subject's standard input, output
/// and error, and the socket.
[[noreturn]] void keep(const std::string& command, int64_t resident_bytes,
                       std::array<int, 4> files);

}  // namespace stridecheck::subprocess
