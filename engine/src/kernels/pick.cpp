#include "kernels/pick.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <span>

#include "kernels/copy.hpp"
#include "kernels/math.hpp"
#include "kernels/move.hpp"
#include "kernels/parallel.hpp"
#include "kernels/plan.hpp"
#include "kernels/short_run.hpp"
#include "kernels/walks.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kWhole = std::numeric_limits<int64_t>::max();
constexpr int64_t kShortRow = 8;
/// A slice of this many elements is worth a call of a kernel that knows more layouts.
constexpr int64_t kLargeSlice = 512;
constexpr int64_t kMostCells = 256;
/// So few elements are done sooner than a better order is found.
constexpr int64_t kFewPicks = 128;

/// Two writes meet only if they differ just along axes on which the target has step 0. Those must
/// keep their order, and the rest may go anywhere.
bool may_move(const Plan& plan, size_t axis, size_t place) {
  if (plan.axis(axis).steps[kTarget] != 0) return true;
  for (size_t a = place; a < axis; ++a) {
    if (plan.axis(a).steps[kTarget] == 0) return false;
  }
  return true;
}

/// Puts the axes of a row-major plan in the order of the target's memory, where those that
/// positions alone move along count as the looked-up axis.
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
  plan.merge_neighbours();
}

/// Leads with the axis along which a step uses up the least of the operands' cache lines. Each
/// next one best uses the rest of the lines that those before it pass over.
void lead_with_near_axes(Plan& plan, size_t indexed, const Locators& locators, Write write) {
  // What starting a row or a block costs, as bytes.
  constexpr int64_t kRowBytes = 256;
  constexpr int64_t kBlockBytes = 4096;
  const auto bytes = [&](const Axis& axis, size_t k) {
    int64_t step = axis.steps[k];
    // Lines that lie so far apart push each other out of the cache.
    const bool is_looked_up = k == indexed && Locators::vary_along(axis);
    const bool spans_many = is_looked_up && step == 0 && locators.range() > kCacheLine;
    if ((step != 0 || spans_many) && (spans_many ? locators.step() : step) % 1024 == 0) {
      // Worse, a load waits for the store before it if the two are a multiple of 4 KiB apart.
      return (write == Write::Add && k == kTarget ? 16 : 4) * kCacheLine;
    }
    if (is_looked_up) {
      step = step == 0 ? locators.step()
                       : std::min(step, kCacheLine) * std::min(locators.range(), kCacheLine);
    }
    return std::min(step, kCacheLine);
  };
  std::array<int64_t, kMostOperands> weights;
  weights.fill(1);
  for (size_t place = 0; place + 1 < plan.rank(); ++place) {
    const auto cost = [&](size_t a) {
      int64_t sum = (place == 0 ? kRowBytes : (place == 1 ? kBlockBytes : 0)) / plan.axis(a).size;
      for (size_t k = 0; k < kMostOperands; ++k) {
        sum += bytes(plan.axis(a), k) * weights[k];
      }
      return sum;
    };
    size_t best = place;
    for (size_t a = place + 1; a < plan.rank(); ++a) {
      if (may_move(plan, a, place) && cost(a) < cost(best)) best = a;
    }
    plan.insert_axis(place, plan.take_axis(best));
    for (size_t k = 0; k < kMostOperands; ++k) {
      const int64_t passed = bytes(plan.axis(place), k);
      weights[k] = place == 0 ? passed : std::min(weights[k], passed);
    }
  }
}

bool is_long_dense_row(const Axis& row, int64_t unit) {
  return row.steps[kTarget] == unit && row.steps[kSource] == unit &&
         row.size * unit >= kCacheLine && !Locators::vary_along(row);
}

/// Blocks that `walk` can take, in an order that is still the plan's.
void cut_in_order(Plan& plan) {
  if (!Locators::vary_along(plan.axis(0))) return plan.tile(kWhole, kBatch);
  plan.tile(kBatch, plan.axis(0).size > kBatch ? 1 : kWhole);
}

