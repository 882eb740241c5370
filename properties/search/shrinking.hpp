#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "properties/search/hit.hpp"
#include "properties/search/search.hpp"

namespace stridecheck {

/// Shrinks every hit roughly and then fully, the gravest first, on `plan.jobs` workers. `deadline`
/// is asked again and again, as it may move. However early it is, each hit gets a program.
void shrink_all(const Search& plan, std::vector<Hit>& hits,
                const std::function<std::chrono::steady_clock::time_point()>& deadline);

}  // namespace stridecheck
