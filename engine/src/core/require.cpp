#include "core/require.hpp"

#include <fmt/ranges.h>

namespace strided {

std::string format_as(IntArrayRef items) {
  return fmt::format("[{}]", fmt::join(items.begin(), items.end(), ", "));
}

template <class Kind>
void throw_formatted(fmt::string_view message, fmt::format_args parts) {
  throw Kind(fmt::vformat(message, parts));
}

template void throw_formatted<RuntimeError>(fmt::string_view, fmt::format_args);
template void throw_formatted<IndexError>(fmt::string_view, fmt::format_args);
template void throw_formatted<ValueError>(fmt::string_view, fmt::format_args);
template void throw_formatted<TypeError>(fmt::string_view, fmt::format_args);
template void throw_formatted<NotImplementedError>(fmt::string_view, fmt::format_args);

}  // namespace strided
