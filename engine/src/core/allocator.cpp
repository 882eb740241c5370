#include "core/allocator.hpp"

#include <sys/mman.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <utility>

#include "core/require.hpp"

namespace strided {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;
/// From this size on, huge pages waste little and spare most page faults.
constexpr size_t kLeastForHugePages = 2 * kHugePage;

// A block that is kept would hide a use after its release from the sanitizer, and the slack at a
// block's end would hide an overrun.
#ifdef __SANITIZE_ADDRESS__
constexpr bool kKeepsFreed = false;
void forbid_slack(void* block, size_t used, size_t size) {
  ASAN_POISON_MEMORY_REGION(static_cast<std::byte*>(block) + used, size - used);
}
#else
constexpr bool kKeepsFreed = true;
void forbid_slack(void* /*block*/, size_t /*used*/, size_t /*size*/) {}
#endif

/// It lies just ahead of the bytes that it describes.
struct Header {
  void* allocation;
  size_t capacity;
};

Header header_of(const std::byte* data) {
  Header header;
  std::memcpy(&header, data - sizeof header, sizeof header);
  return header;
}

/// Null if there is no memory. Aligning by hand keeps to malloc's fast path, and the slack of a
/// large block is never touched, so it takes only addresses.
std::byte* allocate_fresh(size_t nbytes) {
  const size_t alignment = nbytes >= kLeastForHugePages ? kHugePage : kCacheLine;
  if (nbytes > PTRDIFF_MAX - 2 * kHugePage) return nullptr;
  const Header header{std::malloc(sizeof(Header) + alignment + nbytes), nbytes};
  if (!header.allocation) return nullptr;
  std::byte* data = static_cast<std::byte*>(header.allocation) + sizeof header;
  const size_t padding = -reinterpret_cast<uintptr_t>(data) & (alignment - 1);
  forbid_slack(data, padding + nbytes, alignment + nbytes);
  data += padding;
  std::memcpy(data - sizeof header, &header, sizeof header);
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(data, nbytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  return data;
}

/// The latest large blocks to be freed. malloc hands those back to the system, and faulting their
/// pages in again takes longer than a copy into them. Nobody waits for the lock, so neither a busy
/// thread nor a fork can hold anyone up.
class FreedBlocks {
 public:
  static constexpr size_t kLeastBytes = size_t{256} << 10;

  std::byte* take(size_t nbytes) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return nullptr;
    for (size_t i = count_; i-- > 0;) {
      const size_t capacity = header_of(blocks_[i]).capacity;
      if (capacity >= nbytes && capacity - nbytes <= nbytes / 8) return remove(i);
    }
    return nullptr;
  }

  bool keep(std::byte* data, size_t capacity) {
    if (capacity > kMostBytes) return false;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return false;
    while (count_ == blocks_.size() || bytes_ + capacity > kMostBytes) free_oldest();
    blocks_[count_++] = data;
    bytes_ += capacity;
    return true;
  }

  void clear() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    while (lock && count_ > 0) free_oldest();
  }

 private:
  static constexpr size_t kMostBytes = kKeepsFreed ? size_t{256} << 20 : 0;

  std::byte* remove(size_t index) {
    std::byte* data = blocks_[index];
    std::copy(blocks_.begin() + index + 1, blocks_.begin() + count_, blocks_.begin() + index);
    --count_;
    bytes_ -= header_of(data).capacity;
    return data;
  }
  void free_oldest() { std::free(header_of(remove(0)).allocation); }

  std::mutex mutex_;
  std::array<std::byte*, 8> blocks_{};
  size_t count_ = 0;
  size_t bytes_ = 0;
};

/// Never destroyed, as a static tensor may outlive any other static.
FreedBlocks& freed_blocks() {
  static auto* const blocks = new FreedBlocks;
  return *blocks;
}

/// It lies just ahead of a small block's bytes, and the two fill a whole number of lines.
struct alignas(16) SmallHeader {
  SmallHeader* next_freed;
  size_t lines;
};

/// One thread's freed small blocks of one size. A view costs little besides malloc and free.
struct SmallList {
  SmallHeader* first;
  /// How many more it may keep: none before the thread's first allocation, and after its end.
  int room;

  SmallHeader* pop() {
    SmallHeader* header = first;
    first = header->next_freed;
    ++room;
    return header;
  }
};

constexpr int kMostSmallKept = kKeepsFreed ? 32 : 0;
thread_local std::array<SmallList, (sizeof(SmallHeader) + kMostSmallBytes) / kCacheLine + 1>
    small_lists{};

struct SmallListsOwner {
  SmallListsOwner() { small_lists.fill({nullptr, kMostSmallKept}); }
  ~SmallListsOwner() {
    for (SmallList& list : small_lists) {
      while (list.first) ::operator delete(list.pop());
      list.room = 0;
    }
  }
};

[[gnu::noinline]] void* allocate_small_fresh(size_t lines) {
  thread_local const SmallListsOwner owner;
  return new (::operator new(lines * kCacheLine)) SmallHeader{nullptr, lines} + 1;
}

}  // namespace

void* allocate_small(size_t nbytes) {
  const size_t lines = (sizeof(SmallHeader) + nbytes + kCacheLine - 1) / kCacheLine;
  SmallList& list = small_lists[lines];
  void* data = list.first ? list.pop() + 1 : allocate_small_fresh(lines);
  forbid_slack(data, nbytes, lines * kCacheLine - sizeof(SmallHeader));
  return data;
}

void free_small(void* data) noexcept {
  SmallHeader* header = static_cast<SmallHeader*>(data) - 1;
  SmallList& list = small_lists[header->lines];
  if (list.room == 0) return ::operator delete(header);
  --list.room;
  header->next_freed = std::exchange(list.first, header);
}

std::byte* allocate_bytes(size_t nbytes) {
  std::byte* data = nbytes >= FreedBlocks::kLeastBytes ? freed_blocks().take(nbytes) : nullptr;
  if (!data) data = allocate_fresh(nbytes);
  if (!data) {
    freed_blocks().clear();
    data = allocate_fresh(nbytes);
  }
  require(data != nullptr, "can't allocate memory: you tried to allocate {} bytes", nbytes);
  return data;
}

void free_bytes(std::byte* data) noexcept {
  const Header header = header_of(data);
  if (header.capacity < FreedBlocks::kLeastBytes || !freed_blocks().keep(data, header.capacity)) {
    std::free(header.allocation);
  }
}

}  // namespace strided
