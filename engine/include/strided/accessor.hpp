#pragma once

#include <cstddef>
#include <cstdint>

#include "strided/tensor.hpp"

namespace strided {

/// Elements by position, at the cost of a multiplication each. Indices are not checked, and the
/// conj and neg bits are not applied. Valid until its tensor goes or changes layout in place.
template <class T, size_t N>
class TensorAccessor {
  static_assert(N > 0, "a tensor of rank 0 has no accessor: use item<T>() or *data_ptr<T>()");

 public:
  TensorAccessor(T* data, const int64_t* sizes, const int64_t* strides)
      : data_(data), sizes_(sizes), strides_(strides) {}

  IntArrayRef sizes() const { return IntArrayRef(sizes_, N); }
  IntArrayRef strides() const { return IntArrayRef(strides_, N); }
  int64_t size(int64_t dim) const { return sizes_[dim]; }
  int64_t stride(int64_t dim) const { return strides_[dim]; }
  T* data() const { return data_; }

  /// An accessor of one rank less; at rank 1, a reference to the element.
  decltype(auto) operator[](int64_t index) const {
    if constexpr (N == 1) {
      return data_[index * strides_[0]];
    } else {
      return TensorAccessor<T, N - 1>(data_ + index * strides_[0], sizes_ + 1, strides_ + 1);
    }
  }

 private:
  T* data_;
  const int64_t* sizes_;
  const int64_t* strides_;
};

namespace detail {
void require_accessor_rank(size_t expected, int64_t rank);
}

template <class T, size_t N>
auto Tensor::accessor() const& {
  detail::require_accessor_rank(N, dim());
  return TensorAccessor<T, N>(data_ptr<T>(), sizes().data(), strides().data());
}

}  // namespace strided
