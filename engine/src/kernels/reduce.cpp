#include "kernels/reduce.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "kernels/cast.hpp"
#include "kernels/copy.hpp"
#include "kernels/move.hpp"
#include "kernels/parallel.hpp"
#include "kernels/plan.hpp"
#include "kernels/scratch.hpp"
#include "kernels/short_run.hpp"
#include "kernels/steps.hpp"
#include "layout/arithmetic.hpp"
#include "layout/dense.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kBufferBytes = int64_t{16} << 10;
constexpr int64_t kTotalsBytes = int64_t{8} << 10;
/// A vector loop along fewer elements than this is mostly overhead.
constexpr int64_t kShortAxis = 16;
/// A row of this many totals pays for the calls that it takes.
constexpr int64_t kLongRow = 64;
/// This many short rows that follow each other are read as one.
constexpr int64_t kJoinedRows = 16;
constexpr int64_t kLongestJoinedRow = kTotalsBytes / kJoinedRows / elementSize(kComplexDouble);
/// How many elements reach a total one after another, before they are halved instead.
constexpr int64_t kLeafAcross = 16384;
constexpr int64_t kLeafDown = 256;
/// With fewer totals than this, threads share out the elements of each.
constexpr int64_t kFewTotals = 64;
/// So few elements are copied sooner than many short rows are each started.
constexpr int64_t kFewInShortRows = 4096;

struct alignas(kCacheLine) Totals {
  std::array<std::byte, kTotalsBytes> bytes;
};

int64_t size_of(ScalarType dtype) { return static_cast<int64_t>(elementSize(dtype)); }

/// Whether combining the lanes of each row would cost more than its vectors.
bool is_short(int64_t reduced_size, const Fold& fold) {
  const int64_t nbytes = reduced_size * size_of(fold.element);
  return reduced_size < kShortAxis || nbytes < (reduced_size < 2 * kShortAxis ? 2 : 1) * kCacheLine;
}

/// An axis of the source: its size, and its step in bytes.
struct Span {
  int64_t size;
  int64_t step;
};

/// A dense row that fills a vector of totals, or eight of its lanes, is read faster than any other
/// is gathered.
bool fills_vector(Span row, const Fold& fold) {
  return row.step == size_of(fold.element) &&
         row.size * std::max<int64_t>(size_of(fold.total), 8) >= kCacheLine;
}

/// The elements, or some of them, that go into one total.
struct Box {
  std::byte* data;
  DimVector sizes;
  DimVector steps;
  int64_t count = 1;

  explicit Box(const Plan& reduced) : data(reduced.data()[0]), count(reduced.numel()) {
    for (size_t a = 0; a < std::max<size_t>(reduced.rank(), 1); ++a) {
      sizes.push_back(reduced.axis(a).size);
      steps.push_back(reduced.axis(a).steps[0]);
    }
  }

  Span span(size_t axis) const { return {sizes[axis], steps[axis]}; }

  /// Halves it along the axis that reaches furthest, so that each half stays close together.
  void keep_half(bool second) {
    const auto reach = [&](size_t a) { return std::pair((sizes[a] - 1) * steps[a], sizes[a]); };
    size_t cut = 0;
    for (size_t a = 1; a < sizes.size(); ++a) cut = reach(a) > reach(cut) ? a : cut;
    // Whole cache lines, where the axis is long enough.
    const int64_t first = sizes[cut] < 256 ? sizes[cut] / 2 : sizes[cut] / 128 * 64;
    count /= sizes[cut];
    sizes[cut] = second ? sizes[cut] - first : first;
    count *= sizes[cut];
    if (second) data += first * steps[cut];
  }
};

/// Which of a fold's loops runs. kJoined is `down`, on several rows as one.
enum class Way : uint8_t { kAcross, kDown, kJoined, kTogether };

