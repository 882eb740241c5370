#include "kernels/pick.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <type_traits>

#include "core/convert.hpp"
#include "kernels/move.hpp"
#include "kernels/plan.hpp"
#include "kernels/units.hpp"
#include "layout/dense.hpp"

namespace strided::kernels {
namespace {

// A plan's operands.
constexpr size_t kTarget = 0;
constexpr size_t kSource = 1;
constexpr size_t kPositions = 2;

/// A Range, as a loop wants it.
struct Bounds {
  uint64_t size;
  uint64_t wrap;
  int64_t step;

  Bounds(const Range& range, int64_t unit)
      // With one position the stride addresses nothing, and may be of any magnitude.
      : size(range.size), wrap(range.from_end ? size : 0), step(size > 1 ? range.stride * unit : 0) {}

  /// The position from the start; `size` or more if it is outside.
  uint64_t read(const std::byte* address) const {
    const auto position = load_element<int64_t>(address);
    return static_cast<uint64_t>(position) + (position < 0 ? wrap : 0);
  }
};

template <int64_t Bytes>
struct Move {
  static constexpr int64_t kUnit = Bytes;

  static void one(std::byte* target, const std::byte* source) {
    std::memcpy(target, source, kUnit);
  }
  static bool try_row(std::byte* target, std::byte* source, const Axis& row) {
    if (row.steps[kTarget] == kUnit && row.steps[kSource] == kUnit) {
      std::memcpy(target, source, row.size * kUnit);
      return true;
    }
    const bool is_long = row.size >= 64;
    if (is_long) move_rows({{target, source}, row, {1, {}}}, kUnit);
    return is_long;
  }
};

template <class T>
struct Add {
  static constexpr int64_t kUnit = sizeof(T);

  static void one(std::byte* target, const std::byte* source) {
    const auto sum = static_cast<T>(load_element<T>(target) + load_element<T>(source));
    std::memcpy(target, &sum, kUnit);
  }
  static bool try_row(std::byte* target, std::byte* source, const Axis& row) {
    if (row.steps[kTarget] != kUnit || row.steps[kSource] != kUnit) return false;
    // A local copy cannot alias the target, which lets the compiler use vectors.
    std::array<std::byte, 32> terms;
    const int64_t nbytes = row.size * kUnit;
    int64_t at = 0;
    for (; at + std::ssize(terms) <= nbytes; at += terms.size()) {
      std::memcpy(terms.data(), source + at, terms.size());
#pragma GCC unroll 2
      for (size_t i = 0; i < terms.size(); i += kUnit) one(target + at + i, &terms[i]);
    }
    for (; at < nbytes; at += kUnit) one(target + at, source + at);
    return true;
  }
};

/// False if a position is outside.
using Walk = bool (*)(const Block&, Bounds);

template <class Op, size_t kIndexed>
bool walk(const Block& block, Bounds bounds) {
  const Axis inner = block.inner;
  for (int64_t row = 0; row < block.outer.size; ++row) {
    std::byte* target = block.at(kTarget, row);
    std::byte* source = block.at(kSource, row);
    const std::byte* positions = block.at(kPositions, row);
    if (inner.steps[kPositions] == 0) {
      const uint64_t position = bounds.read(positions);
      if (position >= bounds.size) return false;
      (kIndexed == kTarget ? target : source) += position * bounds.step;
      if (inner.steps[kTarget] != 0 && Op::try_row(target, source, inner)) continue;
      for (int64_t i = 0; i < inner.size; ++i) {
        Op::one(target + i * inner.steps[kTarget], source + i * inner.steps[kSource]);
      }
      continue;
    }
    for (int64_t left = inner.size; left > 0; --left) {
      const uint64_t position = bounds.read(positions);
      if (position >= bounds.size) return false;
      const int64_t shift = static_cast<int64_t>(position) * bounds.step;
      kIndexed == kTarget ? Op::one(target + shift, source) : Op::one(target, source + shift);
      target += inner.steps[kTarget];
      source += inner.steps[kSource];
      positions += inner.steps[kPositions];
    }
  }
  return true;
}

template <size_t kIndexed>
Walk moving_walk(ScalarType dtype) {
  return dispatch_unit(dtype, [](auto unit) -> Walk { return walk<Move<unit()>, kIndexed>; });
}

Walk adding_walk(ScalarType dtype) {
  return dispatch(dtype, []<class T>(std::type_identity<T>) -> Walk {
    if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
      return walk<Add<std::make_unsigned_t<T>>, kTarget>;
    } else {
      return walk<Add<T>, kTarget>;
    }
  });
}

/// Arranges the plan's blocks so that the inner loop is long, and what it reaches stays cached.
/// Axes along which the indexed operand does not step keep their order.
void shape_blocks(Plan& plan, size_t indexed, int64_t unit) {
  constexpr int64_t kStrip = 32;
  constexpr int64_t kShortRow = 8;
  const Axis& inner = plan.axis(0);
  if (plan.rank() < 2 || inner.steps[indexed] == 0) return;
  const bool jumps = inner.steps[kPositions] != 0 || inner.steps[indexed] >= kCacheLine ||
                     inner.steps[1 - indexed] >= kCacheLine;
  if (inner.size < kShortRow && inner.size * unit < 16 && plan.axis(1).size > kShortRow) {
    plan.insert_axis(1, plan.take_axis(0));
    plan.tile(1024, kShortRow);
  } else if (jumps && plan.axis(1).steps[indexed] == 0) {
    plan.tile(kStrip, plan.axis(1).size);
  }
}

/// A position costs more than its bytes, as what it leads to is seldom cached.
constexpr int64_t kWeight = 2;

bool all_inside(IntArrayRef sizes, const Lookup& lookup) {
  DimVector distinct(sizes);
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (lookup.positions.strides[d] == 0) distinct[d] = 1;
  }
  std::atomic<bool> inside = true;
  Plan(distinct, {lookup.positions}).run_parallel([&](const Block& block) {
    const Bounds bounds(lookup.range, 0);
    const Axis inner = block.inner;
    // A position is inside if, shifted to start at 0, it is below the number of valid ones.
    const uint64_t valid = bounds.size + bounds.wrap;
    bool outside = false;
    for (int64_t row = 0; row < block.outer.size; ++row) {
      const std::byte* positions = block.at(0, row);
#pragma GCC unroll 4
      for (int64_t i = 0; i < inner.size; ++i) {
        outside |= load_element<uint64_t>(positions + i * inner.steps[0]) + bounds.wrap >= valid;
      }
    }
    if (outside) inside = false;
  });
  return inside;
}

}  // namespace

