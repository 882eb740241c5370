#include "kernels/equal.hpp"

#include <array>
#include <atomic>
#include <cstring>

#include "core/convert.hpp"
#include "kernels/math.hpp"
#include "kernels/plan.hpp"

namespace strided::kernels {
namespace {

/// Tiles let a difference end the search early, and keep operands that cross in the cache.
constexpr int64_t kTileElements = 4096;
constexpr int64_t kCrossingSide = 16;

template <class T>
bool is_equal(const Block& block) {
  using Value = std::conditional_t<kIsNarrowFloat<T>, float, T>;
  const auto value_at = [&](size_t operand, int64_t row, int64_t column) -> Value {
    return load_element<T>(block.at(operand, row, column));
  };
  for (int64_t row = 0; row < block.outer.size; ++row) {
    for (int64_t column = 0; column < block.inner.size; ++column) {
      if (value_at(0, row, column) != value_at(1, row, column)) return false;
    }
  }
  return true;
}

/// The same for dense rows, by the vector loop of `ne`.
bool has_equal_rows(const Block& block, MathLoop not_equal) {
  std::array<std::byte, kTileElements> differs;
  for (int64_t row = 0; row < block.outer.size; ++row) {
    not_equal({differs.data(), block.at(0, row), block.at(1, row)}, block.inner.size);
    if (std::memchr(differs.data(), 1, block.inner.size) != nullptr) return false;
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
  const auto unit = static_cast<int64_t>(elementSize(first.dtype));
  const bool is_dense = plan.axis(0).steps[0] == unit && plan.axis(0).steps[1] == unit;
  const MathLoop not_equal = is_dense ? math_loop(Math::kNotEqual, first.dtype) : nullptr;
  std::atomic<bool> differs = false;
  plan.run_parallel([&](const Block& block) {
    if (differs.load(std::memory_order_relaxed)) return;
    if (!(not_equal ? has_equal_rows(block, not_equal) : compare(block))) differs = true;
  });
  return !differs;
}

}  // namespace strided::kernels