Way way_for(const Fold& fold, ScalarType stored, Span kept, const Box& whole) {
  const Span reduced = whole.span(0);
  const bool is_read_in_place = stored == fold.element && kept.step == size_of(stored);
  // The totals' elements alternate, as a pixel's channels do.
  if (is_read_in_place && kept.size > 1 && kept.size <= kLongestJoinedRow &&
      reduced.step == kept.size * kept.step &&
      reduced.size >= (fills_vector(kept, fold) ? kShortAxis : 4) * kJoinedRows) {
    return Way::kJoined;
  }
  const auto gap = [](Span span) { return span.step == 0 ? kInt64Max : span.step; };
  const bool goes_down =
      std::min(kept.size, reduced.size) >= kShortAxis
          ? gap(reduced) > gap(kept) || is_short(reduced.size, fold)
          : reduced.size < kept.size || (is_read_in_place && fills_vector(kept, fold));
  if (goes_down) return Way::kDown;
  const bool has_planes = whole.sizes.size() > 1 && whole.sizes[1] > kept.size &&
                          (kept.size == 1 || gap(whole.span(1)) < gap(kept));
  return has_planes ? Way::kTogether : Way::kAcross;
}

/// Fills a row of totals, which lie along one kept axis, each from a Box.
class Reducer {
 public:
  Reducer(const Fold& fold, ScalarType stored, Span kept, const Box& whole)
      : fold_(fold),
        stored_(stored),
        kept_step_(kept.step),
        way_(way_for(fold, stored, kept, whole)) {
    const auto [rows, columns] = plane_of(kept.size, whole);
    is_gathered_ = stored != fold.element || (columns.step != size_of(stored) && columns.size > 1);
    const int64_t unit = size_of(fold.element);
    const bool by_steps =
        columns.step > unit && columns.step <= 4 * unit && columns.size >= kLongRow;
    mover_ = by_steps ? gatherer_for(unit, columns.step) : move_block;
    // A gatherer needs room to spare, and short passes overlap.
    const int64_t area = (by_steps ? kBufferBytes / 2 : kBufferBytes) / unit;
    tile_columns_ = std::min(columns.size, area / std::min(rows.size, kShortAxis));
    tile_rows_ = area / tile_columns_;
  }

  /// An element takes as long as moving this many bytes.
  int64_t element_cost() const {
    return is_gathered_ ? std::max<int64_t>(2 * size_of(stored_), 4) : size_of(stored_);
  }

  void fill(std::byte* totals, int64_t count, const Box& box) const {
    if (box.count > leaf()) return fill_by_halves(totals, count, box);
    fold_.start(totals, count);
    add(totals, count, box);
  }

  /// As `fill`, for each of some rows of totals, whose boxes lie `rows.step` apart.
  void fill_rows(std::byte* totals, int64_t count, Box box, Span rows) const {
    const bool is_leaf = box.count <= leaf();
    // All at once, as a short row that has only just been written is slow to read.
    if (is_leaf) fold_.start(totals, count * rows.size);
    for (int64_t row = 0; row < rows.size; ++row, box.data += rows.step) {
      std::byte* own = totals + row * count * size_of(fold_.total);
      is_leaf ? add(own, count, box) : fill(own, count, box);
    }
  }

  /// The same totals as `fill` gives, with the first few halvings on threads of their own.
  void fill_parallel(std::byte* totals, int64_t count, const Box& box) const {
    // Halves are uneven, and each must be one that `fill` would have made too.
    int parts = 1;
    const int threads = threads_for(box.count, count * element_cost());
    for (int64_t least = box.count; 2 * parts <= threads && least > leaf(); least /= 3) parts *= 2;
    if (parts == 1) return fill(totals, count, box);

    std::vector<Totals> partial(parts);
    run_parts(parts, [&](int part) {
      Box own = box;
      for (int bit = parts / 2; bit > 0; bit /= 2) own.keep_half((part & bit) != 0);
      fill(partial[part].bytes.data(), count, own);
    });
    for (int gap = 1; gap < parts; gap *= 2) {
      for (int part = 0; part < parts; part += 2 * gap) {
        fold_.merge(partial[part].bytes.data(), partial[part + gap].bytes.data(), count);
      }
    }
    std::copy_n(partial[0].bytes.data(), count * size_of(fold_.total), totals);
  }

