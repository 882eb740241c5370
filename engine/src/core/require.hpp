#pragma once

#include <fmt/format.h>

#include <string>

#include "strided/dim_vector.hpp"
#include "strided/error.hpp"
#include "strided/scalar_type.hpp"

namespace strided {

// In a message, a list reads "[2, 3]" and a dtype "Float", as in LibTorch's.
std::string format_as(IntArrayRef items);
inline std::string format_as(const DimVector& items) { return format_as(IntArrayRef(items)); }
inline const char* format_as(ScalarType dtype) { return toString(dtype); }

template <class Kind>
[[noreturn, gnu::cold]] void throw_formatted(fmt::string_view message, fmt::format_args parts);

template <class Kind = RuntimeError, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(fmt::format_string<const Parts&...> message,
                                                 const Parts&... parts) {
  throw_formatted<Kind>(fmt::string_view(message), fmt::make_format_args(parts...));
}

/// The parts are evaluated even when the condition holds, so keep them cheap.
template <class Kind = RuntimeError, class... Parts>
[[gnu::always_inline]] inline void require(bool condition,
                                           fmt::format_string<const Parts&...> message,
                                           const Parts&... parts) {
  if (!condition) [[unlikely]] {
    fail<Kind, Parts...>(message, parts...);
  }
}

}  // namespace strided
