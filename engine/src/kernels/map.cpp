#include "kernels/map.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <optional>
#include <utility>

#include "kernels/boxes.hpp"
#include "kernels/cast.hpp"
#include "kernels/few.hpp"
#include "kernels/move.hpp"
#include "kernels/permute.hpp"
#include "kernels/repeat.hpp"
#include "kernels/short_run.hpp"
#include "kernels/strips.hpp"
#include "kernels/transpose.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kBufferBytes = int64_t{16} << 10;
/// Tiles that need no transposing are smaller, so that all their buffers stay in the first cache.
constexpr int64_t kRowTileBytes = int64_t{8} << 10;
/// Tiles with a shorter side are not worth fetching ahead.
constexpr int64_t kShortRow = 24;
/// Smaller tiles cost more to start than to do.
constexpr int64_t kLeastTile = 512;
constexpr int64_t kLeastTileSide = 32;
constexpr int64_t kLeastSteppedRow = 16;
constexpr int64_t kSteppedTileSide = 128;

int64_t size_of(ScalarType dtype) { return static_cast<int64_t>(elementSize(dtype)); }

bool is_flipped(const Mapped& operand) { return operand.flips.conj || operand.flips.neg; }

bool is_converted(const Mapped& operand) {
  return operand.elements.dtype != operand.as || operand.via != operand.as || is_flipped(operand);
}

/// Whether a block's operand is one dense run.
bool is_one_run(const Block& block, size_t k, int64_t unit) {
  return (block.inner.steps[k] == unit || block.inner.size == 1) &&
         (block.outer.steps[k] == block.inner.size * unit || block.outer.size == 1);
}

/// Shorter rows are gathered into one run, which costs less than starting and ending each. A loop
/// that takes repeats does both cheaply.
int64_t shortest_row(const Loop& loop) { return loop.takes_repeats ? 16 : 64; }

/// Writing part of a vector stalls the reading of a next row that lies within the rest of it.
bool would_stall(const Pointers& data, const Axis& row) {
  return row.size * row.steps[0] < kCacheLine && std::ranges::count(data, data[0]) > 1;
}

/// Whether the loop can use the operand's rows where they lie.
bool is_used_in_place(const Block& block, size_t k, const Mapped& operand, const Loop& loop) {
  if (is_converted(operand)) return false;
  if (is_one_run(block, k, size_of(operand.as))) return true;
  if (!loop.takes(k, block.inner.steps[k], size_of(operand.as))) return false;
  return is_one_run(block, k, 0) ||
         (block.inner.size >= shortest_row(loop) && !would_stall(block.data, block.inner));
}

/// Takes one thread's tiles through the buffers and the loop.
class Stages {
 public:
  Stages(ArrayRef<Mapped> operands, const Loop& loop, bool in_order)
      : operands_(operands), loop_(loop), in_order_(in_order) {}

  /// Meanwhile it fetches the `next` tile, if it is given one.
  void run(const Block& block, const Block* next = nullptr) {
    Block staged = block;
    bool is_flat = !next;
    for (size_t k = 0; k < operands_.size(); ++k) {
      const int64_t unit = size_of(operands_[k].as);
      if (is_used_in_place(block, k, operands_[k], loop_)) {
        if (is_one_run(block, k, unit)) staged.inner.steps[k] = unit;
        is_flat &= is_one_run(staged, k, staged.inner.steps[k]);
      } else {
        staged.data[k] = buffers_[k].data();
        staged.inner.steps[k] = unit;
        staged.outer.steps[k] = block.inner.size * unit;
        if (k > 0) read(block, k);
      }
    }
    const bool writes_buffer = staged.data[0] == buffers_[0].data();
    if (is_flat) staged.inner.size *= std::exchange(staged.outer.size, 1);
    // Fetching pays only if it is spread over the rows.
    const int64_t calls = next ? std::exchange(staged.outer.size, 1) : 1;
    for (int64_t call = 0; call < calls; ++call) {
      if (next) fetch_share(*next, call, calls);
      loop_.rows(staged);
      for (size_t k = 0; k < kMostOperands; ++k) staged.data[k] += staged.outer.steps[k];
    }
    if (writes_buffer) write(block);
  }

 private:
  using Buffer = std::array<std::byte, kBufferBytes>;

  /// What a buffer holds. A broadcast operand's is often right for the next tile too.
  struct Held {
    const std::byte* data;
    int32_t columns;
    int32_t rows;

    bool operator==(const Held&) const = default;
  };

