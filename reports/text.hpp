#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Text that is safe to show, whoever wrote it.
namespace stridecheck {

/// `text` as valid UTF-8 that moves no cursor and reorders no letters: control characters other
/// than tab and newline, and bytes that are not UTF-8, become escapes such as `\x1b`.
std::string printable(std::string_view text);
/// The same, with newlines escaped too.
std::string printable_line(std::string_view text);

/// `text` with `first` before its first line and `rest` before each other, and a final newline.
std::string prefixed(std::string_view text, std::string_view first, std::string_view rest);

/// The two ends of `text` if it has more than `most` bytes. No character is cut in two.
std::string clipped(std::string_view text, size_t most);

/// "1 step", "2,048 steps".
std::string counted(int64_t count, std::string_view noun);

}  // namespace stridecheck
