#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "oracle/program/subject.hpp"

namespace stridecheck {

/// A program that speaks the protocol of docs/protocol.md.
struct SubjectCommand {
  /// For /bin/sh.
  std::string command;
  /// One for each worker.
  int processes = 1;
  /// For one answer. Starting may take `kAnswersToStart` times as long.
  std::chrono::milliseconds time{5'000};
  /// Of a process together with its descendants.
  int64_t resident_bytes = int64_t{4} << 30;
};

inline constexpr int kAnswersToStart = 12;

/// Starts the processes, which workers forked afterwards take turns to use. A crash, a hang or too
/// much memory is the outcome of a step. A subject that cannot start or breaks the protocol makes
/// this, or `replay`, throw std::runtime_error.
std::unique_ptr<Subject> make_subprocess_subject(const SubjectCommand& command);

}  // namespace stridecheck
