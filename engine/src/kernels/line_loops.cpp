// The vector loops that kernels/lines.hpp declares.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

#include "kernels/folds.hpp"
#include "kernels/lines.hpp"
#include "kernels/scratch.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/line_loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/series-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

/// Lines with any steps, one from each element of a block.
struct SteppedLines {
  ScalarType dtype;
  const Block& starts;
  const Axis& line;
};

template <class T, class Sum>
void running_sums_of(const SteppedLines& lines) {
  const Block starts = lines.starts;
  const Axis line = lines.line;
  for (int64_t row = 0; row < starts.outer.size; ++row) {
    for (int64_t column = 0; column < starts.inner.size; ++column) {
      std::byte* values = starts.at(0, row, column);
      const std::byte* source = starts.at(1, row, column);
      Sum sum{};
#pragma GCC unroll 2
      for (int64_t i = 0; i < line.size; ++i) {
        sum += element_at<T>(source + i * line.steps[1], 0);
        store_element(static_cast<T>(sum), values + i * line.steps[0]);
      }
    }
  }
}

template <class T, class Sum>
void running_sums_of(const Columns& columns) {
  std::array<std::byte, Columns::kMostCount * sizeof(Sum)> room;
  std::byte* sums = room.data();
  std::fill_n(sums, columns.count * sizeof(Sum), std::byte{0});
  for (int64_t row = 0; row < columns.length; ++row) {
    const std::byte* source = columns.source + row * columns.source_pitch;
    std::byte* values = columns.values + row * columns.values_pitch;
    each_index<Sum>(columns.count, [=](int64_t i) HWY_ATTR {
      const Sum sum = element_at<Sum>(sums, i) + static_cast<Sum>(element_at<T>(source, i));
      store_element(sum, sums + i * sizeof(Sum));
      store_element(static_cast<T>(sum), values + i * sizeof(T));
    });
  }
}

void running_sums_in(const auto& tile, bool widens) {
  using Wide = std::complex<double>;
  // Unsigned, so that it wraps.
  if (tile.dtype == kLong) return running_sums_of<uint64_t, uint64_t>(tile);
  if (tile.dtype == kDouble) return running_sums_of<double, double>(tile);
  if (tile.dtype == kComplexFloat) return running_sums_of<std::complex<float>, Wide>(tile);
  if (tile.dtype == kComplexDouble) return running_sums_of<Wide, Wide>(tile);
  widens ? running_sums_of<float, double>(tile) : running_sums_of<float, float>(tile);
}

void line_sums_kernel(const Block& starts, const Axis& line, ScalarType dtype, bool widens) {
  running_sums_in(SteppedLines{dtype, starts, line}, widens);
}
void column_sums_kernel(const Columns& columns, bool widens) { running_sums_in(columns, widens); }

/// One total for each of the lines, which lie at `data`.
void fold_lines(Combine combine, const Lines& lines, const std::byte* data, std::byte* totals) {
  const Fold& fold = fold_for(combine, lines.dtype);
  const auto pitch = lines.length * static_cast<int64_t>(elementSize(lines.dtype));
  fold.start(totals, lines.count);
  fold.across(totals, {data, pitch, lines.count, lines.length});
}

/// `values[i] = change(from[i], operand)` along a line. `from` may be `values`.
template <class T, class Change>
HWY_INLINE void change_line(std::byte* values, const std::byte* from, int64_t length, T operand,
                            Change change) {
  const hn::ScalableTag<T> d;
  const hn::CappedTag<T, 1> one;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
  for (; i + lanes <= length; i += lanes) {
    store(change(load(d, from + i * sizeof(T)), hn::Set(d, operand)), d, values + i * sizeof(T));
  }
  for (; i < length; ++i) {
    store(change(load(one, from + i * sizeof(T)), hn::Set(one, operand)), one,
          values + i * sizeof(T));
  }
}