  /// Fetches one of `shares` parts of each operand, in runs along its faster axis.
  void fetch_share(const Block& block, int64_t share, int64_t shares) const {
    for (size_t k = 0; k < operands_.size(); ++k) {
      const bool by_rows = block.inner.steps[k] <= block.outer.steps[k];
      const Axis& along = by_rows ? block.inner : block.outer;
      const Axis& across = by_rows ? block.outer : block.inner;
      for (int64_t run = share; run < across.size; run += shares) {
        fetch_run(block.data[k] + run * across.steps[k], along.size, along.steps[k]);
      }
    }
  }

  /// The block between operand `k` and a dense buffer, which is the block's operand `side`.
  static Block with_buffer(const Block& block, size_t k, std::byte* buffer, size_t side,
                           int64_t unit) {
    Block pair{{}, {block.inner.size, {}}, {block.outer.size, {}}};
    pair.data[side] = buffer;
    pair.inner.steps[side] = unit;
    pair.outer.steps[side] = unit * block.inner.size;
    pair.data[1 - side] = block.data[k];
    pair.inner.steps[1 - side] = block.inner.steps[k];
    pair.outer.steps[1 - side] = block.outer.steps[k];
    return pair;
  }

  void read(const Block& block, size_t k) {
    const Held wanted{block.data[k], static_cast<int32_t>(block.inner.size),
                      static_cast<int32_t>(block.outer.size)};
    if (std::exchange(held_[k], wanted) == wanted) return;
    const Mapped& operand = operands_[k];
    const int64_t count = block.inner.size * block.outer.size;
    ScalarType dtype = operand.elements.dtype;
    // Each cast goes from one buffer to the other, and the last must end in the operand's own.
    const bool casts_once = (dtype != operand.via) != (operand.via != operand.as);
    std::byte* here = casts_once ? spare_.data() : buffers_[k].data();
    std::byte* there = casts_once ? buffers_[k].data() : spare_.data();
    const std::byte* values = block.data[k];
    if (!is_one_run(block, k, size_of(dtype))) {
      const Block gather = with_buffer(block, k, here, 0, size_of(dtype));
      block.inner.steps[k] == 0 ? repeat_along_rows(gather, size_of(dtype))
                                : move_block(gather, size_of(dtype));
      values = here;
    }
    if (is_flipped(operand))
      flip_run(here, std::exchange(values, here), dtype, operand.flips, count);
    for (const ScalarType next : {operand.via, operand.as}) {
      if (next == dtype) continue;
      cast_run(there, next, values, std::exchange(dtype, next), count);
      values = there;
      std::swap(here, there);
    }
  }

  void write(const Block& block) {
    const Mapped& output = operands_[0];
    const int64_t count = block.inner.size * block.outer.size;
    const ScalarType stored = output.elements.dtype;
    const bool is_dense = is_one_run(block, 0, size_of(stored));
    ScalarType dtype = output.as;
    std::byte* values = buffers_[0].data();
    std::byte* free = spare_.data();
    for (const ScalarType next : {output.via, stored}) {
      if (next == dtype) continue;
      if (next == stored && is_dense) free = block.data[0];
      cast_run(free, next, values, std::exchange(dtype, next), count);
      std::swap(values, free);
    }
    if (is_flipped(output)) flip_run(values, values, stored, output.flips, count);
    if (values == block.data[0]) return;
    const Block scatter = with_buffer(block, 0, values, 1, size_of(stored));
    in_order_ ? move_rows(scatter, size_of(stored)) : move_block(scatter, size_of(stored));
  }

  ArrayRef<Mapped> operands_;
  const Loop& loop_;
  bool in_order_;
  std::array<Held, kMostOperands> held_{};
  alignas(kCacheLine) std::array<Buffer, kMostOperands> buffers_;
  Buffer spare_;
};

bool turn_to_crossing_operand(Plan& plan, size_t operands) {
  for (size_t k = 0; k < operands; ++k) {
    if (plan.turn_to_crossing(k)) return true;
  }
  return false;
}

/// Whether two of the plan's axes make tiles that are large, and that serve every operand.
bool suits_tiles(const Plan& plan, size_t operands) {
  if (plan.rank() <= 2) return true;
  size_t outer = 0;
  for (size_t k = 0; k < operands; ++k) {
    const size_t crossing = plan.crossing_axis(k);
    if (crossing != 0 && outer != 0 && crossing != outer) return false;
    outer = std::max(outer, crossing);
  }
  const int64_t columns = plan.axis(0).size;
  if (outer == 0) return columns * plan.axis(1).size >= kLeastTile;
  return std::min(columns, plan.axis(outer).size) >= kLeastTileSide;
}

