#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "strided/io/value.hpp"

namespace strided::io {

/// A file's own text, fit for a message: quoted, escaped and cut short.
inline std::string shown(std::string_view text) {
  constexpr size_t kMost = 120;
  return fmt::format("{:?}{}", text.substr(0, kMost), text.size() > kMost ? "..." : "");
}

inline std::string shown_key(const Key& key) {
  if (const auto* name = std::get_if<std::string>(&key)) return shown(*name);
  return std::to_string(std::get<int64_t>(key));
}

}  // namespace strided::io