/// `values[i] = change(from[i], others[i])` along a row. Any two may be the same.
template <class T, class Change>
HWY_INLINE void change_row(T* values, const T* from, const T* others, int64_t count,
                           Change change) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    hn::StoreU(change(hn::LoadU(d, from + i), hn::LoadU(d, others + i)), d, values + i);
  }
  if (const int64_t rest = count - i; rest > 0) {
    hn::StoreN(change(hn::LoadN(d, from + i, rest), hn::LoadN(d, others + i, rest)), d, values + i,
               rest);
  }
}

template <class V>
HWY_INLINE V exponential(V x) {
  return apply_to_vectors<Exp>(hn::DFromV<V>(), x);
}

/// Each pass takes all the lines, so that short ones still fill the vectors of the costly pass.
template <class T>
void softmax_of(const Lines& lines) {
  const int64_t pitch = lines.length * sizeof(T);
  Scratch scratch;
  std::byte* totals = scratch.reserve(lines.count, sizeof(double));

  fold_lines(Combine::Largest, lines, lines.source, totals);
  for (int64_t line = 0; line < lines.count; ++line) {
    change_line(lines.values + line * pitch, lines.source + line * pitch, lines.length,
                element_at<T>(totals, line),
                [](auto x, auto top) HWY_ATTR { return hn::Sub(x, top); });
  }
  auto* all = reinterpret_cast<T*>(lines.values);
  change_row(all, all, all, lines.count * lines.length,
             [](auto x, auto /*same*/) HWY_ATTR { return exponential(x); });
  fold_lines(Combine::Sum, lines, lines.values, totals);
  for (int64_t line = 0; line < lines.count; ++line) {
    std::byte* values = lines.values + line * pitch;
    change_line(values, values, lines.length, static_cast<T>(1 / element_at<double>(totals, line)),
                [](auto x, auto scale) HWY_ATTR { return hn::Mul(x, scale); });
  }
}

template <class T>
void softmax_of(const Columns& columns) {
  const auto [dtype, count, length, source, source_pitch, values, values_pitch, kept, indices] =
      columns;
  std::array<T, Columns::kMostCount> operands;
  std::array<double, Columns::kMostCount> sums;
  const auto fold_down = [&](Combine combine, const std::byte* data, int64_t pitch, void* totals) {
    const Fold& fold = fold_for(combine, columns.dtype);
    fold.start(static_cast<std::byte*>(totals), columns.count);
    fold.down(static_cast<std::byte*>(totals), {data, pitch, columns.length, columns.count});
  };

  fold_down(Combine::Largest, source, source_pitch, operands.data());
  for (int64_t row = 0; row < length; ++row) {
    change_row(reinterpret_cast<T*>(values + row * values_pitch),
               reinterpret_cast<const T*>(source + row * source_pitch), operands.data(), count,
               [](auto x, auto top) HWY_ATTR { return exponential(hn::Sub(x, top)); });
  }
  fold_down(Combine::Sum, values, values_pitch, sums.data());
  each_index<T>(count, [&](int64_t i) HWY_ATTR { operands[i] = 1 / static_cast<T>(sums[i]); });
  for (int64_t row = 0; row < length; ++row) {
    auto* own = reinterpret_cast<T*>(values + row * values_pitch);
    change_row(own, own, operands.data(), count,
               [](auto x, auto scale) HWY_ATTR { return hn::Mul(x, scale); });
  }
}

void line_softmax_kernel(const Lines& lines) {
  lines.dtype == kFloat ? softmax_of<float>(lines) : softmax_of<double>(lines);
}

void column_softmax_kernel(const Columns& columns) {
  columns.dtype == kFloat ? softmax_of<float>(columns) : softmax_of<double>(columns);
}

