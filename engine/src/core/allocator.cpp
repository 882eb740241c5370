#include "core/allocator.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <new>

#include "core/require.hpp"
#include "core/sanitizer.hpp"

namespace strided {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;
/// From this size on, huge pages waste little and spare most page faults.
constexpr size_t kLeastForHugePages = 2 * kHugePage;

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
  // What `new` gives is aligned for a header already, so the header and the slack fit in
  // `alignment`.
  static_assert(sizeof(Header) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
  const Header header{::operator new(alignment + nbytes, std::nothrow), nbytes};
  if (!header.allocation) return nullptr;
  std::byte* data = static_cast<std::byte*>(header.allocation) + sizeof header;
  const size_t padding = -reinterpret_cast<uintptr_t>(data) & (alignment - 1);
  forbid_slack(header.allocation, sizeof header + padding + nbytes, alignment + nbytes);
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
  void free_oldest() { ::operator delete(header_of(remove(0)).allocation); }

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

}  // namespace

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
    ::operator delete(header.allocation);
  }
}

}  // namespace strided
