#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/function_ref.hpp"
#include "kernels/plan.hpp"
#include "kernels/tile.hpp"

namespace strided::kernels {

/// The bytes without a break that a tile should have in each operand.
inline constexpr int64_t kTileSide = 512;

/// How much of each of a plan's axes a box takes, from 1 to all of it.
class Box {
 public:
  explicit Box(const Plan& plan) { std::fill_n(spans_.begin(), plan.rank(), 1); }

  int64_t& operator[](size_t axis) { return spans_[axis]; }
  int64_t operator[](size_t axis) const { return spans_[axis]; }

 private:
  std::array<int64_t, Plan::kMostAxes> spans_;
};

/// The plan's axes, from the source's fastest on.
class SourceOrder {
 public:
  explicit SourceOrder(const Plan& plan);

  ArrayRef<uint8_t> axes() const { return {axes_.data(), count_}; }

 private:
  size_t count_ = 0;
  std::array<uint8_t, Plan::kMostAxes> axes_;
};

/// A span near `wanted`, and at most twice that, of which a few cover `size` with little to spare.
/// It is `size` itself or a multiple of `grain`, which is at most `wanted`.
int64_t even_span(int64_t size, int64_t wanted, int64_t grain);

/// Covers the plan with tiles of one shape, made of `patch`es and kTileSide bytes long in both
/// operands. The last along an axis steps back to end where the axis does.
void each_tile(const Plan& plan, int64_t unit, const Box& patch, Traffic traffic,
               FunctionRef<const Tile&> body);

}  // namespace strided::kernels
