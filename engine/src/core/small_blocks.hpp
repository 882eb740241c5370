#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

// Memory for headers and short runs of elements. A view costs little besides its allocation, so
// each thread keeps a few freed blocks of each size.
namespace strided {

inline constexpr size_t kMostSmallBytes = 560;

namespace small_blocks {

inline constexpr size_t kGrain = 16;

struct Freed {
  Freed* next;
};

struct List {
  Freed* first;
  /// How many more it may keep: none before the thread's first allocation, and after its end.
  int room;

  Freed* pop() {
    ++room;
    return std::exchange(first, first->next);
  }
};

constexpr size_t grains_in(size_t nbytes) { return (nbytes + kGrain - 1) / kGrain; }

using Lists = std::array<List, grains_in(kMostSmallBytes) + 1>;
extern thread_local constinit Lists lists;

void* allocate_fresh(size_t nbytes);

}  // namespace small_blocks

/// From 1 to kMostSmallBytes, aligned as by `new`.
inline void* allocate_small(size_t nbytes) {
  small_blocks::List& list = small_blocks::lists[small_blocks::grains_in(nbytes)];
  return list.first ? list.pop() : small_blocks::allocate_fresh(nbytes);
}

/// `nbytes` is as it was for `allocate_small`, which any thread may have called.
inline void free_small(void* data, size_t nbytes) noexcept {
  small_blocks::List& list = small_blocks::lists[small_blocks::grains_in(nbytes)];
  if (list.room == 0) return ::operator delete(data);
  --list.room;
  list.first = new (data) small_blocks::Freed{list.first};
}

}  // namespace strided
