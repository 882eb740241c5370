#include "core/small_blocks.hpp"

#include "core/sanitizer.hpp"

namespace strided::small_blocks {
namespace {

constexpr int kMostKept = kKeepsFreed ? 32 : 0;

struct ListsOwner {
  ListsOwner() { lists.fill({nullptr, kMostKept}); }
  ~ListsOwner() {
    for (List& list : lists) {
      while (list.first) ::operator delete(list.pop());
      list.room = 0;
    }
  }
};

}  // namespace

thread_local constinit Lists lists{};

void* allocate_fresh(size_t nbytes) {
  thread_local const ListsOwner owner;
  const size_t rounded = grains_in(nbytes) * kGrain;
  void* block = ::operator new(rounded);
  forbid_slack(block, nbytes, rounded);
  return block;
}

}  // namespace strided::small_blocks