std::optional<Stray> first_stray(IntArrayRef sizes, const Lookup& lookup) {
  std::optional<Stray> stray;
  if (all_inside(sizes, lookup)) return stray;
  const Bounds bounds(lookup.range, 0);
  int64_t ordinal = 0;
  Plan(sizes, {lookup.positions}, Order::RowMajor).run([&](const Block& block) {
    for (int64_t row = 0; row < block.outer.size; ++row) {
      for (int64_t i = 0; i < block.inner.size && !stray; ++i, ++ordinal) {
        const std::byte* address = block.at(0, row, i);
        if (bounds.read(address) >= bounds.size) stray = {load_element<int64_t>(address), ordinal};
      }
    }
  });
  return stray;
}

bool add_offsets(IntArrayRef sizes, const Strided& offsets, const Lookup& lookup) {
  std::atomic<bool> inside = true;
  Plan(sizes, {offsets, lookup.positions}).run_parallel([&](const Block& block) {
    const Bounds bounds(lookup.range, 1);
    const Axis inner = block.inner;
    bool outside = false;
    for (int64_t row = 0; row < block.outer.size; ++row) {
      std::byte* sums = block.at(0, row);
      const std::byte* positions = block.at(1, row);
      for (int64_t i = 0; i < inner.size; ++i, sums += inner.steps[0]) {
        const uint64_t position = bounds.read(positions + i * inner.steps[1]);
        outside |= position >= bounds.size;
        const uint64_t sum = load_element<uint64_t>(sums) + position * bounds.step;
        std::memcpy(sums, &sum, sizeof sum);
      }
    }
    if (outside) inside = false;
  });
  return inside;
}

bool gather(IntArrayRef sizes, const Strided& target, const Strided& source, const Lookup& lookup) {
  const auto unit = static_cast<int64_t>(elementSize(target.dtype));
  const Walk walk_block = moving_walk<kSource>(target.dtype);
  const Bounds bounds(lookup.range, unit);
  Plan plan(sizes, {target, source, lookup.positions});
  shape_blocks(plan, kSource, unit);
  std::atomic<bool> inside = true;
  plan.run_parallel(
      [&](const Block& block) {
        if (!walk_block(block, bounds)) inside = false;
      },
      kWeight);
  return inside;
}

void scatter(IntArrayRef sizes, const Strided& target, const Strided& source, const Lookup& lookup,
             Write write, bool shares_cells) {
  const auto unit = static_cast<int64_t>(elementSize(target.dtype));
  const Walk walk_block =
      write == Write::Add ? adding_walk(target.dtype) : moving_walk<kTarget>(target.dtype);
  const Bounds bounds(lookup.range, unit);
  const auto body = [&](const Block& block) { walk_block(block, bounds); };
  if (shares_cells) {
    return Plan(sizes, {target, source, lookup.positions}, Order::RowMajor).run(body);
  }

  // Two writes meet only if they differ just in dims where the target has stride 0. So the dims go
  // in the order of memory, with the looked-up axis for those, which stay in their own order.
  DimVector places(target.strides);
  std::ranges::replace(places, 0, lookup.range.stride);
  const DimVector order = stride_order(sizes, {IntArrayRef(places)});
  DimVector ordered_sizes;
  std::array<DimVector, 3> strides;
  size_t next_picked = 0;
  for (size_t slot = order.size(); slot-- > 0;) {
    size_t d = order[slot];
    if (target.strides[d] == 0) {
      while (target.strides[next_picked] != 0) ++next_picked;
      d = next_picked++;
    }
    ordered_sizes.push_back(sizes[d]);
    strides[kTarget].push_back(target.strides[d]);
    strides[kSource].push_back(source.strides[d]);
    strides[kPositions].push_back(lookup.positions.strides[d]);
  }
  Plan plan(ordered_sizes,
            {{target.data, strides[kTarget], target.dtype},
             {source.data, strides[kSource], source.dtype},
             {lookup.positions.data, strides[kPositions], kLong}},
            Order::RowMajor);
  shape_blocks(plan, kTarget, unit);
  plan.run_parallel(body, kWeight);
}

}  // namespace strided::kernels
