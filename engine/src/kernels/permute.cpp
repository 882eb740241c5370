#include "kernels/permute.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/move.hpp"
#include "kernels/shuffle.hpp"
#include "kernels/tiling.hpp"
#include "kernels/transpose.hpp"

namespace strided::kernels {
namespace {

/// A side of a patch is cut to at most twice the length wanted, which is at most half of this.
constexpr int64_t kMostSide = 1024;
/// A vector of the source is worth loading if one cell in this many is wanted.
constexpr int64_t kSparsest = 4;
/// Units that are moved one by one may each be on a page of its own, and the TLB holds few.
constexpr int64_t kMostListed = 48;
constexpr int64_t kSquare = Transposition::kSquare;

// What the kernels' steps take, in quarters of a cycle, roughly.
constexpr int64_t kListedUnitCost = 5;
constexpr int64_t kTransposedVectorCost = 5;
constexpr int64_t kTransposedPatchCost = 64;
constexpr int64_t kShuffledWindowCost = 6;
constexpr int64_t kShuffledPatchCost = 6;

/// How many cells of the source a unit takes up, with its share of the gaps in the same lines.
int64_t spread_of(const Plan& plan, int64_t unit) {
  const SourceOrder order(plan);
  int64_t run = unit;
  for (const size_t a : order.axes()) {
    const Axis& axis = plan.axis(a);
    if (axis.steps[1] != run) {
      return std::clamp<int64_t>(std::min(axis.steps[1], run + kCacheLine) / run, 1, kSparsest);
    }
    run *= axis.size;
  }
  return 1;
}

/// A side of a patch: axes that follow each other in one operand, the `near` one, with the offset
/// of each of its cells in the other. Short axes join up in this way until the side is long enough.
class Run {
 public:
  /// Its cells are `step` bytes apart.
  Run(const Plan& plan, Box& patch, size_t near, int64_t step)
      : plan_(plan), patch_(patch), near_(near), step_(step) {
    offsets_[0] = 0;
  }

  int64_t length() const { return length_; }
  /// The cells that are not gaps.
  int64_t units() const { return units_; }
  IntArrayRef offsets() const { return {offsets_.data(), static_cast<size_t>(length_)}; }

  /// Whether axis `a` is free, and continues this run with no gap.
  bool is_continued_by(size_t a) const {
    return is_open(a) && plan_.axis(a).steps[near_] == length_ * step_;
  }
  /// The same, but with gaps that are worth reading.
  bool is_nearly_continued_by(size_t a) const {
    const int64_t step = plan_.axis(a).steps[near_];
    return is_open(a) && step >= length_ * step_ && step <= kSparsest * units_ * step_ &&
           step % step_ == 0;
  }

  /// Takes enough of axis `a` for about `wanted` cells, in whole lines if it can.
  void take_about(size_t a, int64_t wanted) {
    const int64_t step = plan_.axis(a).steps[near_];
    const int64_t span = wanted * step_ / step;
    const int64_t grain = kCacheLine >> std::countr_zero<uint64_t>(step | kCacheLine);
    take(a, span == 0 ? 1 : even_span(plan_.axis(a).size, span, grain <= span ? grain : 1));
  }

  void take(size_t a, int64_t span) {
    const Axis& axis = plan_.axis(a);
    patch_[a] = span;
    is_cut_ = span < axis.size;
    if (span == 1) return;
    const int64_t pitch = axis.steps[near_] / step_;
    const int64_t step = axis.steps[1 - near_];
    std::fill(&offsets_[length_], &offsets_[pitch], kGap);
    length_ += (span - 1) * pitch;
    units_ *= span;
    if (pitch == 1) {
      for (int64_t i = 1; i < length_; ++i) offsets_[i] = i * step;
      return;
    }
    for (int64_t i = pitch; i < length_; ++i) {
      const int64_t before = offsets_[i - pitch];
      offsets_[i] = before == kGap ? before : before + step;
    }
  }

  /// Follows the offsets with enough for a square.
  void pad(int64_t filler) { std::fill_n(&offsets_[length_], kSquare, filler); }

 private:
  bool is_open(size_t a) const { return !is_cut_ && patch_[a] == 1; }

  const Plan& plan_;
  Box& patch_;
  size_t near_;
  int64_t step_;
  int64_t length_ = 1;
  int64_t units_ = 1;
  bool is_cut_ = false;
  std::array<int64_t, kMostSide + kSquare> offsets_;
};

/// One thread's part of the copy. Each of three kernels offers a patch, and the cheapest moves it.
class Permutation {
 public:
  Permutation(const Plan& plan, int64_t unit, int64_t whole_bytes, int64_t spread)
      : plan_(plan),
        unit_(unit),
        whole_bytes_(whole_bytes),
        traffic_(whole_bytes * spread < kHugeBytes ? Traffic::Cached : Traffic::Fetched) {}

  void run() const {
    if (plan_.axis(0).steps[0] != unit_ || unit_ > kSquare ||
        !std::has_single_bit<uint64_t>(unit_)) {
      if (!try_shuffle(kListedUnitCost)) move_listed();
      return;
    }
    Box patch(plan_);
    Run columns(plan_, patch, 0, unit_);
    Run rows(plan_, patch, 1, unit_);
    share_axes(columns, rows);
    const double cost = transposition_cost(columns, rows);
    if (try_shuffle(std::min<double>(cost, kListedUnitCost))) return;
    cost < kListedUnitCost ? move_transposed(patch, columns, rows) : move_listed();
  }

