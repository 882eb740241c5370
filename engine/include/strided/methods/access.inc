// Members of Tensor for code that reaches the elements itself.

/// A TensorAccessor<T, N> (strided/accessor.hpp), which reads and writes `a[i][j]` by the strides.
/// Throws RuntimeError unless T is the element type and N the rank.
template <class T, size_t N>
auto accessor() const&;
/// An accessor does not keep its tensor alive.
template <class T, size_t N>
void accessor() && = delete;

/// `data_ptr`, under ATen's other names.
const void* const_data_ptr() const { return data_ptr(); }
void* mutable_data_ptr() const { return data_ptr(); }
template <class T>
const T* const_data_ptr() const {
  return data_ptr<T>();
}
template <class T>
T* mutable_data_ptr() const {
  return data_ptr<T>();
}

/// The bytes of one element.
size_t itemsize() const { return elementSize(scalar_type()); }
/// The bytes of a contiguous copy. Throws RuntimeError if they overflow, as an expanded view's may.
size_t nbytes() const;

/// Every tensor is on the CPU.
bool is_cpu() const { return true; }
Tensor cpu() const { return *this; }