/// The line holds `wanted`, which may be NaN.
template <class T>
HWY_INLINE int64_t first_index_of(T wanted, const std::byte* line, int64_t length) {
  int64_t i = 0;
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(wanted)) {
      while (!std::isnan(element_at<T>(line, i))) ++i;
      return i;
    }
  }
  const hn::ScalableTag<T> d;
  for (const int64_t lanes = hn::Lanes(d); i + lanes <= length; i += lanes) {
    const auto found = hn::Eq(load(d, line + i * sizeof(T)), hn::Set(d, wanted));
    if (!hn::AllFalse(d, found)) return i + hn::FindKnownFirstTrue(d, found);
  }
  // From the end and with no branch, since where it lies cannot be predicted.
  int64_t first = i;
  for (int64_t back = length; back-- > i;)
    first = element_at<T>(line, back) == wanted ? back : first;
  return first;
}

template <class T>
void index_extremes(const Lines& lines) {
  for (int64_t line = 0; line < lines.count; ++line) {
    const std::byte* source = lines.source + line * lines.length * sizeof(T);
    const int64_t index = first_index_of(element_at<T>(lines.values, line), source, lines.length);
    lines.indices[line] = index;
    // A zero's sign is that of the first one.
    store_element(element_at<T>(source, index), lines.values + line * sizeof(T));
  }
}

void first_extremes_kernel(const Lines& lines, bool largest) {
  fold_lines(largest ? Combine::Largest : Combine::Smallest, lines, lines.source, lines.values);
  dispatch_ordered(lines.dtype, [&]<class T>(std::type_identity<T>) { index_extremes<T>(lines); });
}

template <class T, bool kLargest>
void index_extremes(const Columns& columns) {
  const hn::ScalableTag<T> d;
  const hn::RebindToSigned<decltype(d)> ints;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  for (int64_t first = 0; first < columns.count; first += kLanes) {
    const int64_t width = std::min(kLanes, columns.count - first);
    const std::byte* source = columns.source + first * sizeof(T);
    auto best = load_elements<T>(d, source, width);
    auto best_row = hn::Zero(ints);
    for (int64_t row = 1; row < columns.length; ++row) {
      const auto next = load_elements<T>(d, source + row * columns.source_pitch, width);
      auto wins = hn::Not(kLargest ? next <= best : next >= best);
      if constexpr (std::is_floating_point_v<T>) wins = hn::AndNot(hn::IsNaN(best), wins);
      best = choose(wins, next, best);
      best_row = choose(hn::RebindMask(ints, wins), hn::Set(ints, row), best_row);
    }
    store_elements<T>(best, d, columns.values + first * sizeof(T), width);
    std::array<hn::TFromD<decltype(ints)>, kLanes> rows;
    hn::StoreU(best_row, ints, rows.data());
    std::copy_n(rows.begin(), width, columns.indices + first);
  }
}

void column_extremes_kernel(const Columns& columns, bool largest) {
  dispatch_ordered(columns.dtype, [&]<class T>(std::type_identity<T>) {
    largest ? index_extremes<T, true>(columns) : index_extremes<T, false>(columns);
  });
}

/// Compares kRows rows, from `first` on, with each other and with those before. Of each two, the
/// one that goes later gains a place.
template <int64_t kRows, class D, class Key>
HWY_INLINE void rank_rows(D d, const Key* keys, Key* ranks, int64_t first) {
  using V = hn::Vec<D>;
  const V one = hn::Set(d, 1);
  V own_keys[kRows];
  V own_ranks[kRows];
  const auto compare = [&](int64_t r, V earlier_key, V& earlier_rank) HWY_ATTR {
    const auto overtakes = own_keys[r] < earlier_key;
    own_ranks[r] = hn::MaskedSubOr(own_ranks[r], overtakes, own_ranks[r], one);
    earlier_rank = hn::MaskedAddOr(earlier_rank, overtakes, earlier_rank, one);
  };
#pragma GCC unroll 4
  for (int64_t r = 0; r < kRows; ++r) {
    own_keys[r] = hn::LoadU(d, keys + (first + r) * kRankedColumns);
    own_ranks[r] = hn::Set(d, first + r);
#pragma GCC unroll 4
    for (int64_t before = 0; before < r; ++before) compare(r, own_keys[before], own_ranks[before]);
  }
  for (int64_t at = 0; at < first * kRankedColumns; at += kRankedColumns) {
    V rank = hn::LoadU(d, ranks + at);
#pragma GCC unroll 4
    for (int64_t r = 0; r < kRows; ++r) compare(r, hn::LoadU(d, keys + at), rank);
    hn::StoreU(rank, d, ranks + at);
  }
#pragma GCC unroll 4
  for (int64_t r = 0; r < kRows; ++r)
    hn::StoreU(own_ranks[r], d, ranks + (first + r) * kRankedColumns);
}

