// Views that cut a tensor into pieces along one dimension.
#include <algorithm>
#include <vector>

#include "core/require.hpp"
#include "layout/arithmetic.hpp"
#include "layout/dims.hpp"
#include "layout/window.hpp"
#include "ops/shared.hpp"

namespace strided {
namespace {

/// An empty or expanded tensor can be cut into more pieces than memory holds handles for.
constexpr int64_t kMostPieces = int64_t{1} << 24;

template <class LayoutAt>
std::vector<Tensor> views_of(const Tensor& self, int64_t count, LayoutAt layout_at) {
  require(count <= kMostPieces, "cannot make {} pieces: the limit is {}", count, kMostPieces);
  std::vector<Tensor> pieces;
  pieces.reserve(count);
  for (int64_t i = 0; i < count; ++i) pieces.push_back(view_of(self, [&] { return layout_at(i); }));
  return pieces;
}

/// `count` pieces that follow one another along `dim`.
template <class LengthAt>
std::vector<Tensor> consecutive(const Tensor& self, int64_t dim, int64_t count,
                                LengthAt length_at) {
  int64_t start = 0;
  return views_of(self, count, [&](int64_t i) {
    const int64_t length = length_at(i);
    start += length;
    return piece(self.geometry(), dim, start - length, length);
  });
}

int64_t tensor_split_dim(const Tensor& self, int64_t dim) {
  require(self.dim() > 0,
          "tensor_split expected at least a 1-dimensional tensor, but got a tensor with {} dims",
          self.dim());
  return wrap_dim(dim, self.dim());
}

/// The dim that hsplit ('h'), vsplit ('v') or dsplit ('d') cuts.
int64_t axis_dim(const Tensor& self, char axis) {
  const int64_t least_rank = axis == 'h' ? 1 : (axis == 'v' ? 2 : 3);
  require(self.dim() >= least_rank,
          "torch.{}split requires a tensor with at least {} dimension, but got a tensor with {} "
          "dimensions!",
          axis, least_rank, self.dim());
  if (axis == 'h') return self.dim() == 1 ? 0 : 1;
  return axis == 'v' ? 0 : 2;
}

std::vector<Tensor> even_split(const Tensor& self, char axis, int64_t sections) {
  const int64_t dim = axis_dim(self, axis);
  require(
      sections != 0 && self.size(dim) % sections == 0,
      "torch.{}split attempted to split along dimension {}, but the size of the dimension {} is "
      "not divisible by the split_size {}!",
      axis, dim, self.size(dim), sections);
  return self.tensor_split(sections, dim);
}

}  // namespace

std::vector<Tensor> Tensor::split(int64_t split_size, int64_t dim) const {
  require(this->dim() > 0, "split expects at least a 1-dimensional tensor");
  require(split_size >= 0, "split expects split_size be non-negative, but got split_size={}",
          split_size);
  dim = wrap_dim(dim, this->dim());
  const int64_t total = sizes()[dim];
  require(split_size > 0 || total == 0,
          "split_size can only be 0 if dimension size is 0, but got dimension size of {}", total);
  return consecutive(*this, dim, total == 0 ? 1 : divide_up(total, split_size),
                     [&](int64_t i) { return std::min(split_size, total - i * split_size); });
}

std::vector<Tensor> Tensor::split_with_sizes(IntArrayRef split_sizes, int64_t dim) const {
  require(this->dim() > 0, "split expects at least a 1-dimensional tensor");
  const int64_t total = size(dim);
  __int128_t sum = 0;
  for (const int64_t length : split_sizes) {
    require(length >= 0,
            "split_with_sizes expects split_sizes have only non-negative entries, but got "
            "split_sizes={}",
            split_sizes);
    sum += length;
  }
  require(sum == total,
          "split_with_sizes expects split_sizes to sum exactly to {} (input tensor's size at "
          "dimension {}), but got split_sizes={}",
          total, dim, split_sizes);
  return consecutive(*this, wrap_dim(dim, this->dim()), std::ssize(split_sizes),
                     [&](int64_t i) { return split_sizes[i]; });
}

std::vector<Tensor> Tensor::chunk(int64_t chunks, int64_t dim) const {
  require(this->dim() > 0, "chunk expects at least a 1-dimensional tensor");
  require(chunks > 0, "chunk expects `chunks` to be greater than 0, got: {}", chunks);
  const int64_t total = size(dim);
  return total == 0 ? tensor_split(chunks, dim) : split(divide_up(total, chunks), dim);
}

std::vector<Tensor> Tensor::tensor_split(int64_t sections, int64_t dim) const {
  dim = tensor_split_dim(*this, dim);
  require(sections > 0, "number of sections must be larger than 0, got {}", sections);
  const int64_t shortest = sizes()[dim] / sections;
  const int64_t longer = sizes()[dim] % sections;
  return consecutive(*this, dim, sections, [&](int64_t i) { return shortest + (i < longer); });
}

std::vector<Tensor> Tensor::tensor_split(IntArrayRef indices, int64_t dim) const {
  dim = tensor_split_dim(*this, dim);
  const int64_t cuts = std::ssize(indices);
  return views_of(*this, cuts + 1, [&](int64_t i) {
    return sliced(geometry(), dim, i > 0 ? indices[i - 1] : 0, i < cuts ? indices[i] : kInt64Max,
                  1);
  });
}

std::vector<Tensor> Tensor::hsplit(int64_t sections) const {
  return even_split(*this, 'h', sections);
}

std::vector<Tensor> Tensor::vsplit(int64_t sections) const {
  return even_split(*this, 'v', sections);
}

std::vector<Tensor> Tensor::dsplit(int64_t sections) const {
  return even_split(*this, 'd', sections);
}

std::vector<Tensor> Tensor::hsplit(IntArrayRef indices) const {
  return tensor_split(indices, axis_dim(*this, 'h'));
}

std::vector<Tensor> Tensor::vsplit(IntArrayRef indices) const {
  return tensor_split(indices, axis_dim(*this, 'v'));
}

std::vector<Tensor> Tensor::dsplit(IntArrayRef indices) const {
  return tensor_split(indices, axis_dim(*this, 'd'));
}

std::vector<Tensor> Tensor::unbind(int64_t dim) const {
  dim = wrap_dim(dim, this->dim());
  return views_of(*this, size(dim), [&](int64_t i) { return selected(geometry(), dim, i); });
}

}  // namespace strided
