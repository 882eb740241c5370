#include "kernels/equal.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "kernels/math.hpp"
#include "kernels/plan.hpp"

namespace strided::kernels {
namespace {

/// Tiles let a difference end the search early, and keep operands that cross in the cache.
constexpr int64_t kTileElements = 8192;
constexpr int64_t kCrossingSide = 64;

/// Whether the loop of `ne`, which reads dtype `as`, finds a difference in a tile.
bool has_difference(const Block& tile, ScalarType dtype, ScalarType as, const MathLoop& not_equal) {
  alignas(16) std::array<std::byte, kTileElements> differs;
  const auto unit = static_cast<int64_t>(elementSize(dtype));
  const std::array<int64_t, 2> dense{tile.inner.size, 1};
  const std::array first{tile.outer.steps[0] / unit, tile.inner.steps[0] / unit};
  const std::array second{tile.outer.steps[1] / unit, tile.inner.steps[1] / unit};
  map({tile.outer.size, tile.inner.size},
      {{{differs.data(), dense, kBool}, kBool, kBool},
       {{tile.data[0], first, dtype}, as, dtype},
       {{tile.data[1], second, dtype}, as, dtype}},
      not_equal.weighing(1));
  return std::memchr(differs.data(), 1, tile.inner.size * tile.outer.size) != nullptr;
}

}  // namespace

bool equal(IntArrayRef sizes, const Strided& first, const Strided& second) {
  Plan plan(sizes, {first, second});
  const size_t fastest = plan.fastest_axis(1);
  const bool crosses = fastest > 0 && fastest < plan.rank();
  if (crosses) plan.insert_axis(1, plan.take_axis(fastest));
  const int64_t least_rows = crosses ? std::min(plan.axis(1).size, kCrossingSide) : 1;
  const int64_t columns = std::min(plan.axis(0).size, kTileElements / least_rows);
  plan.tile(columns, kTileElements / columns);
  const auto [not_equal, as] = loop_or_wider(Math::kNotEqual, first.dtype);
  std::atomic<bool> differs = false;
  plan.run_parallel([&](const Block& tile) {
    if (differs.load(std::memory_order_relaxed)) return;
    if (has_difference(tile, first.dtype, as, not_equal)) differs = true;
  });
  return !differs;
}

}  // namespace strided::kernels
