#include "strided/tensor.hpp"

#include <new>

#include "core/allocator.hpp"
#include "core/require.hpp"
#include "layout/dims.hpp"

namespace strided {

void detail::TensorImpl::destroy(TensorImpl* tensor) noexcept {
  tensor->~TensorImpl();
  free_small(tensor);
}

void detail::throw_undefined_tensor() { fail("cannot use an undefined tensor"); }

Tensor::Tensor(Storage storage, Layout&& layout, Encoding encoding, bool is_view) {
  // Were the count a constant, GCC would clear the whole struct first, a third of a view's time.
  uint32_t references = 1;
  impl_ = detail::Counted(new (allocate_small(sizeof(detail::TensorImpl))) detail::TensorImpl{
      references, encoding, is_view, std::move(storage), std::move(layout)});
}

int64_t Tensor::size(int64_t dim) const { return sizes()[existing_dim(dim, this->dim())]; }

int64_t Tensor::stride(int64_t dim) const { return strides()[existing_dim(dim, this->dim())]; }

void Tensor::unsafe_rebind(Storage storage, Layout&& layout) const {
  impl().storage = std::move(storage);
  impl().layout = std::move(layout);
}

void Tensor::require_dtype(ScalarType dtype) const {
  require(dtype == scalar_type(), "expected scalar type {} but found {}", dtype, scalar_type());
}

}  // namespace strided
