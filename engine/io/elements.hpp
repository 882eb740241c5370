#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "file.hpp"

// A tensor's elements as files hold them.
namespace strided::io {

/// A format's name for each dtype, in ScalarType's order; empty where it has none.
class DtypeNames {
 public:
  using Names = std::array<std::string_view, static_cast<size_t>(kComplexDouble) + 1>;

  constexpr explicit DtypeNames(const Names& names) : names_(names) {}

  std::string_view operator[](ScalarType dtype) const { return names_[static_cast<size_t>(dtype)]; }
  std::optional<ScalarType> find(std::string_view name) const {
    const auto found = std::ranges::find(names_, name);
    if (name.empty() || found == names_.end()) return std::nullopt;
    return static_cast<ScalarType>(found - names_.begin());
  }

 private:
  Names names_;
};

/// Appends the values in row-major order, copying a few megabytes at a time if it must.
void append_values(Replacement& file, const Tensor& tensor);

/// Turns big-endian elements into little-endian ones.
void swap_bytes(const Storage& storage, ScalarType dtype);

}  // namespace strided::io
