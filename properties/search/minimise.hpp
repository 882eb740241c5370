#pragma once

#include <chrono>
#include <string_view>

#include "properties/search/hit.hpp"
#include "properties/search/search.hpp"

namespace stridecheck {

/// A program of this many steps is easy to read.
inline constexpr size_t kFewSteps = 4;

enum class Effort : uint8_t {
  kList,   ///< Only writes the program out, with no help from the subject.
  kRough,  ///< Until kFewSteps are left.
  kFull,
};

Divergence divergence_for(const Death& death);

/// For a worker: shrinks the hit's program further while it keeps its id, and sends each advance.
/// It starts no attempt but the first after `deadline`.
void minimise(const Search& plan, const Hit& hit, Effort effort,
              std::chrono::steady_clock::time_point deadline, Progress& progress,
              const Task::Send& send);

/// For its supervisor: takes in what `minimise` sent.
void take_advance(Hit& hit, std::string_view message);

}  // namespace stridecheck
