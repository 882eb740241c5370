#pragma once

#include <fmt/format.h>

#include <iosfwd>
#include <string>
#include <string_view>

#include "strided/tensor.hpp"

namespace strided {

/// What Python's `print(tensor)` writes, without the newline.
std::string to_string(const Tensor& tensor);

std::ostream& operator<<(std::ostream& out, const Tensor& tensor);
/// As ATen writes them: `[2, 3]` and `Float`.
std::ostream& operator<<(std::ostream& out, IntArrayRef items);
std::ostream& operator<<(std::ostream& out, ScalarType dtype);

}  // namespace strided

template <>
struct fmt::formatter<strided::Tensor> : fmt::formatter<std::string_view> {
  auto format(const strided::Tensor& tensor, fmt::format_context& context) const {
    return fmt::formatter<std::string_view>::format(strided::to_string(tensor), context);
  }
};
