#include "strided/tensor.hpp"

#include "core/make_tensor.hpp"
#include "core/require.hpp"
#include "layout/dims.hpp"

namespace strided {

void detail::TensorImpl::destroy(TensorImpl* tensor) noexcept {
  tensor->~TensorImpl();
  free_small(tensor, sizeof(TensorImpl));
}

void detail::throw_undefined_tensor() { fail("cannot use an undefined tensor"); }

Tensor::Tensor(Storage storage, Layout&& layout, Encoding encoding, bool is_view)
    : Tensor(
          make_tensor(std::move(storage), encoding, is_view, [&] { return std::move(layout); })) {}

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
