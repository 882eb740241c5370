#pragma once

#include <cstdint>

namespace strided::kernels {

template <class Key, class Index>
struct Item {
  Key key;
  Index index;

  bool operator<(const Item& other) const {
    return key < other.key || (key == other.key && index < other.index);
  }
};

/// Sorts by key, stably, and says whether `items` or `spare`, which has as much room, holds the
/// result. The two types are unsigned, and an Index is no narrower than a Key and holds `count`.
template <class Key, class Index>
Item<Key, Index>* radix_sort(Item<Key, Index>* items, Item<Key, Index>* spare, int64_t count);

}  // namespace strided::kernels