 private:
  int64_t side_cells() const { return std::clamp<int64_t>(kTileSide / unit_, 4, kMostSide / 2); }

  /// The shorter side has the first pick of each axis.
  void share_axes(Run& columns, Run& rows) const {
    const SourceOrder order(plan_);
    size_t next_column = 0;
    size_t next_row = 0;
    const auto grow_columns = [&] {
      if (next_column == plan_.rank() || !columns.is_continued_by(next_column)) return false;
      columns.take_about(next_column++, side_cells());
      return true;
    };
    const auto grow_rows = [&] {
      if (next_row == plan_.rank() || !rows.is_nearly_continued_by(order.axes()[next_row]))
        return false;
      rows.take_about(order.axes()[next_row++], side_cells());
      return true;
    };
    while (columns.length() <= rows.length() ? grow_columns() || grow_rows()
                                             : grow_rows() || grow_columns()) {
    }
  }

  /// For each unit.
  double transposition_cost(const Run& columns, const Run& rows) const {
    const int64_t across = columns.length() * unit_;
    const int64_t width =
        std::clamp<int64_t>(std::bit_floor<uint64_t>(across), kSquare, kCacheLine);
    const int64_t down = (rows.length() * unit_ + kSquare - 1) / kSquare * kSquare / unit_;
    const int64_t vectors = (across + width - 1) / width * down;
    return static_cast<double>(vectors * kTransposedVectorCost + kTransposedPatchCost) /
           static_cast<double>(columns.units() * rows.units());
  }

  void move_transposed(const Box& patch, Run& columns, Run& rows) const {
    columns.pad(0);
    rows.pad(kGap);
    const Transposition shape{unit_, columns.offsets(), rows.offsets(),
                              rows.units() < rows.length()};
    const bool streams = is_worth_streaming(patch, columns, rows);
    each_tile(plan_, unit_, patch, streams ? Traffic::Streamed : traffic_,
              [&](const Tile& tile) { transpose(tile, shape); });
    if (streams) finish_streaming();
  }

  /// Only whole lines can be streamed.
  bool is_worth_streaming(const Box& patch, const Run& columns, const Run& rows) const {
    const bool rows_conflict = rows.offsets()[1] % kConflictingStep == 0;
    if (whole_bytes_ < (rows_conflict ? kHugeBytes / 2 : kHugeBytes)) return false;
    uint64_t bits = reinterpret_cast<uintptr_t>(plan_.data()[0]) | columns.length() * unit_;
    int64_t inside = unit_;
    for (size_t a = 0; a < plan_.rank(); inside *= patch[a++]) {
      const Axis& axis = plan_.axis(a);
      const bool is_in_columns = inside < columns.length() * unit_;
      bits |= is_in_columns ? (axis.size - patch[a]) * axis.steps[0] : axis.steps[0];
    }
    return bits % kCacheLine == 0;
  }

  /// False, with nothing done, unless it costs less for each unit than `rival_cost`.
  bool try_shuffle(double rival_cost) const {
    const int64_t room = Shuffle::kBytes / unit_;
    const auto most_windows = [&](int64_t units) {
      return (rival_cost * static_cast<double>(units) - kShuffledPatchCost) / kShuffledWindowCost;
    };
    if (most_windows(room) < 1 || !Shuffle::is_available()) return false;
    Box patch(plan_);
    Run run(plan_, patch, 0, unit_);
    for (size_t a = 0; a < plan_.rank() && run.is_nearly_continued_by(a); ++a) {
      const int64_t size = plan_.axis(a).size;
      const int64_t longest = (room - run.length()) * unit_ / plan_.axis(a).steps[0] + 1;
      const int64_t pieces = (size - 1) / longest + 1;
      run.take(a, (size - 1) / pieces + 1);
    }
    Shuffle shape;
    const double most = most_windows(run.units());
    if (most < 1 || !shape.cover(run.offsets(), unit_, static_cast<size_t>(most))) return false;
    each_tile(plan_, unit_, patch, traffic_, [&](const Tile& tile) { shape.move(tile); });
    return true;
  }

  void move_listed() const {
    const int64_t step = plan_.axis(0).steps[0];
    Box patch(plan_);
    Run run(plan_, patch, 0, step);
    for (size_t a = 0; a < plan_.rank() && run.is_continued_by(a); ++a) {
      run.take_about(a, std::min(side_cells(), kMostListed));
    }
    // A loop over a few units costs more than a patch for each.
    const bool is_short = run.length() < 8;
    const IntArrayRef offsets = run.offsets().slice(0, is_short ? 1 : run.length());
    each_tile(plan_, unit_, is_short ? Box(plan_) : patch, traffic_,
              [&](const Tile& tile) { gather_units(tile, offsets, step, unit_); });
  }

  const Plan& plan_;
  int64_t unit_;
  int64_t whole_bytes_;
  Traffic traffic_;
};

}  // namespace

void permute(const Plan& plan, int64_t unit, int64_t weight) {
  const int64_t nbytes = plan.numel() * unit;
  const int64_t spread = spread_of(plan, unit);
  // Around gaps, units may have to move one by one, and then none is quicker than a wide one.
  const int64_t least_weight = plan.axis(0).steps[0] > unit ? 8 / unit : 1;
  plan.divide([&](const Plan& part) { Permutation(part, unit, nbytes, spread).run(); },
              {std::max(weight, least_weight) * std::min<int64_t>(spread, 2), weight});
}

}  // namespace strided::kernels