 private:
  int64_t leaf() const {
    if (way_ == Way::kJoined) return kLeafDown * kJoinedRows;
    return way_ == Way::kDown ? kLeafDown : kLeafAcross;
  }

  /// The rows and the columns that one call of the loop takes.
  std::pair<Span, Span> plane_of(int64_t count, const Box& box) const {
    const Span kept{count, kept_step_};
    if (way_ == Way::kDown || way_ == Way::kJoined) return {box.span(0), kept};
    return {way_ == Way::kAcross ? kept : box.span(1), box.span(0)};
  }

  void fill_by_halves(std::byte* totals, int64_t count, const Box& box) const {
    Totals others;
    for (const bool second : {false, true}) {
      Box half = box;
      half.keep_half(second);
      fill(second ? others.bytes.data() : totals, count, half);
    }
    fold_.merge(totals, others.bytes.data(), count);
  }

  void add(std::byte* totals, int64_t count, const Box& box) const {
    const size_t last = box.sizes.size() - 1;
    if (way_ != Way::kTogether) return add_axis(totals, count, box, last, box.data);
    for (int64_t i = 0; i < count; ++i) {
      add_axis(totals + i * size_of(fold_.total), 1, box, last, box.data + i * kept_step_);
    }
  }

  void add_axis(std::byte* totals, int64_t count, const Box& box, size_t axis,
                std::byte* data) const {
    if (axis > (way_ == Way::kTogether ? 1 : 0)) {
      for (int64_t i = 0; i < box.sizes[axis]; ++i) {
        add_axis(totals, count, box, axis - 1, data + i * box.steps[axis]);
      }
      return;
    }
    const auto [rows, columns] = plane_of(count, box);
    if (is_gathered_) return add_gathered(totals, data, rows, columns);
    add_runs(totals, {data, rows.step, rows.size, columns.size});
  }

  void add_runs(std::byte* totals, const Runs& runs) const {
    if (way_ == Way::kTogether) return fold_.together(totals, runs);
    if (way_ == Way::kJoined) return add_joined(totals, runs);
    (way_ == Way::kAcross ? fold_.across : fold_.down)(totals, runs);
  }

  /// Each of the joined rows has totals of its own until the end.
  [[gnu::noinline]] void add_joined(std::byte* totals, const Runs& runs) const {
    const auto [data, pitch, rows, columns] = runs;
    const int64_t row_bytes = columns * size_of(fold_.total);
    Totals joined;
    std::byte* own = joined.bytes.data();
    fold_.start(own, kJoinedRows * columns);
    // A thread that has only some of the columns takes the rows apart, and gets the same totals.
    const int64_t at_once = pitch == columns * kept_step_ ? kJoinedRows : 1;
    for (int64_t row = 0; row < kJoinedRows; row += at_once) {
      fold_.down(own + row * row_bytes,
                 {data + row * pitch, kJoinedRows * pitch, rows / kJoinedRows, at_once * columns});
    }
    for (int64_t half = kJoinedRows / 2; half > 0; half /= 2) {
      fold_.merge(own, own + half * row_bytes, half * columns);
    }
    const int64_t rest = rows % kJoinedRows;
    fold_.down(own, {data + (rows - rest) * pitch, pitch, rest, columns});
    fold_.merge(totals, own, columns);
  }