/// Whether to walk in the first input's order rather than the output's, as when that transposes
/// fewer bytes.
bool follows_input(const Plan& plan, ArrayRef<Mapped> operands) {
  const size_t crossing = plan.crossing_axis(1);
  if (crossing == 0) {
    // The rows are the same. A lone input with gaps spans the most memory, so it is read in order.
    const auto is_number = [&](size_t k) { return plan.fastest_axis(k) == plan.rank(); };
    return plan.rank() > 2 && plan.axis(0).steps[1] > size_of(operands[1].elements.dtype) &&
           plan.axis(0).steps[0] == size_of(operands[0].elements.dtype) && is_number(2) &&
           is_number(3);
  }
  int64_t saved = 0;
  for (size_t k = 0; k < operands.size(); ++k) {
    const size_t fastest = plan.fastest_axis(k);
    if (fastest == crossing) saved += size_of(operands[k].elements.dtype);
    if (fastest == 0) saved -= size_of(operands[k].elements.dtype);
  }
  return saved > 0;
}

int64_t widest_element(ArrayRef<Mapped> operands) {
  int64_t widest = 1;
  for (const Mapped& operand : operands) {
    widest = std::max(
        {widest, size_of(operand.elements.dtype), size_of(operand.via), size_of(operand.as)});
  }
  return widest;
}

/// True if the tiles run across some operand's rows.
bool choose_tiles(Plan& plan, ArrayRef<Mapped> operands, const Loop& loop, bool in_order) {
  const Block whole{plan.data(), plan.axis(0), plan.axis(1)};
  bool needs_buffers = false;
  const int64_t widest = widest_element(operands);
  for (size_t k = 0; k < operands.size(); ++k) {
    // Threads cut rows short, so those of several must fit the buffers whatever their length.
    needs_buffers |= plan.rank() > 1 || !is_used_in_place(whole, k, operands[k], loop);
  }
  if (!needs_buffers || plan.numel() * widest <= kRowTileBytes) return false;
  if (!in_order && turn_to_crossing_operand(plan, operands.size())) {
    const int64_t area = kBufferBytes / widest;
    const int64_t side = std::max<int64_t>(2 * kCacheLine / widest, 16);
    const int64_t rows = std::min(plan.axis(1).size, side);
    const int64_t columns =
        std::min<int64_t>(plan.axis(0).size, std::bit_floor<uint64_t>(area / rows));
    plan.tile(columns, area / columns);
    return true;
  }
  const int64_t area = kRowTileBytes / widest;
  const int64_t columns = std::min(plan.axis(0).size, area);
  plan.tile(columns, area / columns);
  return false;
}

void map_short_runs(const Pointers& runs, const Axis& axis, ArrayRef<Mapped> operands,
                    const Loop& loop) {
  bool needs_buffers = false;
  for (size_t k = 0; k < operands.size(); ++k) {
    needs_buffers |=
        (axis.steps[k] == 0 && (k == 0 || !loop.takes_repeats)) || is_converted(operands[k]);
  }
  const Block block{runs, axis, {1, {}}};
  needs_buffers ? Stages(operands, loop, false).run(block) : loop.rows(block);
}

/// Does the work if every operand is a short run in one order, or one element repeated.
bool try_short_runs(IntArrayRef sizes, ArrayRef<Mapped> operands, const Loop& loop) {
  const IntArrayRef order = operands[0].elements.strides;
  Axis axis{short_block_length(sizes, order), {}};
  if (axis.size == 0) return false;
  Pointers runs{};
  for (size_t k = 0; k < operands.size(); ++k) {
    const Strided& elements = operands[k].elements;
    const bool is_run = k == 0 || lie_alike(sizes, elements.strides, order);
    if (!is_run && !is_uniform(sizes, elements.strides)) return false;
    runs[k] = elements.data;
    axis.steps[k] = is_run ? size_of(elements.dtype) : 0;
  }
  map_short_runs(runs, axis, operands, loop);
  return true;
}

