#include "kernels/copy.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <cstring>
#include <utility>

#include "kernels/cast.hpp"
#include "kernels/channels.hpp"
#include "kernels/few.hpp"
#include "kernels/map.hpp"
#include "kernels/move.hpp"
#include "kernels/parallel.hpp"
#include "kernels/permute.hpp"
#include "kernels/repeat.hpp"
#include "kernels/short_run.hpp"
#include "kernels/shuffle.hpp"
#include "kernels/units.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {
namespace {

/// Dense runs of this many bytes move well in any order.
constexpr int64_t kLongRunInCache = 192;
constexpr int64_t kLongRun = 1024;
/// Past the second-level cache memset is the faster, as it does not read the lines that it fills.
constexpr int64_t kLongMemset = int64_t{1} << 20;
constexpr int64_t kLongRunOfPixels = 4096;
/// Stepped rows of this many elements keep a vector loop busy.
constexpr int64_t kLongRow = 32;
constexpr int64_t kFewPermuted = 1024;
static_assert(kFewPermuted <= kMostFewElements);

void move_by_rows(const Plan& plan, int64_t unit, int64_t weight = 1) {
  // Gaps in the source are read too.
  const int64_t spread = plan.axis(0).steps[1] > unit ? 2 : 1;
  plan.run_parallel([&](const Block& block) { move_rows(block, unit); }, {weight * spread, weight});
}

/// The plan's blocks swap channels.
void move_channels(const Plan& plan, int64_t unit, int64_t weight) {
  const auto move = [&](const Plan& part) {
    Plan rest(part);
    // A call for each block would cost more than a small one's bytes.
    const Axis repeats = rest.rank() > 2 ? rest.take_axis(2) : Axis{1, {}};
    // A thread's part may have too few pixels.
    if (!swaps_channels(rest.axis(0), rest.axis(1), unit)) {
      return part.run([&](const Block& block) { move_block(block, unit); });
    }
    rest.run([&](const Block& block) { swap_channels(block, repeats, unit); });
  };
  plan.divide(move, {weight, weight});
}

/// A target with gaps takes as long as the lines that it touches: this many times its own bytes.
int64_t gap_weight(const Plan& plan, int64_t unit) {
  return std::max<int64_t>(std::min(plan.axis(0).steps[0], kCacheLine) / unit, 1);
}

/// Whether the target's rows have short gaps, which a vector can be stored around.
bool scatters_by_vectors(const Plan& plan, int64_t unit) {
  constexpr int64_t kFewest = 1024;
  const int64_t step = plan.axis(0).steps[0];
  return step > unit && step <= std::min(4 * unit, kCacheLine / 8) && plan.numel() >= kFewest &&
         Shuffle::is_available();
}

void move_few(IntArrayRef sizes, const Strided& target, const Strided& source) {
  if (is_row_major(sizes, target.strides)) return gather_few(sizes, source, target.data);
  if (is_row_major(sizes, source.strides)) return scatter_few(sizes, target, source.data);
  std::array<std::byte, kFewElements * sizeof(std::complex<double>)> run;
  gather_few(sizes, source, run.data());
  scatter_few(sizes, target, run.data());
}

/// The target's elements do not share cells.
void move_any_order(Plan& plan, ScalarType dtype) {
  auto unit = static_cast<int64_t>(elementSize(dtype));
  int64_t weight = gap_weight(plan, unit);
  if (scatters_by_vectors(plan, unit)) return permute(plan, unit, weight);
  if (plan.rank() < 2) return move_by_rows(plan, unit, weight);
  const bool is_huge = plan.numel() * unit >= kHugeBytes;
  if (plan.axis(0).steps[0] == unit && plan.axis(0).steps[1] == unit) {
    const int64_t long_run = is_huge ? kLongRun : kLongRunInCache;
    if (plan.axis(0).size * unit >= long_run) return move_by_rows(plan, unit);
    weight = plan.take_axis(0).size;
    unit *= weight;
  }
  const size_t crossing = plan.fastest_axis(1, 1);
  const Axis& row = plan.axis(0);
  const bool follows_rows = crossing == plan.rank() || row.steps[1] <= plan.axis(crossing).steps[1];
  // A row that repeats one element needs only to fill a vector, if a block has enough of them.
  const bool repeats = row.steps[1] == 0 && unit <= 8 && row.size * unit >= kCacheLine &&
                       plan.axis(1).size >= kLongRow;
  if (plan.rank() < 2 || repeats || (follows_rows && row.size >= kLongRow)) {
    return move_by_rows(plan, unit, weight);
  }
  // Short runs of pixels in a huge operand need tiles, which are fetched ahead.
  if (crossing < plan.rank() && swaps_channels(row, plan.axis(crossing), unit) &&
      (!is_huge || row.size * plan.axis(crossing).size * unit >= kLongRunOfPixels)) {
    plan.insert_axis(1, plan.take_axis(crossing));
    return move_channels(plan, unit, weight);
  }
  // Finding a patch among many short axes takes longer than moving so few elements.
  if (plan.rank() > 2 && std::cmp_equal(unit, elementSize(dtype)) &&
      plan.numel() <= (unit > 2 ? kFewPermuted / 2 : kFewPermuted) && plan.is_one_run(0)) {
    return gather_few(plan.sizes(), {plan.data()[1], plan.strides(1), dtype}, plan.data()[0]);
  }
  permute(plan, unit, weight);
}

/// The value stays in a register, so that each element costs only its store.
void fill_steps(const Block& block, ScalarType dtype, const std::byte* element) {
  dispatch_unit(dtype, [&](auto unit) {
    std::array<std::byte, unit> value;
    std::memcpy(value.data(), element, unit);
    const int64_t count = block.inner.size;
    const int64_t step = block.inner.steps[0];
    for (int64_t row = 0; row < block.outer.size; ++row) {
      std::byte* to = block.at(0, row);
#pragma GCC unroll 4
      for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * step, value.data(), unit);
    }
  });
}

}  // namespace

