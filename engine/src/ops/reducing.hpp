#pragma once

#include <optional>
#include <string_view>

#include "core/require.hpp"
#include "layout/dense.hpp"
#include "layout/dims.hpp"
#include "ops/shared.hpp"

// What reductions, ops along a dim and matrix products share.
namespace strided {

inline Tensor allocate_contiguous(IntArrayRef sizes, ScalarType dtype) {
  return allocate(sizes, contiguous_strides(sizes), dtype);
}

/// The tensor's values in `dtype` and without conj or neg bits, as kernels read them.
inline Tensor plain_values(const Tensor& tensor, ScalarType dtype) {
  if (tensor.encoding() == Encoding{dtype}) return tensor;
  return tensor.to(dtype).resolve_conj().resolve_neg();
}
inline Tensor plain_values(const Tensor& tensor) {
  return plain_values(tensor, tensor.scalar_type());
}

/// The dtype of a sum or a product.
inline ScalarType total_dtype(const Tensor& self, std::optional<ScalarType> dtype) {
  return dtype.value_or(isIntegralType(self.scalar_type(), true) ? kLong : self.scalar_type());
}

/// The elements of a total of `dtype`. A kernel widens integers as it reads them, with no copy.
inline Tensor terms_of(const Tensor& self, ScalarType dtype) {
  return dtype == kLong && !self.is_neg() ? self : plain_values(self, dtype);
}

/// LibTorch's error for a dtype that its kernel of this name lacks.
inline void require_kernel(bool exists, std::string_view kernel, ScalarType dtype) {
  require<NotImplementedError>(exists, "\"{}\" not implemented for '{}'", kernel, dtype);
}

inline void require_elements_along(const Tensor& self, int64_t dim, std::string_view op) {
  const int64_t position = wrap_dim(dim, self.dim());
  require<IndexError>(self.dim() == 0 || self.sizes()[position] != 0,
                      "{}(): Expected reduction dim {} to have non-zero size.", op, dim);
}

/// The shape of a reduction's result.
struct ReducedShape {
  /// With the reduced dims at size 1.
  DimVector kept;
  DimVector result;

  /// Without `dims`, all are reduced.
  ReducedShape(IntArrayRef sizes, std::optional<IntArrayRef> dims, bool keepdim) : kept(sizes) {
    // A dim that is out of range is reported before one that is named twice.
    for (const int64_t dim : dims.value_or(IntArrayRef())) wrap_dim(dim, std::ssize(sizes));
    const uint64_t named = dims ? dim_set(*dims, std::ssize(sizes)) : 0;
    for (size_t d = 0; d < sizes.size(); ++d) {
      const bool is_reduced = !dims || (named >> d & 1) != 0;
      if (is_reduced) kept[d] = 1;
      if (keepdim || !is_reduced) result.push_back(kept[d]);
    }
  }
};

}  // namespace strided
