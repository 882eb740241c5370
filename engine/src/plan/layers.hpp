#pragma once

#include <cstddef>
#include <string>

#include "core/require.hpp"
#include "plan/facts.hpp"

// What each kind of layer asks of its arguments, of ranks and of extents.
namespace strided::plan {

using Code = PlanError::Code;

template <class... Parts>
[[noreturn]] void fail_at(size_t node, Code code, fmt::format_string<const Parts&...> cause,
                          const Parts&... parts) {
  throw PlanError(code, node, fmt::format(cause, parts...));
}

/// Throws E_ARGUMENT for a size or an axis that is wrong whatever the shapes are.
void check_arguments(const Layer& layer, size_t node);

/// Reshape and flatten: only the element count ties their two sides.
inline bool regroups(const Layer& layer) {
  return std::holds_alternative<Reshape>(layer) || std::holds_alternative<Flatten>(layer);
}

/// The ranks that a layer's output may have. Unless it regroups, its input has the same.
Ranks output_ranks(const Layer& layer);

/// For a transpose or a permute: the input axis of each output axis, from 0.
std::array<size_t, kMostAxes> source_axes(const Layer& layer);

/// Narrows each side by the other, and returns false if they conflict. Then `why`, unless it is
/// null, gets the numbers.
bool relate(const Layer& layer, Candidate& input, Candidate& output, std::string* why);

}  // namespace strided::plan
