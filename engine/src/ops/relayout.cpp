// Ops that change a tensor's layout or storage in place.
#include <utility>

#include "core/cpp_name.hpp"
#include "core/require.hpp"
#include "layout/dense.hpp"
#include "layout/dims.hpp"
#include "layout/extent.hpp"
#include "layout/regroup.hpp"
#include "layout/reorder.hpp"
#include "layout/window.hpp"
#include "strided/tensor.hpp"

namespace strided {
namespace {

const Tensor& relaid(const Tensor& self, Layout&& layout) {
  self.unsafe_rebind(std::move(layout));
  return self;  // NOLINT(bugprone-return-const-ref-from-parameter): it is the caller's `*this`.
}

}  // namespace

const Tensor& Tensor::t_() const {
  require(dim() <= 2, "t_() expects a tensor with <= 2 dimensions, but self is {}D", dim());
  return transpose_(0, -1);
}

const Tensor& Tensor::transpose_(int64_t dim0, int64_t dim1) const {
  const int64_t first = wrap_dim(dim0, dim());
  if (first == wrap_dim(dim1, dim())) return *this;
  return relaid(*this, transposed(geometry(), dim0, dim1));
}

const Tensor& Tensor::squeeze_() const { return relaid(*this, squeezed(geometry())); }

const Tensor& Tensor::squeeze_(int64_t dim) const {
  return relaid(*this, squeezed(geometry(), dim));
}

const Tensor& Tensor::squeeze_(IntArrayRef dim) const {
  return relaid(*this, squeezed(geometry(), dim));
}

const Tensor& Tensor::unsqueeze_(int64_t dim) const {
  return relaid(*this, unsqueezed(geometry(), dim));
}

const Tensor& Tensor::as_strided_(IntArrayRef size, IntArrayRef stride,
                                  std::optional<int64_t> storage_offset) const {
  return relaid(*this, checked_layout(size, stride, storage_offset.value_or(geometry().offset),
                                      element_size(), static_cast<int64_t>(storage().nbytes())));
}

const Tensor& Tensor::detach_() const {
  require(
      !is_view(),
      "Can't detach views in-place. Use detach() instead. If you are using DistributedDataParallel "
      "(DDP) for training, and gradient_as_bucket_view is set as True, gradients are views of DDP "
      "buckets, and hence detach_() cannot be called on these gradients. To fix this error, please "
      "refer to the Optimizer.zero_grad() function in torch/optim/optimizer.py as the solution.");
  return *this;
}

const Tensor& Tensor::resize_(IntArrayRef size, std::optional<MemoryFormat> memory_format) const {
  if (size == sizes() && !memory_format) return *this;
  require_non_negative_sizes(size);
  Layout layout{DimVector(size), contiguous_strides(size), storage_offset()};
  const int64_t nbytes =
      checked_numel(size) == 0 ? 0 : dense_nbytes(size, element_size(), layout.offset);
  if (memory_format) {
    require(memory_format != MemoryFormat::Preserve, "Unsupported memory formatPreserve");
    layout.strides = format_strides(size, *memory_format);
  }
  storage().reserve(nbytes);
  return relaid(*this, std::move(layout));
}

const Tensor& Tensor::resize_as_(const Tensor& the_template,
                                 std::optional<MemoryFormat> memory_format) const {
  if (memory_format == MemoryFormat::Preserve) {
    Layout layout(the_template.geometry());
    // PyTorch looks at a copy of a template that has the conj or neg bit.
    if (the_template.is_conj() || the_template.is_neg()) layout.strides = copy_strides(layout, {});
    memory_format = suggested_format(layout);
  }
  return resize_(the_template.sizes(), memory_format);
}

const Tensor& Tensor::set_(const Tensor& source) const {
  require(source.scalar_type() == scalar_type(),
          "Could not set tensor of type {} to a tensor of type {}", cpp_name(source.scalar_type()),
          cpp_name(scalar_type()));
  unsafe_rebind(source.storage(), Layout(source.geometry()));
  return *this;
}

const Tensor& Tensor::set_() const {
  // As in resize_(), the strides stay if the size does.
  unsafe_rebind(Storage(0), {{0}, {sizes() == IntArrayRef{0} ? strides()[0] : 1}});
  return *this;
}

}  // namespace strided
