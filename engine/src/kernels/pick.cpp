#include "kernels/pick.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/convert.hpp"
#include "kernels/math.hpp"
#include "kernels/move.hpp"
#include "kernels/plan.hpp"
#include "kernels/short_run.hpp"
#include "kernels/units.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {
namespace {

// A plan's operands. A second lookup's positions come after the first's.
constexpr size_t kTarget = 0;
constexpr size_t kSource = 1;
constexpr size_t kPositions = 2;

/// Positions become offsets this many at a time, so that the offsets stay in the first cache.
constexpr int64_t kBatch = 1024;
using Offsets = std::array<int64_t, kBatch>;

constexpr int64_t kWhole = std::numeric_limits<int64_t>::max();
constexpr int64_t kShortRow = 8;

template <int64_t Bytes>
struct Move {
  static constexpr int64_t kUnit = Bytes;

  static void one(std::byte* target, const std::byte* source) {
    std::memcpy(target, source, kUnit);
  }
  /// For a row that is dense in the target.
  static bool try_row(std::byte* target, std::byte* source, const Axis& row) {
    constexpr int64_t kPiece = 16;
    const int64_t nbytes = row.size * kUnit;
    if (row.steps[kSource] != kUnit) {
      const bool is_long = row.size >= 64 && row.steps[kSource] == 0;
      if (is_long) move_rows({{target, source}, row, {1, {}}}, kUnit);
      return is_long;
    }
    if (nbytes < kPiece || nbytes > 8 * kPiece) {
      std::memcpy(target, source, nbytes);
      return true;
    }
    for (int64_t at = 0; at < nbytes - kPiece; at += kPiece) {
      std::memcpy(target + at, source + at, kPiece);
    }
    std::memcpy(target + nbytes - kPiece, source + nbytes - kPiece, kPiece);
    return true;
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
    if (row.steps[kSource] != kUnit || row.size < 2 * kShortRow) return false;
    static const MathLoop add = math_loop(Math::kAdd, dtype());
    if (add) add.rows({{target, target, source}, {row.size, {kUnit, kUnit, kUnit}}, {1, {}}});
    return static_cast<bool>(add);
  }

  /// Integers are summed as unsigned, which wraps.
  static constexpr ScalarType dtype() {
    if constexpr (std::is_unsigned_v<T> && sizeof(T) > 1) {
      return kScalarTypeOf<std::make_signed_t<T>>;
    } else {
      return kScalarTypeOf<T>;
    }
  }
};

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
  bool locate_along(const Axis& axis, const Block& block, int64_t row, Offsets& offsets) const {
    for (size_t k = 0; k < count_; ++k) {
      const PositionRun run{block.at(kPositions + k, row), axis.steps[kPositions + k], axis.size};
      if (!locate(locators_[k], run, offsets.data(), /*adds=*/k > 0)) return false;
    }
    return true;
  }

  /// The only lookup, if its positions along the axis are dense int64s that need no wrapping.
  const Locator* plain_along(const Axis& axis) const {
    const Locator& only = locators_[0];
    const bool is_dense = !only.is_int32 && axis.steps[kPositions] == sizeof(int64_t);
    return count_ == 1 && only.wrap == 0 && is_dense ? &only : nullptr;
  }

  /// In bytes, between the elements of neighbouring positions.
  int64_t step() const { return std::min(locators_[0].step, locators_[count_ - 1].step); }

 private:
  std::array<Locator, 2> locators_;
  size_t count_;
};

/// For a block with one position a row.
template <class Op, size_t kIndexed>
void walk_rows(const Block& block, const Offsets& offsets) {
  constexpr int64_t kAhead = 8;
  const Axis inner = block.inner;
  const Axis outer = block.outer;
  std::array starts{block.data[kTarget], block.data[kSource]};
  for (int64_t row = 0; row < outer.size; ++row) {
    if (row + kAhead < outer.size) {
      __builtin_prefetch(starts[kIndexed] + kAhead * outer.steps[kIndexed] + offsets[row + kAhead]);
    }
    std::byte* target = starts[kTarget] + (kIndexed == kTarget ? offsets[row] : 0);
    std::byte* source = starts[kSource] + (kIndexed == kSource ? offsets[row] : 0);
    starts[kTarget] += outer.steps[kTarget];
    starts[kSource] += outer.steps[kSource];
    if (inner.steps[kTarget] == Op::kUnit && Op::try_row(target, source, inner)) continue;
#pragma GCC unroll 4
    for (int64_t i = 0; i < inner.size; ++i) {
      Op::one(target + i * inner.steps[kTarget], source + i * inner.steps[kSource]);
    }
  }
}

