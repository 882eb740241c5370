#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "kernels/move.hpp"
#include "kernels/pick.hpp"
#include "kernels/plan.hpp"

// The inner loops of kernels/pick.hpp.
namespace strided::kernels {

// A plan's operands. A second lookup's positions come after the first's.
inline constexpr size_t kTarget = 0;
inline constexpr size_t kSource = 1;
inline constexpr size_t kPositions = 2;

/// Positions become offsets this many at a time, so that the offsets stay in the first cache.
inline constexpr int64_t kBatch = 1024;
using Batch = std::array<int64_t, kBatch>;

/// The one or two lookups of a plan.
class Locators {
 public:
  Locators(Lookups lookups, int64_t unit) : count_(lookups.size()) {
    for (size_t k = 0; k < count_; ++k) locators_[k] = {lookups[k], unit};
  }

  static bool vary_along(const Axis& axis) {
    return axis.steps[kPositions] != 0 || axis.steps[kPositions + 1] != 0;
  }

  /// The offsets along an axis of a block, from the start of a row. False if one is outside.
  bool locate_along(const Axis& axis, const Block& block, int64_t row, int64_t* offsets) const {
    for (size_t k = 0; k < count_; ++k) {
      const PositionRun run{block.at(kPositions + k, row), axis.steps[kPositions + k], axis.size};
      if (!locate(locators_[k], run, offsets, /*adds=*/k > 0)) return false;
    }
    return true;
  }

  /// The only lookup, if its positions are int64s.
  const Locator* plain() const {
    return count_ == 1 && !locators_[0].is_int32 ? locators_.data() : nullptr;
  }

  /// How many positions there can be.
  int64_t range() const { return static_cast<int64_t>(locators_[0].size); }
  /// In bytes, between the elements of neighbouring positions.
  int64_t step() const { return std::min(locators_[0].step, locators_[count_ - 1].step); }

 private:
  std::array<Locator, 2> locators_;
  size_t count_;
};

/// Where an element lies from a corner, in the target, the source and the positions.
using Cell = std::array<int64_t, 3>;

struct Walks;

/// Takes one thread's blocks. Each walk returns false if a position is outside.
class Walker {
 public:
  /// Only the target can be added to.
  Walker(const Locators& locators, ScalarType dtype, size_t indexed, Write write);

  /// The block's first axis along which positions vary has at most kBatch elements.
  bool walk(const Block& block);
  /// Walks the cells from each element of the block. The lookup is a plain one.
  bool walk_table(const Block& block, std::span<const Cell> cells) const;

 private:
  bool locate(const Axis& axis, const Block& block, int64_t row);

  const Locators& locators_;
  const Walks& walks_;
  /// The positions that the offsets are for, which are often the next block's too.
  std::array<const std::byte*, 2> located_{};
  int64_t located_count_ = 0;
  alignas(kCacheLine) Batch offsets_;
};

}  // namespace strided::kernels