void copy(IntArrayRef sizes, const Strided& target, const Strided& source, Flips flips) {
  const auto unit = static_cast<int64_t>(elementSize(target.dtype));
  if (target.dtype != source.dtype) {
    const auto cast = [&](const Block& block) { cast_rows(block, target.dtype, source.dtype); };
    return map(sizes,
               {{target, target.dtype, target.dtype, flips}, {source, source.dtype, source.dtype}},
               Loop{cast});
  }
  if (flips.conj || flips.neg) {
    return map(sizes, {{target, target.dtype, target.dtype}, {source, source.dtype, source.dtype}},
               [&](const Pointers& runs, int64_t count) {
                 flip_run(runs[0], runs[1], target.dtype, flips, count);
               });
  }
  if (const int64_t count = short_block_length(sizes, source.strides);
      count > 0 && lie_alike(sizes, source.strides, target.strides)) {
    std::memcpy(target.data, source.data, count * unit);
    return;
  }
  if (is_uniform(sizes, source.strides)) return fill(sizes, target, source.data);
  if (count_of(sizes) <= kFewElements) return move_few(sizes, target, source);
  Plan plan(sizes, {target, source});
  if (!plan.target_may_share_cells()) return move_any_order(plan, target.dtype);
  Plan(sizes, {target, source}, Order::RowMajor).run([&](const Block& block) {
    move_rows(block, unit);
  });
}

void fill(IntArrayRef sizes, const Strided& target, const void* element) {
  const auto unit = static_cast<int64_t>(elementSize(target.dtype));
  // A block has no read-only operands, but this one is only read.
  auto* value = static_cast<std::byte*>(const_cast<void*>(element));
  const auto write = [=, dtype = target.dtype](Block block) {
    if (block.inner.steps[0] != unit) return fill_steps(block, dtype, value);
    if (block.inner.size * unit >= kLongMemset &&
        std::count(value, value + unit, value[0]) == unit) {
      for (int64_t row = 0; row < block.outer.size; ++row) {
        std::memset(block.at(0, row), std::to_integer<int>(value[0]), block.inner.size * unit);
      }
    } else {
      block.data[1] = value;
      repeat_along_rows(block, unit);
    }
  };
  if (const int64_t count = dense_length(sizes, target.strides)) {
    const auto write_run = [=, data = target.data](int64_t begin, int64_t end) {
      write({{data + begin * unit}, {end - begin, {unit}}, {1, {}}});
    };
    return count <= kShortRun ? write_run(0, count) : parallel_for(count, unit, write_run);
  }
  const DimVector distinct = distinct_sizes(sizes, target.strides);
  const Plan plan(distinct, {target});
  if (plan.target_may_share_cells()) return plan.run(write);
  const int64_t weight =
      std::max<int64_t>(gap_weight(plan, unit), plan.axis(0).size * unit < kLongRun ? 2 : 1);
  if (!scatters_by_vectors(plan, unit)) return plan.run_parallel(write, {weight, weight});
  const DimVector unmoving(sizes.size());
  permute(Plan(distinct, {target, {value, unmoving, target.dtype}}), unit, weight);
}

}  // namespace strided::kernels