  [[gnu::noinline]] void add_gathered(std::byte* totals, std::byte* data, Span rows,
                                      Span columns) const {
    alignas(kCacheLine) std::array<std::byte, kBufferBytes> buffer;
    const std::array strides{rows.step / size_of(stored_), columns.step / size_of(stored_)};
    for (int64_t row = 0; row < rows.size; row += tile_rows_) {
      for (int64_t column = 0; column < columns.size; column += tile_columns_) {
        const int64_t height = std::min(tile_rows_, rows.size - row);
        const int64_t width = std::min(tile_columns_, columns.size - column);
        std::byte* corner = data + row * rows.step + column * columns.step;
        if (stored_ == fold_.element) {
          const int64_t unit = size_of(stored_);
          mover_({{buffer.data(), corner},
                  {width, {unit, columns.step}},
                  {height, {width * unit, rows.step}}},
                 unit);
        } else {
          copy({height, width}, {buffer.data(), {width, 1}, fold_.element},
               {corner, strides, stored_});
        }
        if (way_ == Way::kTogether) {
          add_runs(totals, {buffer.data(), 0, 1, height * width});
        } else {
          add_runs(totals + (way_ == Way::kAcross ? row : column) * size_of(fold_.total),
                   {buffer.data(), width * size_of(fold_.element), height, width});
        }
      }
    }
  }

  const Fold& fold_;
  ScalarType stored_;
  int64_t kept_step_;
  Way way_;
  /// Whether the elements must pass through a buffer to become dense runs of the fold's dtype.
  bool is_gathered_;
  /// For those that need no converting.
  RowMover mover_;
  int64_t tile_columns_;
  int64_t tile_rows_;
};

size_t longest_axis(const Plan& plan, size_t first = 0) {
  size_t longest = first;
  for (size_t a = first + 1; a < plan.rank(); ++a) {
    if (plan.axis(a).size > plan.axis(longest).size) longest = a;
  }
  return longest;
}

/// Puts a long axis in place of a first one that is too short for a vector loop.
void prefer_long_axes(Plan& kept, Plan& reduced, const Fold& fold) {
  if (reduced.rank() > 1 && reduced.axis(0).size < kShortAxis) {
    // The rows of a lone total share one vector.
    const bool stays_first =
        kept.rank() == 0 && fills_vector({reduced.axis(0).size, reduced.axis(0).steps[0]}, fold);
    const size_t place = stays_first ? 1 : 0;
    reduced.insert_axis(place, reduced.take_axis(longest_axis(reduced, place)));
  }
  if (kept.rank() < 2 || kept.axis(0).size >= kShortAxis) return;
  if (fills_vector({kept.axis(0).size, kept.axis(0).steps[1]}, fold)) return;
  const size_t longest = longest_axis(kept);
  const Axis& run = reduced.axis(0);
  const bool gathers_little =
      run.steps[0] != size_of(fold.element) && run.size * kept.axis(0).size < 2 * kLongRow;
  if (is_short(run.size, fold) || gathers_little || kept.axis(longest).steps[1] < run.steps[0]) {
    kept.insert_axis(0, kept.take_axis(longest));
  }
}

/// Moves dense totals to the block's operand 0.
void store_totals(const Block& block, ScalarType dtype, std::byte* totals, ScalarType total) {
  const int64_t unit = size_of(dtype);
  const int64_t width = block.inner.size;
  if (dtype != total && block.outer.size == 1 && (width == 1 || block.inner.steps[0] == unit)) {
    return cast_run(block.data[0], dtype, totals, total, width);
  }
  copy({block.outer.size, width},
       {block.data[0], {block.outer.steps[0] / unit, block.inner.steps[0] / unit}, dtype},
       {totals, {width, 1}, total});
}