/// Blocks that `walk` can take, whose inner loop is long, and reaches only what stays cached.
void cut_for_speed(Plan& plan, size_t indexed, Write write, int64_t unit, int64_t looked_up_step) {
  constexpr int64_t kStrip = 16;
  if (plan.rank() < 2 || !may_move(plan, 1, 0)) return cut_in_order(plan);
  const Axis& inner = plan.axis(0);
  const Axis& outer = plan.axis(1);
  const auto crosses = [&](size_t k) {
    return inner.steps[k] >= kCacheLine && outer.steps[k] < kCacheLine;
  };
  if (outer.size < kShortRow && !is_long_dense_row(inner, unit))
    return plan.tile(kBatch / 4, kShortRow);
  // Sums go faster down the columns of short rows.
  if (write == Write::Add && inner.size <= kShortRow && outer.size >= 2 * inner.size &&
      Locators::vary_along(inner) && Locators::vary_along(outer)) {
    plan.insert_axis(0, plan.take_axis(1));
    return plan.tile(4 * kStrip, kWhole);
  }
  if (!Locators::vary_along(inner)) {
    return plan.tile(crosses(kTarget) || crosses(kSource) ? kStrip : kWhole, kBatch);
  }
  // Rows of the target that lie so far apart would push each other out of the cache half written.
  if (indexed == kTarget && looked_up_step % 512 == 0 && inner.size >= 4 * kStrip &&
      outer.size >= kStrip && outer.steps[kTarget] < kCacheLine && !Locators::vary_along(outer)) {
    plan.insert_axis(0, plan.take_axis(1));
    return plan.tile(kStrip, kBatch);
  }
  if (crosses(1 - indexed) || crosses(kPositions)) return plan.tile(8 * kStrip, kStrip);
  cut_in_order(plan);
}

/// An expanded index repeats a position, and so the cells, without varying.
bool is_within_slice(const Axis& axis) {
  return !Locators::vary_along(axis) && axis.steps[kTarget] != 0;
}

/// One thread's part of a gather or a scatter. Each way returns false if a position is outside.
class Picker {
 public:
  Picker(const Plan& part, const Locators& locators, ScalarType dtype, size_t indexed, Write write)
      : plan_(part), locators_(locators), dtype_(dtype), indexed_(indexed), write_(write) {}

  bool in_order() {
    cut_in_order(plan_);
    return by_blocks();
  }

  bool in_any_order() {
    if (plan_.numel() <= kFewPicks) return in_order();
    if (suits_slices()) return by_slices();
    lead_with_near_axes(plan_, indexed_, locators_, write_);
    if (suits_table()) return by_table();
    cut_for_speed(plan_, indexed_, write_, unit(), locators_.step());
    return by_blocks();
  }

 private:
  int64_t unit() const { return static_cast<int64_t>(elementSize(dtype_)); }

  bool by_blocks() const {
    Walker walker(locators_, dtype_, indexed_, write_);
    bool inside = true;
    plan_.run([&](const Block& block) { inside = inside && walker.walk(block); });
    return inside;
  }

  /// Whether each position stands for many elements, in cache lines that other positions do not
  /// share, and not in the long dense rows that the walks do well.
  bool suits_slices() const {
    int64_t slice = 1;
    int64_t nearest = locators_.step();
    for (size_t a = 0; a < plan_.rank(); ++a) {
      const Axis& axis = plan_.axis(a);
      if (is_within_slice(axis)) {
        slice *= axis.size;
      } else if (axis.steps[1 - indexed_] != 0) {
        nearest = std::min(nearest, axis.steps[1 - indexed_]);
      }
    }
    // Narrow floats are slow to add one by one.
    const bool needs_vectors = write_ == Write::Add && (dtype_ == kHalf || dtype_ == kBFloat16);
    // The general loop takes longer to start than a copy.
    const int64_t least =
        needs_vectors ? kLargeSlice / 8 : kLargeSlice * (write_ == Write::Add ? 4 : 1);
    return slice >= least && !is_long_dense_row(plan_.axis(0), unit()) &&
           (nearest >= kCacheLine || needs_vectors || plan_.numel() <= 2 * slice);
  }

  bool by_slices() {
    DimVector sizes;
    std::array<DimVector, 2> strides;
    for (size_t a = plan_.rank(); a-- > 0;) {
      if (!is_within_slice(plan_.axis(a))) continue;
      const Axis axis = plan_.take_axis(a);
      sizes.push_back(axis.size);
      for (const size_t k : {kTarget, kSource}) strides[k].push_back(axis.steps[k] / unit());
    }
    const auto [add, as] = loop_or_wider(Math::kAdd, dtype_);
    bool inside = true;
    plan_.tile(1, 1);
    plan_.run([&](Block block) {
      int64_t offset = 0;
      inside = inside && locators_.locate_along(block.inner, block, 0, &offset);
      if (!inside) return;
      block.data[indexed_] += offset;
      const Strided target{block.data[kTarget], strides[kTarget], dtype_};
      const Strided source{block.data[kSource], strides[kSource], dtype_};
      if (write_ == Write::Assign) return copy(sizes, target, source);
      map(sizes, {{target, as, dtype_}, {target, as, dtype_}, {source, as, dtype_}},
          add.weighing(1));
    });
    return inside;
  }

