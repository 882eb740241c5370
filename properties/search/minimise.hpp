#pragma once

#include <atomic>
#include <optional>

#include "properties/compare/compare.hpp"
#include "properties/search/search.hpp"

namespace stridecheck {

/// The first sighting of a cause.
struct Hit {
  Finding finding;
  /// Set if it took a worker down.
  std::optional<Death> death;
};

Divergence divergence_for(const Death& death);

/// For a worker: shrinks the hit's program while it keeps its id, and sends each better Finding, as
/// JSON. With `isolate`, every attempt runs in a process of its own. It gives up once `stop` is
/// set.
void minimise(const Search& plan, const Hit& hit, bool isolate, const std::atomic<bool>& stop,
              Progress& progress, const Task::Send& send);

}  // namespace stridecheck