void map_few(IntArrayRef sizes, ArrayRef<Mapped> operands, const Loop& loop) {
  static_assert(kFewElements * sizeof(std::complex<double>) <= kBufferBytes);
  using Buffer = std::array<std::byte, kBufferBytes>;
  alignas(kCacheLine) std::array<Buffer, kMostOperands> buffers;
  Pointers runs{};
  Axis axis{count_of(sizes), {}};
  for (size_t k = 0; k < operands.size(); ++k) {
    const Strided& elements = operands[k].elements;
    runs[k] = elements.data;
    if (k > 0 && is_uniform(sizes, elements.strides)) continue;
    axis.steps[k] = size_of(elements.dtype);
    if (is_row_major(sizes, elements.strides)) continue;
    runs[k] = buffers[k].data();
    if (k > 0) gather_few(sizes, elements, runs[k]);
  }
  map_short_runs(runs, axis, operands, loop);
  if (runs[0] == buffers[0].data()) scatter_few(sizes, operands[0].elements, runs[0]);
}

/// In the plan's order, unless fewer operands are one run in that.
void map_few(const Plan& plan, IntArrayRef sizes, ArrayRef<Mapped> operands, const Loop& loop) {
  const DimVector ordered_sizes = plan.sizes();
  std::array<DimVector, kMostOperands> strides;
  std::array<Mapped, kMostOperands> ordered;
  const size_t count = std::min(operands.size(), kMostOperands);
  int runs_gained = 0;
  for (size_t k = 0; k < count; ++k) {
    ordered[k] = operands[k];
    ordered[k].elements.strides = strides[k] = plan.strides(k);
    if (plan.is_one_run(k)) ++runs_gained;
    if (is_row_major(sizes, operands[k].elements.strides)) --runs_gained;
  }
  runs_gained < 0 ? map_few(sizes, operands, loop)
                  : map_few(ordered_sizes, {ordered.data(), count}, loop);
}

/// Whether moving the elements one by one is done before tiles or boxes have been laid out.
bool suits_few(const Plan& plan, ArrayRef<Mapped> operands) {
  const int64_t count = plan.numel();
  return plan.rank() > 2 && count <= kMostFewElements &&
         count * widest_element(operands) <= kBufferBytes &&
         (count <= kMostFewElements / 2 || plan.is_one_run(0));
}

Plan plan_for(IntArrayRef sizes, ArrayRef<Mapped> operands, Order order) {
  std::array<Strided, kMostOperands> elements;
  for (size_t k = 0; k < operands.size(); ++k) elements[k] = operands[k].elements;
  return {sizes, {elements.data(), operands.size()}, order};
}

/// On this thread.
void map_plainly(IntArrayRef sizes, ArrayRef<Mapped> operands, const Loop& loop, Order order) {
  Plan plan = plan_for(sizes, operands, order);
  const bool in_order = order == Order::RowMajor;
  choose_tiles(plan, operands, loop, in_order);
  Stages stages(operands, loop, in_order);
  plan.run([&](const Block& block) { stages.run(block); });
}

/// Anything but dense runs that need no converting takes about one more pass.
Effort effort_of(const Plan& plan, ArrayRef<Mapped> operands, const Loop& loop) {
  bool is_plain = plan.rank() < 2;
  for (size_t k = 0; k < operands.size(); ++k) {
    const ScalarType as = operands[k].as;
    is_plain &= !is_converted(operands[k]) && plan.axis(0).steps[k] <= size_of(as) && as != kHalf &&
                as != kBFloat16;
  }
  return {loop.weight + (is_plain ? 0 : 1)};
}

void map_by_boxes(const Plan& plan, ArrayRef<Mapped> operands, const Loop& loop) {
  const auto map_box = [&](IntArrayRef sizes, ArrayRef<Mapped> staged) {
    map_plainly(sizes, staged, loop, Order::Target);
  };
  plan.divide([&](const Plan& part) { for_each_box(part, operands, map_box); },
              effort_of(plan, operands, loop));
}

void map_by_tiles(Plan& plan, ArrayRef<Mapped> operands, const Loop& loop) {
  // The processor foresees long rows by itself, but not the short ones of square tiles.
  const bool fetches_ahead = choose_tiles(plan, operands, loop, false) &&
                             std::min(plan.axis(0).size, plan.axis(1).size) >= kShortRow &&
                             plan.numel() * widest_element(operands) >= kHugeBytes;
  const auto run = [&](const Plan& part) {
    Stages stages(operands, loop, false);
    // A tile runs once the next is known.
    std::optional<Block> pending;
    part.run([&](const Block& block) {
      if (pending) stages.run(*pending, fetches_ahead ? &block : nullptr);
      pending = block;
    });
    stages.run(*pending);
  };
  plan.divide(run, effort_of(plan, operands, loop));
}