template <class Op, size_t kIndexed>
void walk_elements(const Block& block, int64_t row, const Offsets& offsets) {
  std::byte* target = block.at(kTarget, row);
  const std::byte* source = block.at(kSource, row);
  const Axis inner = block.inner;
#pragma GCC unroll 4
  for (int64_t i = 0; i < inner.size; ++i) {
    Op::one(target + (kIndexed == kTarget ? offsets[i] : 0),
            source + (kIndexed == kSource ? offsets[i] : 0));
    target += inner.steps[kTarget];
    source += inner.steps[kSource];
  }
}

/// Plain positions that are each used once cost less to check here than to turn into offsets first.
template <class Op, size_t kIndexed>
bool walk_positions(const Block& block, const Locator locator) {
  const Axis inner = block.inner;
  for (int64_t row = 0; row < block.outer.size; ++row) {
    std::byte* target = block.at(kTarget, row);
    const std::byte* source = block.at(kSource, row);
    const std::byte* positions = block.at(kPositions, row);
#pragma GCC unroll 4
    for (int64_t i = 0; i < inner.size; ++i) {
      const auto position = load_element<int64_t>(positions + i * sizeof(int64_t));
      if (kIndexed == kSource && static_cast<uint64_t>(position) >= locator.size) return false;
      Op::one(target + (kIndexed == kTarget ? position * locator.step : 0),
              source + (kIndexed == kSource ? position * locator.step : 0));
      target += inner.steps[kTarget];
      source += inner.steps[kSource];
    }
  }
  return true;
}

/// The loops for one kind of element.
struct Walks {
  void (*rows)(const Block&, const Offsets&);
  void (*elements)(const Block&, int64_t row, const Offsets&);
  bool (*positions)(const Block&, Locator);
};

template <class Op, size_t kIndexed>
constexpr Walks kWalks{walk_rows<Op, kIndexed>, walk_elements<Op, kIndexed>,
                       walk_positions<Op, kIndexed>};

template <size_t kIndexed>
Walks moving_walks(ScalarType dtype) {
  return dispatch_unit(dtype, [](auto unit) { return kWalks<Move<unit()>, kIndexed>; });
}

Walks adding_walks(ScalarType dtype) {
  return dispatch(dtype, []<class T>(std::type_identity<T>) {
    if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
      return kWalks<Add<std::make_unsigned_t<T>>, kTarget>;
    } else {
      return kWalks<Add<T>, kTarget>;
    }
  });
}

/// False if a position is outside.
bool walk(const Block& block, const Locators& locators, const Walks& walks) {
  alignas(kCacheLine) Offsets offsets;
  if (!Locators::vary_along(block.inner)) {
    if (!locators.locate_along(block.outer, block, 0, offsets)) return false;
    walks.rows(block, offsets);
    return true;
  }
  const bool rows_differ = Locators::vary_along(block.outer) || block.outer.size == 1;
  if (const Locator* plain = locators.plain_along(block.inner); plain && rows_differ) {
    return walks.positions(block, *plain);
  }
  for (int64_t row = 0; row < block.outer.size; ++row) {
    if ((row == 0 || rows_differ) && !locators.locate_along(block.inner, block, row, offsets)) {
      return false;
    }
    walks.elements(block, row, offsets);
  }
  return true;
}

/// Two writes meet only if they differ just along axes on which the target has step 0. Those must
/// keep their order, and the rest may go anywhere.
bool may_lead(const Plan& plan, size_t axis) {
  if (plan.axis(axis).steps[kTarget] != 0) return true;
  for (size_t a = 0; a < axis; ++a) {
    if (plan.axis(a).steps[kTarget] == 0) return false;
  }
  return true;
}

/// Puts the axes of a row-major plan in the order of the target's memory, where those that
/// positions alone move along count as the looked-up axis. Positions are wider than most elements,
/// so if they vary along the first axis, their own fastest goes before it.
void order_writes(Plan& plan, int64_t looked_up_step) {
  const auto step_of = [&](size_t a) {
    const int64_t step = plan.axis(a).steps[kTarget];
    return step != 0 ? step : looked_up_step;
  };
  for (size_t a = 1; a < plan.rank(); ++a) {
    size_t place = a;
    while (place > 0 && step_of(a) < step_of(place - 1)) --place;
    if (place != a) plan.insert_axis(place, plan.take_axis(a));
  }
  if (plan.axis(0).steps[kPositions] == 0) return;
  const size_t fastest = plan.fastest_axis(kPositions);
  if (fastest > 0 && may_lead(plan, fastest)) plan.insert_axis(0, plan.take_axis(fastest));
}

/// Blocks that `walk` can take, in an order that is still the plan's.
void cut_in_order(Plan& plan) {
  if (!Locators::vary_along(plan.axis(0))) return plan.tile(kWhole, kBatch);
  plan.tile(kBatch, plan.axis(0).size > kBatch ? 1 : kWhole);
}