  /// Whether blocks would be too small to pay for their start.
  bool suits_table() const {
    const int64_t columns = plan_.axis(0).size;
    const int64_t rows = plan_.axis(1).size;
    const bool has_slow_rows = columns < kShortRow && Locators::vary_along(plan_.axis(0));
    return locators_.plain() && plan_.rank() > 2 && columns < 2 * kShortRow &&
           rows * columns < (has_slow_rows ? kMostCells : kMostCells / 2);
  }

  /// The first axes become a list of their cells, in the same order.
  bool by_table() {
    std::array<Cell, kMostCells> cells;
    cells[0] = {};
    int64_t count = 1;
    while (plan_.rank() > 1 && count * plan_.axis(0).size <= kMostCells) {
      const Axis axis = plan_.take_axis(0);
      for (int64_t i = count; i < count * axis.size; ++i) {
        for (size_t k = 0; k < cells[i].size(); ++k) {
          cells[i][k] = cells[i - count][k] + axis.steps[k];
        }
      }
      count *= axis.size;
    }
    const Walker walker(locators_, dtype_, indexed_, write_);
    bool inside = true;
    plan_.run([&](const Block& block) {
      inside = inside && walker.walk_table(block, std::span(cells).first(count));
    });
    return inside;
  }

  Plan plan_;
  const Locators& locators_;
  ScalarType dtype_;
  size_t indexed_;
  Write write_;
};

Plan plan_of(IntArrayRef sizes, const Strided& target, const Strided& source, Lookups lookups,
             Order order) {
  const std::array operands{target, source, lookups[0].positions, lookups.back().positions};
  return {sizes, {operands.data(), kPositions + lookups.size()}, order};
}

/// A position costs more than its bytes, as what it leads to is seldom cached.
constexpr int64_t kWeight = 2;
/// A scatter may lose a line to the other thread for each element, however narrow.
constexpr int64_t kScatteredBytes = 16;

bool pick(const Plan& plan, const Locators& locators, ScalarType dtype, size_t indexed,
          Write write) {
  std::atomic<bool> inside = true;
  const auto run = [&](const Plan& part) {
    if (!Picker(part, locators, dtype, indexed, write).in_any_order()) inside = false;
  };
  // Dense slices cost only their own bytes.
  const auto unit = static_cast<int64_t>(elementSize(dtype));
  const bool is_light =
      is_long_dense_row(plan.axis(0), unit) && threads_for(plan.numel(), 2 * unit) == 1;
  const bool scatters = indexed == kTarget;
  is_light ? run(plan)
           : plan.divide(run, {kWeight, scatters ? kScatteredBytes / unit : 1, scatters});
  return inside;
}

bool all_inside(IntArrayRef sizes, const Lookup& lookup) {
  const Locator locator(lookup, 0);
  const Strided& positions = lookup.positions;
  const DimVector distinct = distinct_sizes(sizes, positions.strides);
  if (const int64_t count = short_block_length(distinct, positions.strides)) {
    return lie_inside(locator,
                      {positions.data, static_cast<int64_t>(elementSize(positions.dtype)), count});
  }
  std::atomic<bool> inside = true;
  Plan plan(distinct, {positions});
  // Short rows are checked column by column, in tiles that stay cached.
  if (plan.rank() > 1 && plan.axis(0).size < 2 * kShortRow &&
      plan.axis(1).size > plan.axis(0).size) {
    plan.insert_axis(0, plan.take_axis(1));
    plan.tile(kBatch / 4, kWhole);
  }
  plan.run_parallel([&](const Block& block) {
    for (int64_t row = 0; row < block.outer.size; ++row) {
      const PositionRun run{block.at(0, row), block.inner.steps[0], block.inner.size};
      if (!lie_inside(locator, run)) inside = false;
    }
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
  const Locators locators(lookups, static_cast<int64_t>(elementSize(target.dtype)));
  return pick(plan_of(sizes, target, source, lookups, Order::Target), locators, target.dtype,
              kSource, Write::Assign);
}

bool scatter(IntArrayRef sizes, const Strided& target, const Strided& source, Lookups lookups,
             Write write, bool shares_cells) {
  const Locators locators(lookups, static_cast<int64_t>(elementSize(target.dtype)));
  Plan plan = plan_of(sizes, target, source, lookups, Order::RowMajor);
  if (shares_cells || plan.numel() <= kFewPicks)
    return Picker(plan, locators, target.dtype, kTarget, write).in_order();
  order_writes(plan, locators.step());
  return pick(plan, locators, target.dtype, kTarget, write);
}

}  // namespace strided::kernels
