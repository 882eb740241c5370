#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace strided::detail {

/// A count that is born at 1 and that any thread may change. An atomic read-modify-write costs as
/// much as the rest of a view, so the thread that made the count adds to it without one, in a part
/// that no other writes, and the last owner lets go without one.
class References {
 public:
  References() : maker_(this_thread()), by_maker_(0), rest_(1) {}

  void add() {
    if (maker_ == this_thread()) {
      by_maker_.store(by_maker_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    } else {
      rest_.fetch_add(1, std::memory_order_relaxed);
    }
  }

  /// True for the last owner. An addition that this thread cannot see yet was made through a handle
  /// whose release it cannot see either, so the sum is 1 only when there is no other handle.
  bool drop() {
    uint32_t rest = rest_.load(std::memory_order_acquire);
    do {
      if (rest + by_maker_.load(std::memory_order_relaxed) == 1) return true;
    } while (!rest_.compare_exchange_weak(rest, rest - 1, std::memory_order_acq_rel));
    return false;
  }

 private:
  static const void* this_thread() {
    static thread_local constinit char mark = 0;
    return &mark;
  }

  const void* maker_;
  /// Both wrap around. Their sum is the count.
  std::atomic<uint32_t> by_maker_;
  std::atomic<uint32_t> rest_;
};

/// Shared ownership of a T that has `References references` and a static `destroy`.
template <class T>
class Counted {
 public:
  Counted() = default;
  explicit Counted(T* adopted) : object_(adopted) {}
  Counted(const Counted& other) : object_(other.object_) {
    if (object_) object_->references.add();
  }
  Counted(Counted&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Counted& operator=(Counted other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Counted() {
    if (object_ && object_->references.drop()) T::destroy(object_);
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }

 private:
  T* object_ = nullptr;
};

}  // namespace strided::detail
