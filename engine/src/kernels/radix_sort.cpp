#include "kernels/radix_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "kernels/parallel.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kFewItems = 16;
/// Up to this many items, or past this many passes, one pass into buckets is the faster.
constexpr int64_t kMostBucketed = 256;
constexpr int kMostPasses = 4;
/// More buckets would not stay in the first cache as they fill.
constexpr int kMostBucketBits = 11;
/// Sorting an item takes at least as long as moving this many bytes.
constexpr int64_t kItemCost = 32;

/// Quick if each item is near its place already.
template <class Item>
void sort_by_insertion(Item* items, int64_t count) {
  for (int64_t i = 1; i < count; ++i) {
    const Item item = items[i];
    int64_t place = i;
    for (; place > 0 && item.key < items[place - 1].key; --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

/// One pass for each byte that has `varying` bits, from the lowest.
template <class Item>
Item* sort_by_bytes(Item* items, Item* spare, int64_t count, uint64_t varying) {
  using Places = std::array<decltype(Item::index), 256>;
  const int parts = threads_for(count, kItemCost);
  std::vector<Places> places(parts);
  for (; varying != 0; std::swap(items, spare)) {
    const int shift = std::countr_zero(varying);
    varying &= ~(uint64_t{0xff} << shift);
    const auto each_item = [&](auto visit) {
      run_parts(parts, [&, shift](int part) {
        Places own = places[part];
        const Item* const end = items + count * (part + 1) / parts;
        for (const Item* item = items + count * part / parts; item != end; ++item) {
          visit(*item, own[item->key >> shift & 0xff]);
        }
        places[part] = own;
      });
    };
    std::ranges::fill(places, Places{});
    each_item([](Item /*item*/, auto& place) { ++place; });
    decltype(Item::index) start = 0;
    for (size_t digit = 0; digit < 256; ++digit) {
      for (Places& own : places) start += std::exchange(own[digit], start);
    }
    each_item([spare](Item item, auto& place) { spare[place++] = item; });
  }
  return items;
}

/// Deals the items into buckets by the first bits in which their keys differ, and sorts each.
template <class Item>
Item* sort_by_buckets(Item* items, Item* spare, int64_t count) {
  auto least = items[0].key;
  auto most = least;
  for (int64_t i = 1; i < count; ++i) {
    least = std::min(least, items[i].key);
    most = std::max(most, items[i].key);
  }
  const int bits = std::min<int>(std::bit_width<uint64_t>(count), kMostBucketBits);
  const int shift = std::max(static_cast<int>(std::bit_width(most - least)) - bits, 0);
  const auto bucket_of = [=](const Item& item) { return (item.key - least) >> shift; };
  using Place = decltype(Item::index);
  std::vector<Place> ends(((most - least) >> shift) + 1);
  for (int64_t i = 0; i < count; ++i) ++ends[bucket_of(items[i])];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), Place{0});
  for (int64_t i = 0; i < count; ++i) {
    const Item item = items[i];
    spare[ends[bucket_of(item)]++] = item;
  }
  if (shift == 0) return spare;
  // Each thread takes the buckets that end in its share.
  parallel_for(count, kItemCost, [&](int64_t begin, int64_t end) {
    auto bucket = std::ranges::upper_bound(ends, static_cast<Place>(begin));
    int64_t start = bucket == ends.begin() ? 0 : bucket[-1];
    // Small buckets that follow each other are finished together.
    int64_t done = start;
    for (; bucket != ends.end() && std::cmp_less_equal(*bucket, end); start = *bucket++) {
      const int64_t size = *bucket - start;
      if (size <= kFewItems) continue;
      sort_by_insertion(spare + done, start - done);
      const Item* sorted = radix_sort(spare + start, items + start, size);
      if (sorted != spare + start) std::copy_n(sorted, size, spare + start);
      done = start + size;
    }
    sort_by_insertion(spare + done, start - done);
  });
  return spare;
}

}  // namespace

template <class Key, class Index>
Item<Key, Index>* radix_sort(Item<Key, Index>* items, Item<Key, Index>* spare, int64_t count) {
  if (count <= kFewItems) {
    sort_by_insertion(items, count);
    return items;
  }
  Key varying = 0;
  for (int64_t i = 1; i < count; ++i) varying |= items[i].key ^ items[0].key;
  if (varying == 0) return items;
  const int span = static_cast<int>(std::bit_width(varying)) - std::countr_zero(varying);
  return count <= kMostBucketed || span > 8 * kMostPasses
             ? sort_by_buckets(items, spare, count)
             : sort_by_bytes(items, spare, count, varying);
}

using NarrowItem = Item<uint32_t, uint32_t>;
using FarItem = Item<uint32_t, uint64_t>;
using WideItem = Item<uint64_t, uint64_t>;
template NarrowItem* radix_sort(NarrowItem*, NarrowItem*, int64_t);
template FarItem* radix_sort(FarItem*, FarItem*, int64_t);
template WideItem* radix_sort(WideItem*, WideItem*, int64_t);

}  // namespace strided::kernels
