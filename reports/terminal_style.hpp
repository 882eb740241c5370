#pragma once

#include <string>
#include <string_view>

namespace stridecheck {

struct TerminalStyle {
  /// The numbers are ANSI's.
  enum Ink : int { kBold = 1, kFaint = 2, kRed = 31, kGreen = 32, kYellow = 33 };

  bool colour = false;
  int columns = 100;

  std::string paint(Ink ink, std::string_view text) const;
};

/// Whether a file descriptor is a terminal that understands escape sequences.
bool is_smart_terminal(int descriptor);

/// Colour only on a terminal, and not if NO_COLOR is set to anything but "".
TerminalStyle style_of_stdout();

}  // namespace stridecheck
