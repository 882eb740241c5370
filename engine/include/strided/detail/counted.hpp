#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace strided::detail {

/// Shared ownership of a T that has a `references` member, born at 1, and a static `destroy`.
/// Half the size of a shared_ptr, and the last owner lets go without an atomic write.
template <class T>
class Counted {
 public:
  Counted() = default;
  explicit Counted(T* adopted) : object_(adopted) {}
  Counted(const Counted& other) : object_(other.object_) {
    if (object_) object_->references.fetch_add(1, std::memory_order_relaxed);
  }
  Counted(Counted&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Counted& operator=(Counted other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Counted() {
    if (object_ && (object_->references.load(std::memory_order_acquire) == 1 ||
                    object_->references.fetch_sub(1, std::memory_order_acq_rel) == 1)) {
      T::destroy(object_);
    }
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }

 private:
  T* object_ = nullptr;
};

}  // namespace strided::detail
