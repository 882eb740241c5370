#pragma once

#include <utility>

#include "core/make_tensor.hpp"
#include "kernels/copy.hpp"
#include "strided/tensor.hpp"

// The steps that ops of every family are made of.
namespace strided {

inline Tensor view_of(const Tensor& base, Layout&& layout) {
  return {base.storage(), std::move(layout), base.encoding(), /*is_view=*/true};
}

/// The same, and faster, for a layout that is yet to be made.
template <std::invocable MakeLayout>
Tensor view_of(const Tensor& base, MakeLayout make_layout) {
  return make_tensor(base.storage(), base.encoding(), /*is_view=*/true, make_layout);
}

/// An uninitialised tensor. `strides` are dense, from a rule in layout/dense.hpp.
Tensor allocate(IntArrayRef sizes, IntArrayRef strides, ScalarType dtype);

/// The tensor's elements for a kernel, under its own strides or under `strides`.
inline kernels::Strided elements_of(const Tensor& tensor, IntArrayRef strides) {
  return {static_cast<std::byte*>(tensor.data_ptr()), strides, tensor.scalar_type()};
}
inline kernels::Strided elements_of(const Tensor& tensor) {
  return elements_of(tensor, tensor.strides());
}

/// Unchecked: `source` broadcasts to `target`, and `!may_overlap(target, source)`.
void copy_values(const Tensor& target, const Tensor& source);

/// Whether the stretches of memory that the two span have a byte in common.
bool may_overlap(const Tensor& first, const Tensor& second);

/// PyTorch's two checks before a write. They catch only the plain cases, so a write must also
/// read from a clone wherever `may_overlap`.
void require_no_internal_overlap(const Tensor& target);
void require_no_partial_overlap(const Tensor& target, const Tensor& source);

}  // namespace strided
