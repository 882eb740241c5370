#include "reports/terminal_style.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

namespace stridecheck {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

std::string TerminalStyle::paint(Ink ink, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text) : std::string(text);
}

bool is_smart_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

TerminalStyle style_of_stdout() {
  TerminalStyle style{.colour =
                          is_smart_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty()};
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) style.columns = size.ws_col;
  return style;
}

}  // namespace stridecheck
