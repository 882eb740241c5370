#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "strided/detail/counted.hpp"

namespace strided {

namespace detail {

struct alignas(16) StorageImpl {
  References references;
  bool resizable = true;
  /// How many bytes follow this struct in its allocation: a few elements, or a deleter.
  uint16_t inline_bytes = 0;
  std::byte* data = nullptr;
  size_t nbytes = 0;
  /// Frees `data`. Null when the bytes follow this struct in one allocation, or are only borrowed.
  void (*release)(StorageImpl&) = nullptr;

  static void destroy(StorageImpl* storage) noexcept;
};

}  // namespace detail

/// A counted handle to the bytes that a tensor and all of its views share.
class Storage {
 public:
  /// `nbytes` uninitialised bytes. Throws RuntimeError if they cannot be had.
  explicit Storage(size_t nbytes);
  /// Someone else's bytes. `deleter`, if given, is called with `data` when the last handle goes.
  Storage(void* data, size_t nbytes, std::function<void(void*)> deleter);

  const void* data() const { return impl_->data; }
  void* mutable_data() const { return impl_->data; }
  size_t nbytes() const { return impl_->nbytes; }
  bool resizable() const { return impl_->resizable; }
  bool is_alias_of(const Storage& other) const { return identity() == other.identity(); }
  /// The same for all handles to one storage, and for no other that is alive.
  const void* identity() const { return impl_.get(); }

  /// Grows to at least `nbytes` for every handle, keeping the contents. Pointers to the old bytes
  /// dangle. Throws RuntimeError if the bytes are someone else's.
  void reserve(size_t nbytes) const;

 private:
  detail::Counted<detail::StorageImpl> impl_;
};

}  // namespace strided
