#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

namespace strided {

/// A read-only window on someone else's array, for passing arguments: `{2, 3}`, a vector or a
/// single value. It must not outlive what it was made from.
template <class T>
class ArrayRef {
 public:
  using value_type = T;
  using iterator = const T*;
  using const_iterator = const T*;

  constexpr ArrayRef() = default;
  constexpr ArrayRef(const T& only) : data_(&only), size_(1) {}
  // A template, so that `{0, 3}` is never read as a null pointer and a length.
  template <std::same_as<T> Item>
  constexpr ArrayRef(const Item* data, size_t size) : data_(data), size_(size) {}
  constexpr ArrayRef(const std::initializer_list<T>& items)
      : data_(std::data(items)), size_(items.size()) {}
  template <class Container>
    requires requires(const Container& items) {
      { std::data(items) } -> std::same_as<const T*>;
      std::size(items);
    }
  constexpr ArrayRef(const Container& items) : data_(std::data(items)), size_(std::size(items)) {}

  constexpr const T* data() const { return data_; }
  constexpr size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const T* begin() const { return data_; }
  constexpr const T* end() const { return data_ + size_; }
  constexpr const T& operator[](size_t index) const { return data_[index]; }
  constexpr const T& front() const { return data_[0]; }
  constexpr const T& back() const { return data_[size_ - 1]; }

  /// The `count` items from `first` on, or all from `first` on.
  constexpr ArrayRef slice(size_t first, size_t count) const {
    return ArrayRef(data_ + first, count);
  }
  constexpr ArrayRef slice(size_t first) const { return slice(first, size_ - first); }

  std::vector<T> vec() const { return std::vector<T>(begin(), end()); }

  constexpr bool equals(ArrayRef other) const {
    if (size_ != other.size_) return false;
    for (size_t i = 0; i < size_; ++i) {
      if (data_[i] != other.data_[i]) return false;
    }
    return true;
  }
  friend constexpr bool operator==(ArrayRef left, ArrayRef right) { return left.equals(right); }

 private:
  const T* data_ = nullptr;
  size_t size_ = 0;
};

using IntArrayRef = ArrayRef<int64_t>;

/// A list of ints or none, which unlike `std::optional` can be written `{0, 2}` or `1`.
class OptionalIntArrayRef : public std::optional<IntArrayRef> {
 public:
  constexpr OptionalIntArrayRef() = default;
  constexpr OptionalIntArrayRef(std::nullopt_t) {}
  constexpr OptionalIntArrayRef(IntArrayRef items) : optional(items) {}
  OptionalIntArrayRef(const std::vector<int64_t>& items) : optional(IntArrayRef(items)) {}
  constexpr OptionalIntArrayRef(const int64_t& only) : optional(IntArrayRef(only)) {}
  constexpr OptionalIntArrayRef(const std::initializer_list<int64_t>& items)
      : optional(IntArrayRef(items)) {}
  constexpr OptionalIntArrayRef(const optional& other) : optional(other) {}
};

}  // namespace strided
