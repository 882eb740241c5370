#include "cli/progress_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <memory>
#include <string>

#include "reports/terminal_style.hpp"

namespace stridecheck::cli {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { std::fputs(kClearLine, stderr); }

  void show(const SearchStatus& status) {
    constexpr int kWidth = 20;
    const auto now = std::chrono::steady_clock::now();
    if (now - shown_at_ < std::chrono::milliseconds(100)) return;
    shown_at_ = now;
    fmt::print(stderr, "{}[{:<{}}] {} programs, {} findings{}", kClearLine,
               std::string(static_cast<size_t>(status.fraction_done * kWidth), '='), kWidth,
               status.programs, status.findings, status.shrinking ? ", shrinking" : "");
  }

 private:
  std::chrono::steady_clock::time_point shown_at_;
};

}  // namespace

std::function<void(const SearchStatus&)> make_progress_line() {
  if (!is_smart_terminal(STDERR_FILENO)) return nullptr;
  return
      [line = std::make_shared<ProgressLine>()](const SearchStatus& status) { line->show(status); };
}

}  // namespace stridecheck::cli
