#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "strided/tensor.hpp"

namespace strided {

/// The real or imaginary parts, as a view. `real` of a real tensor is that tensor itself.
Tensor real(const Tensor& self);
Tensor imag(const Tensor& self);
/// A complex tensor as reals with a last dimension of 2, and back.
Tensor view_as_real(const Tensor& self);
Tensor view_as_complex(const Tensor& self);

/// `self` itself if it has that rank or more; otherwise a view with size-1 dimensions added.
Tensor atleast_1d(const Tensor& self);
Tensor atleast_2d(const Tensor& self);
Tensor atleast_3d(const Tensor& self);

/// Each tensor expanded to the shape that all of them broadcast to.
std::vector<Tensor> broadcast_tensors(TensorList tensors);
/// Each vector expanded along a dimension of its own. Indexing "xy" swaps the first two.
std::vector<Tensor> meshgrid(TensorList tensors, std::string_view indexing = "ij");

// ATen's function forms of the members in strided/methods/views.inc and copies.inc.
inline Tensor reshape(const Tensor& self, IntArrayRef shape) { return self.reshape(shape); }
inline Tensor flatten(const Tensor& self, int64_t start_dim = 0, int64_t end_dim = -1) {
  return self.flatten(start_dim, end_dim);
}
inline Tensor ravel(const Tensor& self) { return self.ravel(); }
inline Tensor unflatten(const Tensor& self, int64_t dim, IntArrayRef sizes) {
  return self.unflatten(dim, sizes);
}
inline Tensor permute(const Tensor& self, IntArrayRef dims) { return self.permute(dims); }
inline Tensor transpose(const Tensor& self, int64_t dim0, int64_t dim1) {
  return self.transpose(dim0, dim1);
}
inline Tensor swapaxes(const Tensor& self, int64_t axis0, int64_t axis1) {
  return self.swapaxes(axis0, axis1);
}
inline Tensor swapdims(const Tensor& self, int64_t dim0, int64_t dim1) {
  return self.swapdims(dim0, dim1);
}
inline Tensor movedim(const Tensor& self, IntArrayRef source, IntArrayRef destination) {
  return self.movedim(source, destination);
}
inline Tensor moveaxis(const Tensor& self, IntArrayRef source, IntArrayRef destination) {
  return self.moveaxis(source, destination);
}
inline Tensor t(const Tensor& self) { return self.t(); }
inline Tensor adjoint(const Tensor& self) { return self.adjoint(); }
inline Tensor squeeze(const Tensor& self) { return self.squeeze(); }
inline Tensor squeeze(const Tensor& self, int64_t dim) { return self.squeeze(dim); }
inline Tensor squeeze(const Tensor& self, IntArrayRef dim) { return self.squeeze(dim); }
inline Tensor unsqueeze(const Tensor& self, int64_t dim) { return self.unsqueeze(dim); }
inline Tensor broadcast_to(const Tensor& self, IntArrayRef size) { return self.broadcast_to(size); }
inline Tensor narrow(const Tensor& self, int64_t dim, int64_t start, int64_t length) {
  return self.narrow(dim, start, length);
}
inline Tensor select(const Tensor& self, int64_t dim, int64_t index) {
  return self.select(dim, index);
}
inline Tensor slice(const Tensor& self, int64_t dim = 0,
                    std::optional<int64_t> start = std::nullopt,
                    std::optional<int64_t> end = std::nullopt, int64_t step = 1) {
  return self.slice(dim, start, end, step);
}
inline Tensor diagonal(const Tensor& self, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) {
  return self.diagonal(offset, dim1, dim2);
}
inline Tensor as_strided(const Tensor& self, IntArrayRef size, IntArrayRef stride,
                         std::optional<int64_t> storage_offset = std::nullopt) {
  return self.as_strided(size, stride, storage_offset);
}
inline std::vector<Tensor> split(const Tensor& self, int64_t split_size, int64_t dim = 0) {
  return self.split(split_size, dim);
}
inline std::vector<Tensor> split(const Tensor& self, IntArrayRef split_size, int64_t dim = 0) {
  return self.split(split_size, dim);
}
inline std::vector<Tensor> split_with_sizes(const Tensor& self, IntArrayRef split_sizes,
                                            int64_t dim = 0) {
  return self.split_with_sizes(split_sizes, dim);
}
inline std::vector<Tensor> chunk(const Tensor& self, int64_t chunks, int64_t dim = 0) {
  return self.chunk(chunks, dim);
}
inline std::vector<Tensor> tensor_split(const Tensor& self, int64_t sections, int64_t dim = 0) {
  return self.tensor_split(sections, dim);
}
inline std::vector<Tensor> tensor_split(const Tensor& self, IntArrayRef indices, int64_t dim = 0) {
  return self.tensor_split(indices, dim);
}
inline std::vector<Tensor> hsplit(const Tensor& self, int64_t sections) {
  return self.hsplit(sections);
}
inline std::vector<Tensor> hsplit(const Tensor& self, IntArrayRef indices) {
  return self.hsplit(indices);
}
inline std::vector<Tensor> vsplit(const Tensor& self, int64_t sections) {
  return self.vsplit(sections);
}
inline std::vector<Tensor> vsplit(const Tensor& self, IntArrayRef indices) {
  return self.vsplit(indices);
}
inline std::vector<Tensor> dsplit(const Tensor& self, int64_t sections) {
  return self.dsplit(sections);
}
inline std::vector<Tensor> dsplit(const Tensor& self, IntArrayRef indices) {
  return self.dsplit(indices);
}
inline std::vector<Tensor> unbind(const Tensor& self, int64_t dim = 0) { return self.unbind(dim); }
inline Tensor alias(const Tensor& self) { return self.alias(); }
inline Tensor detach(const Tensor& self) { return self.detach(); }
inline Tensor positive(const Tensor& self) { return self.positive(); }
inline Tensor conj(const Tensor& self) { return self.conj(); }
inline Tensor resolve_conj(const Tensor& self) { return self.resolve_conj(); }
inline Tensor resolve_neg(const Tensor& self) { return self.resolve_neg(); }
inline Tensor clone(const Tensor& self, std::optional<MemoryFormat> memory_format = std::nullopt) {
  return self.clone(memory_format);
}

}  // namespace strided
