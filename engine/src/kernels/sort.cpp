// The sort that kernels/lines.hpp declares. Values become unsigned keys, so two widths serve all.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/convert.hpp"
#include "kernels/lines.hpp"
#include "kernels/radix_sort.hpp"
#include "kernels/scratch.hpp"

namespace strided::kernels {
namespace {

/// Up to this many kept items are each put straight into their place.
constexpr int64_t kFewItems = 48;
/// If at most one item in this many is kept, those are picked out and the rest never sorted.
constexpr int64_t kInsertedShare = 8;
constexpr int64_t kSelectedShare = 32;

template <class T>
using KeyFor = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

/// Keys order as the values do, with both zeros equal and every NaN last.
template <class T>
KeyFor<T> key_of(T value) {
  using Key = KeyFor<T>;
  constexpr int kTopBit = 8 * sizeof(Key) - 1;
  constexpr Key kSign = Key{1} << kTopBit;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<Key>(value) ^ kSign;
  } else {
    const auto bits = std::bit_cast<Key>(value + T{0});
    return std::isnan(value) ? ~Key{0} : bits ^ (kSign | -(bits >> kTopBit));
  }
}

/// Leaves the `kept` least items, in order, in `best`, which has room for `room`.
template <class Item, class Source>
void select_least(Item* best, int64_t room, int64_t kept, int64_t count, Source item_at) {
  int64_t held = 0;
  for (; held < kept; ++held) best[held] = item_at(held);
  auto bar = std::max_element(best, best + kept)->key;
  for (int64_t i = kept; i < count; ++i) {
    const Item item = item_at(i);
    if (item.key >= bar) continue;
    best[held++] = item;
    if (held < room) continue;
    std::nth_element(best, best + kept - 1, best + held);
    bar = best[kept - 1].key;
    held = kept;
  }
  std::partial_sort(best, best + kept, best + held);
}

/// The same for a few, each put straight into its place.
template <class Item, class Source>
void insert_least(Item* best, int64_t kept, int64_t count, Source item_at) {
  const auto insert = [best](int64_t place, Item item) {
    for (; place > 0 && item.key < best[place - 1].key; --place) best[place] = best[place - 1];
    best[place] = item;
  };
  for (int64_t i = 0; i < kept; ++i) insert(i, item_at(i));
  auto bar = best[kept - 1].key;
  for (int64_t i = kept; i < count; ++i) {
    const Item item = item_at(i);
    if (item.key >= bar) continue;
    insert(kept - 1, item);
    bar = best[kept - 1].key;
  }
}

template <class T, class Index>
void sort_lines(const Lines& lines, bool descending) {
  using Key = KeyFor<T>;
  using Entry = Item<Key, Index>;
  const int64_t length = lines.length;
  const int64_t kept = lines.kept;
  const Key flip = descending ? ~Key{0} : 0;
  const bool selects = kept <= length / (kept <= kFewItems ? kInsertedShare : kSelectedShare);
  Scratch scratch;
  auto* items = scratch.reserve<Entry>(2 * (selects ? kept : length));

  for (int64_t line = 0; line < lines.count; ++line) {
    const std::byte* source = lines.source + line * length * sizeof(T);
    const auto item_at = [=](int64_t i) {
      return Entry{key_of(load_element<T>(source + i * sizeof(T))) ^ flip, static_cast<Index>(i)};
    };
    const Entry* sorted = items;
    if (!selects) {
      for (int64_t i = 0; i < length; ++i) items[i] = item_at(i);
      sorted = radix_sort(items, items + length, length);
    } else if (kept <= kFewItems) {
      insert_least(items, kept, length, item_at);
    } else {
      select_least(items, 2 * kept, kept, length, item_at);
    }
    int64_t* indices = lines.indices + line * kept;
    std::byte* values = lines.values + line * kept * sizeof(T);
    for (int64_t i = 0; i < kept; ++i) {
      indices[i] = sorted[i].index;
      std::memcpy(values + i * sizeof(T), source + sorted[i].index * sizeof(T), sizeof(T));
    }
  }
}

template <class T>
void sort_columns(const Columns& columns, bool descending) {
  using Key = KeyFor<T>;
  const Key flip = descending ? ~Key{0} : 0;
  const auto [dtype, count, length, source, source_pitch, values, values_pitch, kept, indices] =
      columns;
  alignas(kCacheLine) std::array<Key, kMostRanked * kRankedColumns> keys;
  alignas(kCacheLine) std::array<Key, kMostRanked * kRankedColumns> ranks;
  std::array<uint8_t, kMostRanked * kRankedColumns> rows;
  for (int64_t first = 0; first < count; first += kRankedColumns) {
    const int64_t width = std::min(kRankedColumns, count - first);
    const std::byte* corner = source + first * sizeof(T);
    if (width < kRankedColumns) std::fill_n(keys.begin(), length * kRankedColumns, 0);
    for (int64_t row = 0; row < length; ++row) {
      for (int64_t c = 0; c < width; ++c) {
        keys[row * kRankedColumns + c] =
            key_of(load_element<T>(corner + row * source_pitch + c * sizeof(T))) ^ flip;
      }
    }
    rank_columns(keys.data(), ranks.data(), length, width);
    for (int64_t row = 0; row < length; ++row) {
      for (int64_t c = 0; c < width; ++c) {
        rows[ranks[row * kRankedColumns + c] * kRankedColumns + c] = row;
      }
    }
    for (int64_t rank = 0; rank < kept; ++rank) {
      for (int64_t c = 0; c < width; ++c) {
        const int64_t row = rows[rank * kRankedColumns + c];
        indices[rank * count + first + c] = row;
        std::memcpy(values + rank * values_pitch + (first + c) * sizeof(T),
                    corner + row * source_pitch + c * sizeof(T), sizeof(T));
      }
    }
  }
}

}  // namespace

void sort(const Columns& columns, bool descending) {
  dispatch_ordered(columns.dtype,
                   [&]<class T>(std::type_identity<T>) { sort_columns<T>(columns, descending); });
}

void sort(const Lines& lines, bool descending) {
  dispatch_ordered(lines.dtype, [&]<class T>(std::type_identity<T>) {
    if constexpr (sizeof(T) == 4) {
      if (std::in_range<uint32_t>(lines.length)) return sort_lines<T, uint32_t>(lines, descending);
    }
    sort_lines<T, uint64_t>(lines, descending);
  });
}

}  // namespace strided::kernels
