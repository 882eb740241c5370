#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "strided/array_ref.hpp"

namespace strided {

/// One int64 for each dimension, held without allocating up to rank 6.
class DimVector {
 public:
  using value_type = int64_t;
  using iterator = int64_t*;
  using const_iterator = const int64_t*;

  DimVector() = default;
  explicit DimVector(size_t count, int64_t value = 0) { resize(count, value); }
  explicit DimVector(IntArrayRef items) {
    reserve(items.size());
    for (const int64_t item : items) data_[size_++] = item;
  }
  DimVector(std::initializer_list<int64_t> items) : DimVector(IntArrayRef(items)) {}
  DimVector(const DimVector& other) { assign(other); }
  DimVector(DimVector&& other) noexcept { take(other); }
  DimVector& operator=(const DimVector& other) {
    if (this != &other) assign(other);
    return *this;
  }
  DimVector& operator=(DimVector&& other) noexcept {
    if (this != &other) {
      release();
      take(other);
    }
    return *this;
  }
  ~DimVector() { release(); }

  int64_t* data() { return data_; }
  const int64_t* data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int64_t* begin() { return data_; }
  int64_t* end() { return data_ + size_; }
  const int64_t* begin() const { return data_; }
  const int64_t* end() const { return data_ + size_; }
  int64_t& operator[](size_t index) { return data_[index]; }
  const int64_t& operator[](size_t index) const { return data_[index]; }
  int64_t& back() { return data_[size_ - 1]; }
  const int64_t& back() const { return data_[size_ - 1]; }

  void resize(size_t count, int64_t value = 0) {
    reserve(count);
    for (size_t i = size_; i < count; ++i) data_[i] = value;
    size_ = static_cast<uint32_t>(count);
  }
  void push_back(int64_t value) {
    reserve(size_ + size_t{1});
    data_[size_++] = value;
  }
  void pop_back() { --size_; }
  void insert_at(size_t index, int64_t value) {
    push_back(value);
    for (size_t i = index; i < size_; ++i) {
      const int64_t displaced = data_[i];
      data_[i] = value;
      value = displaced;
    }
  }
  void erase_at(size_t index) {
    int64_t carried = data_[--size_];
    for (size_t i = size_; i > index; --i) {
      const int64_t displaced = data_[i - 1];
      data_[i - 1] = carried;
      carried = displaced;
    }
  }

  friend bool operator==(const DimVector& left, const DimVector& right) {
    return IntArrayRef(left).equals(right);
  }

 private:
  static constexpr size_t kInline = 6;

  bool on_heap() const { return data_ != inline_; }
  void reserve(size_t count) {
    if (count > capacity_) [[unlikely]] {
      grow(count);
    }
  }
  void grow(size_t count);
  void release() {
    if (on_heap()) [[unlikely]] {
      delete[] data_;
    }
  }

  // Copying the whole inline buffer is a few moves; a counted copy would be a call.
  void assign(const DimVector& other) {
    reserve(other.size_);
    if (other.on_heap()) [[unlikely]] {
      std::memcpy(data_, other.data_, other.size_ * sizeof(int64_t));
    } else {
      std::memcpy(data_, other.inline_, sizeof inline_);
    }
    size_ = other.size_;
  }
  void take(DimVector& other) {
    std::memcpy(inline_, other.inline_, sizeof inline_);
    data_ = other.on_heap() ? other.data_ : inline_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    other.data_ = other.inline_;
    other.size_ = 0;
    other.capacity_ = kInline;
  }

  int64_t* data_ = inline_;
  uint32_t size_ = 0;
  uint32_t capacity_ = kInline;
  int64_t inline_[kInline] = {};
};

}  // namespace strided