template <class Key>
void rank_keys(const Key* keys, Key* ranks, int64_t length, int64_t width) {
  const hn::CappedTag<Key, kRankedColumns> d;
  for (int64_t column = 0; column < width; column += hn::Lanes(d)) {
    int64_t row = 0;
    for (; row < length % 4; ++row) rank_rows<1>(d, keys + column, ranks + column, row);
    for (; row < length; row += 4) rank_rows<4>(d, keys + column, ranks + column, row);
  }
}

void rank_narrow_kernel(const uint32_t* keys, uint32_t* ranks, int64_t length, int64_t width) {
  rank_keys(keys, ranks, length, width);
}
void rank_wide_kernel(const uint64_t* keys, uint64_t* ranks, int64_t length, int64_t width) {
  rank_keys(keys, ranks, length, width);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(line_sums_kernel);
HWY_EXPORT(column_sums_kernel);
HWY_EXPORT(line_softmax_kernel);
HWY_EXPORT(column_softmax_kernel);
HWY_EXPORT(first_extremes_kernel);
HWY_EXPORT(column_extremes_kernel);
HWY_EXPORT(rank_narrow_kernel);
HWY_EXPORT(rank_wide_kernel);

}  // namespace

void running_sums(const Block& starts, const Axis& line, ScalarType dtype, bool widens) {
  HWY_DYNAMIC_DISPATCH(line_sums_kernel)(starts, line, dtype, widens);
}

void running_sums(const Lines& lines, bool widens) {
  const auto unit = static_cast<int64_t>(elementSize(lines.dtype));
  const int64_t pitch = lines.length * unit;
  // A block has no read-only operands, but this one is only read.
  const Pointers first{lines.values, const_cast<std::byte*>(lines.source)};
  running_sums({first, {lines.count, {pitch, pitch}}, {1, {}}}, {lines.length, {unit, unit}},
               lines.dtype, widens);
}

void running_sums(const Columns& columns, bool widens) {
  HWY_DYNAMIC_DISPATCH(column_sums_kernel)(columns, widens);
}

void softmax(const Lines& lines) { HWY_DYNAMIC_DISPATCH(line_softmax_kernel)(lines); }

void softmax(const Columns& columns) { HWY_DYNAMIC_DISPATCH(column_softmax_kernel)(columns); }

void first_extremes(const Lines& lines, bool largest) {
  HWY_DYNAMIC_DISPATCH(first_extremes_kernel)(lines, largest);
}

void first_extremes(const Columns& columns, bool largest) {
  HWY_DYNAMIC_DISPATCH(column_extremes_kernel)(columns, largest);
}

void rank_columns(const uint32_t* keys, uint32_t* ranks, int64_t length, int64_t width) {
  HWY_DYNAMIC_DISPATCH(rank_narrow_kernel)(keys, ranks, length, width);
}

void rank_columns(const uint64_t* keys, uint64_t* ranks, int64_t length, int64_t width) {
  HWY_DYNAMIC_DISPATCH(rank_wide_kernel)(keys, ranks, length, width);
}

}  // namespace strided::kernels
#endif
