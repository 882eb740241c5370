#include "kernels/equal.hpp"

#include <atomic>

#include "core/convert.hpp"
#include "kernels/plan.hpp"

namespace strided::kernels {
namespace {

/// Tiles let a difference end the search early, and keep operands that cross in the cache.
constexpr int64_t kTileElements = 4096;
constexpr int64_t kCrossingSide = 16;
constexpr int64_t kStretch = 64;

template <class T>
bool is_equal(const Block& block) {
  using Value = std::conditional_t<kIsNarrowFloat<T>, float, T>;
  const auto differ = [](const std::byte* first, const std::byte* second) {
    return Value(load_element<T>(first)) != Value(load_element<T>(second));
  };
  const bool is_dense = block.inner.steps[0] == sizeof(T) && block.inner.steps[1] == sizeof(T);
  for (int64_t row = 0; row < block.outer.size; ++row) {
    const std::byte* first = block.at(0, row);
    const std::byte* second = block.at(1, row);
    int64_t column = 0;
    // With a fixed count and no exit, the inner loop vectorises.
    for (; is_dense && column + kStretch <= block.inner.size; column += kStretch) {
      int differences = 0;
      for (int64_t i = column; i < column + kStretch; ++i) {
        differences += differ(first + i * sizeof(T), second + i * sizeof(T));
      }
      if (differences != 0) return false;
    }
    for (; column < block.inner.size; ++column) {
      if (differ(block.at(0, row, column), block.at(1, row, column))) return false;
    }
  }
  return true;
}

}  // namespace

bool equal(IntArrayRef sizes, const Strided& first, const Strided& second) {
  Plan plan(sizes, {first, second});
  const size_t fastest = plan.fastest_axis(1);
  if (fastest > 0 && fastest < plan.rank()) {
    plan.insert_axis(1, plan.take_axis(fastest));
    plan.tile(kCrossingSide, kTileElements / kCrossingSide);
  } else {
    plan.tile(kTileElements, kTileElements);
  }
  const auto compare =
      dispatch(first.dtype, []<class T>(std::type_identity<T>) { return &is_equal<T>; });
  std::atomic<bool> differs = false;
  plan.run_parallel([&](const Block& block) {
    if (!differs.load(std::memory_order_relaxed) && !compare(block)) differs = true;
  });
  return !differs;
}

}  // namespace strided::kernels
