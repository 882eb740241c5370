#pragma once

#include <optional>
#include <string_view>

#include "strided/tensor.hpp"

// Ops that copy elements into a new shape.
namespace strided {

/// Joins tensors along `dim`, in their promoted dtype. A tensor of shape (0,) fits any other.
/// The result is channels-last if every operand is.
Tensor cat(TensorList tensors, int64_t dim = 0);
/// Joins tensors of one shape along a new dimension.
Tensor stack(TensorList tensors, int64_t dim = 0);
/// `cat` of `atleast_1d` along dimension 1 (0 at rank 1), of `atleast_2d` along 0, and of
/// `atleast_3d` along 2.
Tensor hstack(TensorList tensors);
Tensor vstack(TensorList tensors);
Tensor dstack(TensorList tensors);

/// Adds `pad[0]` elements of `value` before the last dimension and `pad[1]` after it, then the same
/// for the dimension before, and so on. A negative amount cuts elements off.
Tensor constant_pad_nd(const Tensor& self, IntArrayRef pad, const Scalar& value = 0);
/// Python's `F.pad`. Throws NotImplementedError for a mode other than "constant".
Tensor pad(const Tensor& self, IntArrayRef pad, std::string_view mode = "constant",
           std::optional<double> value = std::nullopt);

/// From (..., C * r * r, H, W) to (..., C, H * r, W * r), and back. Both keep channels-last.
Tensor pixel_shuffle(const Tensor& self, int64_t upscale_factor);
Tensor pixel_unshuffle(const Tensor& self, int64_t downscale_factor);

/// Each index i, `repeats[i]` times in a row.
Tensor repeat_interleave(const Tensor& repeats, std::optional<int64_t> output_size = std::nullopt);

// ATen's function forms of the members in strided/methods/shapes.inc.
inline Tensor flip(const Tensor& self, IntArrayRef dims) { return self.flip(dims); }
inline Tensor roll(const Tensor& self, IntArrayRef shifts, IntArrayRef dims = {}) {
  return self.roll(shifts, dims);
}
inline Tensor rot90(const Tensor& self, int64_t k = 1, IntArrayRef dims = {0, 1}) {
  return self.rot90(k, dims);
}
inline Tensor tile(const Tensor& self, IntArrayRef dims) { return self.tile(dims); }
inline Tensor repeat_interleave(const Tensor& self, int64_t repeats,
                                std::optional<int64_t> dim = std::nullopt,
                                std::optional<int64_t> output_size = std::nullopt) {
  return self.repeat_interleave(repeats, dim, output_size);
}
inline Tensor repeat_interleave(const Tensor& self, const Tensor& repeats,
                                std::optional<int64_t> dim = std::nullopt,
                                std::optional<int64_t> output_size = std::nullopt) {
  return self.repeat_interleave(repeats, dim, output_size);
}
inline Tensor tril(const Tensor& self, int64_t diagonal = 0) { return self.tril(diagonal); }
inline Tensor triu(const Tensor& self, int64_t diagonal = 0) { return self.triu(diagonal); }
inline Tensor diag(const Tensor& self, int64_t diagonal = 0) { return self.diag(diagonal); }
inline Tensor diag_embed(const Tensor& self, int64_t offset = 0, int64_t dim1 = -2,
                         int64_t dim2 = -1) {
  return self.diag_embed(offset, dim1, dim2);
}
inline Tensor narrow_copy(const Tensor& self, int64_t dim, int64_t start, int64_t length) {
  return self.narrow_copy(dim, start, length);
}
inline Tensor slice_scatter(const Tensor& self, const Tensor& src, int64_t dim = 0,
                            std::optional<int64_t> start = std::nullopt,
                            std::optional<int64_t> end = std::nullopt, int64_t step = 1) {
  return self.slice_scatter(src, dim, start, end, step);
}
inline Tensor select_scatter(const Tensor& self, const Tensor& src, int64_t dim, int64_t index) {
  return self.select_scatter(src, dim, index);
}
inline Tensor diagonal_scatter(const Tensor& self, const Tensor& src, int64_t offset = 0,
                               int64_t dim1 = 0, int64_t dim2 = 1) {
  return self.diagonal_scatter(src, offset, dim1, dim2);
}
inline Tensor as_strided_scatter(const Tensor& self, const Tensor& src, IntArrayRef size,
                                 IntArrayRef stride,
                                 std::optional<int64_t> storage_offset = std::nullopt) {
  return self.as_strided_scatter(src, size, stride, storage_offset);
}

}  // namespace strided
