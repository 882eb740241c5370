#pragma once

#include <cstddef>
#include <cstdint>

#include "core/allocator.hpp"
#include "kernels/move.hpp"
#include "layout/extent.hpp"

namespace strided::kernels {

/// Uninitialised working memory, which is on the stack if it is small.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (heap_) free_bytes(heap_);
  }

  /// Room for `count` items of `size` bytes. What was there before is lost.
  std::byte* reserve(int64_t count, int64_t size) {
    const int64_t nbytes = dense_nbytes({count}, size);
    if (nbytes > capacity_) {
      std::byte* larger = allocate_bytes(nbytes);
      if (heap_) free_bytes(heap_);
      heap_ = larger;
      capacity_ = nbytes;
    }
    return heap_ ? heap_ : local_;
  }
  template <class T>
  T* reserve(int64_t count) {
    return reinterpret_cast<T*>(reserve(count, sizeof(T)));
  }

 private:
  static constexpr int64_t kLocalBytes = int64_t{16} << 10;

  alignas(kCacheLine) std::byte local_[kLocalBytes];
  std::byte* heap_ = nullptr;
  int64_t capacity_ = kLocalBytes;
};

}  // namespace strided::kernels