/// Blocks that `walk` can take, whose inner loop is long, and reaches only what stays cached.
void cut_for_speed(Plan& plan, size_t indexed) {
  constexpr int64_t kStrip = 16;
  if (plan.rank() < 2 || !may_lead(plan, 1)) return cut_in_order(plan);
  if (plan.axis(0).size < kShortRow && plan.axis(1).size > kShortRow) {
    plan.insert_axis(1, plan.take_axis(0));
  }
  const Axis& inner = plan.axis(0);
  const Axis& outer = plan.axis(1);
  const auto crosses = [&](size_t k) {
    return inner.steps[k] >= kCacheLine && outer.steps[k] < kCacheLine;
  };
  if (outer.size < kShortRow) return plan.tile(kBatch, kShortRow);
  if (!Locators::vary_along(inner)) {
    return plan.tile(crosses(kTarget) || crosses(kSource) ? kStrip : kWhole, kBatch);
  }
  if (crosses(1 - indexed) || crosses(kPositions)) return plan.tile(8 * kStrip, kStrip);
  cut_in_order(plan);
}

Plan plan_of(IntArrayRef sizes, const Strided& target, const Strided& source, Lookups lookups,
             Order order) {
  const std::array operands{target, source, lookups[0].positions, lookups.back().positions};
  return {sizes, {operands.data(), kPositions + lookups.size()}, order};
}

/// A position costs more than its bytes, as what it leads to is seldom cached.
constexpr int64_t kWeight = 2;

bool all_inside(IntArrayRef sizes, const Lookup& lookup) {
  const Locator locator(lookup, 0);
  const auto is_inside = [&](const PositionRun& run) {
    alignas(kCacheLine) Offsets unused;
    return locate(locator, run, unused.data(), /*adds=*/false);
  };
  const Strided& positions = lookup.positions;
  DimVector distinct(sizes);
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (positions.strides[d] == 0) distinct[d] = 1;
  }
  if (const int64_t count = short_run_length(distinct, positions.strides);
      count > 0 && count <= kBatch) {
    return is_inside({positions.data, static_cast<int64_t>(elementSize(positions.dtype)), count});
  }
  Plan plan(distinct, {positions});
  plan.tile(kBatch, 1);
  std::atomic<bool> inside = true;
  plan.run_parallel([&](const Block& block) {
    if (!is_inside({block.data[0], block.inner.steps[0], block.inner.size})) inside = false;
  });
  return inside;
}

}  // namespace

std::optional<Stray> first_stray(IntArrayRef sizes, const Lookup& lookup) {
  std::optional<Stray> stray;
  if (all_inside(sizes, lookup)) return stray;
  const Locator locator(lookup, 0);
  int64_t ordinal = 0;
  Plan(sizes, {lookup.positions}, Order::RowMajor).run([&](const Block& block) {
    for (int64_t row = 0; row < block.outer.size; ++row) {
      for (int64_t i = 0; i < block.inner.size && !stray; ++i, ++ordinal) {
        const int64_t position = locator.read(block.at(0, row, i));
        if (locator.from_start(position) >= locator.size) stray = {position, ordinal};
      }
    }
  });
  return stray;
}

bool add_offsets(IntArrayRef sizes, const Strided& offsets, const Lookup& lookup) {
  const Locator locator(lookup, 1);
  std::atomic<bool> inside = true;
  Plan(sizes, {offsets, lookup.positions}).run_parallel([&](const Block& block) {
    for (int64_t row = 0; row < block.outer.size; ++row) {
      const PositionRun run{block.at(1, row), block.inner.steps[1], block.inner.size};
      auto* sums = reinterpret_cast<int64_t*>(block.at(0, row));
      if (!locate(locator, run, sums, /*adds=*/true)) inside = false;
    }
  });
  return inside;
}

bool gather(IntArrayRef sizes, const Strided& target, const Strided& source, Lookups lookups) {
  const Walks walks = moving_walks<kSource>(target.dtype);
  const Locators locators(lookups, static_cast<int64_t>(elementSize(target.dtype)));
  Plan plan = plan_of(sizes, target, source, lookups, Order::Target);
  cut_for_speed(plan, kSource);
  std::atomic<bool> inside = true;
  plan.run_parallel(
      [&](const Block& block) {
        if (!walk(block, locators, walks)) inside = false;
      },
      kWeight);
  return inside;
}

void scatter(IntArrayRef sizes, const Strided& target, const Strided& source, Lookups lookups,
             Write write, bool shares_cells) {
  const Walks walks =
      write == Write::Add ? adding_walks(target.dtype) : moving_walks<kTarget>(target.dtype);
  const Locators locators(lookups, static_cast<int64_t>(elementSize(target.dtype)));
  const auto body = [&](const Block& block) { walk(block, locators, walks); };
  Plan plan = plan_of(sizes, target, source, lookups, Order::RowMajor);
  if (shares_cells) {
    cut_in_order(plan);
    return plan.run(body);
  }
  order_writes(plan, locators.step());
  cut_for_speed(plan, kTarget);
  plan.run_parallel(body, kWeight);
}

}  // namespace strided::kernels
