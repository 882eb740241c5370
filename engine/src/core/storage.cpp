#include "strided/storage.hpp"

#include <cstring>
#include <memory>
#include <new>
#include <utility>

#include "core/allocator.hpp"
#include "core/require.hpp"
#include "core/small_blocks.hpp"

namespace strided {
namespace {

using detail::StorageImpl;
using Deleter = std::function<void(void*)>;

/// Up to this size the bytes share their header's allocation.
constexpr size_t kMostInlineBytes = 512;
static_assert(sizeof(StorageImpl) + kMostInlineBytes <= kMostSmallBytes);

StorageImpl* make_header(size_t inline_bytes) {
  auto* header = new (allocate_small(sizeof(StorageImpl) + inline_bytes)) StorageImpl;
  header->inline_bytes = static_cast<uint16_t>(inline_bytes);
  return header;
}

void release_allocated(StorageImpl& storage) { free_bytes(storage.data); }

void release_borrowed(StorageImpl& storage) {
  Deleter* deleter = std::launder(reinterpret_cast<Deleter*>(&storage + 1));
  (*deleter)(storage.data);
  std::destroy_at(deleter);
}

}  // namespace

void StorageImpl::destroy(StorageImpl* storage) noexcept {
  if (storage->release) storage->release(*storage);
  free_small(storage, sizeof(StorageImpl) + storage->inline_bytes);
}

Storage::Storage(size_t nbytes) : impl_(make_header(nbytes <= kMostInlineBytes ? nbytes : 0)) {
  if (nbytes > kMostInlineBytes) {
    reserve(nbytes);
  } else if (nbytes > 0) {
    impl_->data = reinterpret_cast<std::byte*>(impl_.get() + 1);
    impl_->nbytes = nbytes;
  }
}

Storage::Storage(void* data, size_t nbytes, Deleter deleter)
    : impl_(make_header(deleter ? sizeof deleter : 0)) {
  impl_->resizable = false;
  impl_->data = static_cast<std::byte*>(data);
  impl_->nbytes = nbytes;
  if (deleter) {
    new (impl_.get() + 1) Deleter(std::move(deleter));
    impl_->release = release_borrowed;
  }
}

void Storage::reserve(size_t nbytes) const {
  if (nbytes <= impl_->nbytes) return;
  require(impl_->resizable, "Trying to resize storage that is not resizable");
  std::byte* larger = allocate_bytes(nbytes);
  if (impl_->nbytes > 0) std::memcpy(larger, impl_->data, impl_->nbytes);
  if (impl_->release) impl_->release(*impl_.get());
  impl_->data = larger;
  impl_->nbytes = nbytes;
  impl_->release = release_allocated;
}

}  // namespace strided