/// `outputs` walks the kept dims of the target and the source, and `reduced` the source's others.
void reduce_planned(Plan& outputs, Plan& reduced, ScalarType target, ScalarType source,
                    const Fold& fold, double divisor) {
  prefer_long_axes(outputs, reduced, fold);

  const Box whole(reduced);
  const Axis row = outputs.axis(0);
  const Reducer reducer(fold, source, {row.size, row.steps[1]}, whole);
  const int64_t total_size = size_of(fold.total);
  // Totals that cross the rows are written in runs too, where that is much of the work.
  const bool crosses = whole.count < kShortAxis && row.size >= kShortAxis &&
                       row.steps[0] >= kCacheLine && outputs.turn_to_crossing(0);
  const int64_t columns = std::min(row.size, crosses ? kLongRow : kTotalsBytes / total_size);
  outputs.tile(columns, kTotalsBytes / total_size / columns);
  const bool has_few_totals = outputs.numel() < kFewTotals;

  const auto reduce_block = [&](const Block& block) {
    const int64_t width = block.inner.size;
    Totals totals;
    Box box = whole;
    box.data = block.data[1];
    if (has_few_totals) {
      for (int64_t r = 0; r < block.outer.size; ++r, box.data += block.outer.steps[1]) {
        reducer.fill_parallel(totals.bytes.data() + r * width * total_size, width, box);
      }
    } else {
      reducer.fill_rows(totals.bytes.data(), width, box, {block.outer.size, block.outer.steps[1]});
    }
    if (divisor != 1) {
      divide_totals(totals.bytes.data(), fold.total, block.outer.size * width, divisor);
    }
    store_totals(block, target, totals.bytes.data(), fold.total);
  };
  if (has_few_totals) return outputs.run(reduce_block);
  outputs.run_parallel(reduce_block,
                       {divide_up(saturating_product(whole.count, reducer.element_cost()),
                                  size_of(target) + size_of(source))});
}

bool has_many_short_rows(const Plan& outputs) {
  return outputs.rank() > 2 && outputs.numel() >= 12 * outputs.axis(longest_axis(outputs)).size;
}

/// From a copy with the reduced dims first, and the others as one row in the target's order.
void reduce_packed(IntArrayRef sizes, IntArrayRef kept, const Strided& target,
                   const Strided& source, const Fold& fold, double divisor) {
  const int64_t totals = count_of(kept);
  DimVector strides(target.strides);
  int64_t count = totals;
  for (size_t d = sizes.size(); d-- > 0;) {
    if (kept[d] == 1) strides[d] = std::exchange(count, count * sizes[d]);
  }
  Scratch scratch;
  std::byte* packed = scratch.reserve(count, size_of(source.dtype));
  copy(sizes, {packed, strides, source.dtype}, source);
  Plan outputs(totals, {{target.data, 1, target.dtype}, {packed, 1, source.dtype}});
  Plan reduced(count / totals, {{packed, totals, source.dtype}});
  reduce_planned(outputs, reduced, target.dtype, source.dtype, fold, divisor);
}

}  // namespace

void reduce(IntArrayRef sizes, IntArrayRef kept, const Strided& target, const Strided& source,
            const Fold& fold, double divisor) {
  DimVector reduced_sizes(sizes);
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (kept[d] > 1) reduced_sizes[d] = 1;
  }
  Plan outputs(kept, {target, source}, Order::Source);
  Plan reduced(reduced_sizes, {source});
  if (has_many_short_rows(outputs) && outputs.numel() * reduced.numel() <= kFewInShortRows) {
    return reduce_packed(sizes, kept, target, source, fold, divisor);
  }
  const int64_t row = outputs.axis(0).size;
  if (outputs.rank() < 2 || row >= kLongRow || Plan(kept, {source}).axis(0).size <= row) {
    return reduce_planned(outputs, reduced, target.dtype, source.dtype, fold, divisor);
  }
  // Only the target's layout cuts the rows short, so the totals are made in the source's order.
  DimVector strides(kept.size());
  int64_t count = 1;
  for (const int64_t d : stride_order(kept, {source.strides})) {
    strides[d] = std::exchange(count, count * kept[d]);
  }
  Scratch scratch;
  const Strided totals{scratch.reserve(count, size_of(target.dtype)), strides, target.dtype};
  Plan merged(kept, {totals, source}, Order::Source);
  reduce_planned(merged, reduced, target.dtype, source.dtype, fold, divisor);
  copy(kept, target, totals);
}

}  // namespace strided::kernels