/// Whether the plan's rows are long enough to be taken one by one, and run along every operand.
bool suits_strips(const Plan& plan, ArrayRef<Mapped> operands, const Loop& loop) {
  const Axis& row = plan.axis(0);
  if (row.size < shortest_row(loop)) {
    // A row that fills a vector will do, where the rival is boxes or a pass for the output.
    const bool fills_a_vector = loop.stepped_rows && row.size * 8 >= kCacheLine;
    const bool spares_a_pass =
        row.steps[0] == size_of(operands[0].as) && plan.axis(1).steps[0] != row.size * row.steps[0];
    if (!fills_a_vector || (!spares_a_pass && suits_tiles(plan, operands.size()))) return false;
  }
  if (would_stall(plan.data(), row)) return false;
  for (size_t k = 0; k < operands.size(); ++k) {
    if (is_converted(operands[k])) return false;
    if (loop.takes(k, row.steps[k], size_of(operands[k].as))) continue;
    if (row.steps[k] == 0 || plan.crossing_axis(k) != 0) return false;
  }
  return true;
}

/// Whether gaps are so common among the operands that buffers would save fewer loads than they add.
bool suits_stepping(const Plan& plan, ArrayRef<Mapped> operands, const Loop& loop) {
  if (!loop.stepped_rows || plan.axis(0).size < kLeastSteppedRow) return false;
  int64_t lead = 0;
  bool crosses = false;
  for (size_t k = 0; k < operands.size(); ++k) {
    if (is_converted(operands[k])) return false;
    // A repeated element would be loaded for every lane.
    const bool is_repeated = plan.axis(0).steps[k] == 0;
    if (k > 0) lead -= is_repeated ? 2 : 1;
    if (is_repeated) continue;
    const size_t fastest = plan.fastest_axis(k);
    if (plan.axis(fastest).steps[k] > size_of(operands[k].as)) lead += 2;
    crosses |= fastest != 0;
    // The lines of such a row push each other out of the cache before the next row uses them.
    if (fastest != 0 && plan.axis(0).steps[k] % kConflictingStep == 0) return false;
  }
  // Across the rows a buffer is slower to fill, which settles a tie.
  return lead > 0 || (lead == 0 && crosses);
}

void map_by_stepping(Plan& plan, ArrayRef<Mapped> operands, const Loop& loop) {
  if (turn_to_crossing_operand(plan, operands.size()))
    plan.tile(kSteppedTileSide, kSteppedTileSide);
  const auto run = [&](const Block& block) {
    if (block.inner.size >= kSteppedLanes) return loop.stepped_rows(block);
    // A tile's narrow edge goes one element at a time, in every lane.
    for (int64_t column = 0; column < block.inner.size; ++column) {
      Block repeated{block.data, {kSteppedLanes, {}}, block.outer};
      move_along(repeated.data, block.inner, column);
      loop.stepped_rows(repeated);
    }
  };
  plan.run_parallel(run, effort_of(plan, operands, loop));
}

}  // namespace

void map_runs(int64_t count, ArrayRef<Mapped> operands, const Loop& loop) {
  if (count > kShortRun) return map(count, operands, loop);
  Pointers runs{};
  Axis axis{count, {}};
  for (size_t k = 0; k < operands.size(); ++k) {
    const Strided& elements = operands[k].elements;
    runs[k] = elements.data;
    axis.steps[k] = elements.strides[0] * size_of(elements.dtype);
  }
  map_short_runs(runs, axis, operands, loop);
}

void map(IntArrayRef sizes, ArrayRef<Mapped> operands, const Loop& loop) {
  if (try_short_runs(sizes, operands, loop)) return;
  if (count_of(sizes) <= kFewElements) return map_few(sizes, operands, loop);
  const auto run = [&](Plan& plan) {
    if (suits_stepping(plan, operands, loop)) return map_by_stepping(plan, operands, loop);
    if (suits_strips(plan, operands, loop)) {
      return plan.divide([&](const Plan& part) { map_by_strips(part, operands, loop); },
                         effort_of(plan, operands, loop));
    }
    if (suits_few(plan, operands)) return map_few(plan, sizes, operands, loop);
    suits_tiles(plan, operands.size()) ? map_by_tiles(plan, operands, loop)
                                       : map_by_boxes(plan, operands, loop);
  };
  Plan by_output = plan_for(sizes, operands, Order::Target);
  if (by_output.target_may_share_cells())
    return map_plainly(sizes, operands, loop, Order::RowMajor);
  if (!follows_input(by_output, operands)) return run(by_output);
  Plan by_input = plan_for(sizes, operands, Order::Source);
  run(by_input);
}

}  // namespace strided::kernels
