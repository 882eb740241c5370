#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <memory>
#include <system_error>

namespace stridecheck {

/// Objects that a process shares with the children that it forks afterwards.
template <class T>
class Shared {
 public:
  explicit Shared(size_t count = 1) : count_(count) {
    void* memory =
        mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
    items_ = static_cast<T*>(memory);
    std::uninitialized_value_construct_n(items_, count);
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { munmap(items_, count_ * sizeof(T)); }

  T& operator[](size_t index) const { return items_[index]; }
  T* operator->() const { return items_; }
  T& operator*() const { return *items_; }

 private:
  size_t count_;
  T* items_;
};

}  // namespace stridecheck
