// Factories that take their shape or dtype from a tensor.
#include "strided/ops/likes.hpp"

#include "layout/dense.hpp"
#include "ops/shared.hpp"
#include "strided/ops/factories.hpp"

namespace strided {

Tensor empty_like(const Tensor& self, TensorOptions options,
                  std::optional<MemoryFormat> memory_format) {
  return allocate(self.sizes(), copy_strides(self.geometry(), memory_format),
                  options.dtype_or(self.scalar_type()));
}

Tensor zeros_like(const Tensor& self, TensorOptions options,
                  std::optional<MemoryFormat> memory_format) {
  return empty_like(self, options, memory_format).zero_();
}

Tensor ones_like(const Tensor& self, TensorOptions options,
                 std::optional<MemoryFormat> memory_format) {
  return full_like(self, 1, options, memory_format);
}

Tensor full_like(const Tensor& self, const Scalar& fill_value, TensorOptions options,
                 std::optional<MemoryFormat> memory_format) {
  return empty_like(self, options, memory_format).fill_(fill_value);
}

Tensor Tensor::new_empty(IntArrayRef size, TensorOptions options) const {
  return empty(size, options.dtype_or(scalar_type()));
}

Tensor Tensor::new_empty_strided(IntArrayRef size, IntArrayRef stride,
                                 TensorOptions options) const {
  return empty_strided(size, stride, options.dtype_or(scalar_type()));
}

Tensor Tensor::new_zeros(IntArrayRef size, TensorOptions options) const {
  return new_empty(size, options).zero_();
}

Tensor Tensor::new_ones(IntArrayRef size, TensorOptions options) const {
  return new_full(size, 1, options);
}

Tensor Tensor::new_full(IntArrayRef size, const Scalar& fill_value, TensorOptions options) const {
  return new_empty(size, options).fill_(fill_value);
}

}  // namespace strided
