// Views that read the same bytes in another way.
#include "core/make_tensor.hpp"
#include "core/require.hpp"
#include "layout/regroup.hpp"
#include "layout/window.hpp"
#include "strided/ops/views.hpp"

namespace strided {
namespace {

Tensor complex_part(const Tensor& self, int64_t part, bool negated) {
  return {self.storage(),
          selected(as_pairs(self.geometry()), -1, part),
          {.dtype = toRealValueType(self.scalar_type()), .neg = negated},
          /*is_view=*/true};
}

}  // namespace

Tensor Tensor::view(ScalarType dtype) const {
  require(!is_conj(),
          "torch.Tensor.view is not supported for conjugate view tensors when converting to a "
          "different dtype.");
  require(!is_neg(),
          "torch.Tensor.view is not supported for tensors with negative bit set when converting to "
          "a different dtype.");
  return make_tensor(storage(), {dtype}, /*is_view=*/false,
                     [&] { return reinterpreted(geometry(), scalar_type(), dtype); });
}

Tensor Tensor::conj() const {
  if (!is_complex()) return *this;
  return make_tensor(storage(), {scalar_type(), !is_conj(), is_neg()}, /*is_view=*/true,
                     [&] { return geometry(); });
}

Tensor real(const Tensor& self) {
  return self.is_complex() ? complex_part(self, 0, self.is_neg()) : self;
}

Tensor imag(const Tensor& self) {
  require(self.is_complex(), "imag is not implemented for tensors with non-complex dtypes.");
  return complex_part(self, 1, self.is_neg() != self.is_conj());
}

Tensor view_as_real(const Tensor& self) {
  require(!self.is_conj(),
          "view_as_real doesn't work on unresolved conjugated tensors.  To resolve the conjugate "
          "tensor so you can view it as real, use self.resolve_conj(); however, be warned that the "
          "resulting tensor will NOT alias the original.");
  require(self.is_complex(), "view_as_real is only supported for complex tensors");
  const Encoding encoding{.dtype = toRealValueType(self.scalar_type()), .neg = self.is_neg()};
  return make_tensor(self.storage(), encoding, /*is_view=*/true,
                     [&] { return as_pairs(self.geometry()); });
}

Tensor view_as_complex(const Tensor& self) {
  const ScalarType part = self.scalar_type();
  require(part == kHalf || part == kFloat || part == kDouble,
          "view_as_complex is only supported for half, float and double tensors, but got a tensor "
          "of scalar type: {}",
          part);
  Layout layout = from_pairs(self.geometry());
  require<NotImplementedError>(part != kHalf, "view_as_complex: there is no complex32 dtype");
  return {self.storage(),
          std::move(layout),
          {.dtype = part == kFloat ? kComplexFloat : kComplexDouble, .neg = self.is_neg()},
          /*is_view=*/true};
}

}  // namespace strided
