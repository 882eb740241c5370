#include "strided/ops/views.hpp"

#include <utility>

#include "core/require.hpp"
#include "layout/broadcast.hpp"
#include "layout/dense.hpp"
#include "layout/dims.hpp"
#include "layout/extent.hpp"
#include "layout/regroup.hpp"
#include "layout/reorder.hpp"
#include "layout/window.hpp"
#include "ops/shared.hpp"

namespace strided {
namespace {

/// `sizes` with those from `first` to `last` replaced.
DimVector spliced(IntArrayRef sizes, int64_t first, int64_t last, IntArrayRef replacement) {
  DimVector result(sizes.slice(0, first));
  for (const int64_t size : replacement) result.push_back(size);
  for (const int64_t size : sizes.slice(last + 1)) result.push_back(size);
  return result;
}

Tensor matrix_transpose(const Tensor& self, const char* name, bool conjugates = false) {
  require(self.dim() != 1,
          "tensor.{} is only supported on matrices or batches of matrices. Got 1-D tensor.", name);
  if (self.dim() == 0) return conjugates ? self.conj() : self;
  Encoding encoding = self.encoding();
  encoding.conj ^= conjugates && self.is_complex();
  return make_tensor(self.storage(), encoding, /*is_view=*/true,
                     [&] { return transposed(self.geometry(), -2, -1); });
}

}  // namespace

Tensor Tensor::view(IntArrayRef size) const {
  return view_of(*this, [&] { return viewed(geometry(), size); });
}

Tensor Tensor::view_as(const Tensor& other) const { return view(other.sizes()); }

Tensor Tensor::reshape(IntArrayRef shape) const {
  bool is_viewable = true;
  Tensor view = view_of(*this, [&] {
    Layout layout{infer_sizes(shape, numel()), DimVector(shape.size(), 1), storage_offset()};
    is_viewable = find_view_strides(geometry(), layout);
    return layout;
  });
  if (is_viewable) return view;
  Tensor copy = clone(MemoryFormat::Contiguous);
  copy.unsafe_rebind({DimVector(view.sizes()), contiguous_strides(view.sizes())});
  return copy;
}

Tensor Tensor::reshape_as(const Tensor& other) const { return reshape(other.sizes()); }

Tensor Tensor::flatten(int64_t start_dim, int64_t end_dim) const {
  start_dim = wrap_dim(start_dim, dim());
  end_dim = wrap_dim(end_dim, dim());
  require(start_dim <= end_dim, "flatten() has invalid args: start_dim cannot come after end_dim");
  if (dim() == 0) return reshape({1});
  if (start_dim == end_dim) return *this;
  const int64_t merged = checked_numel(sizes().slice(start_dim, end_dim - start_dim + 1));
  return reshape(spliced(sizes(), start_dim, end_dim, merged));
}

Tensor Tensor::ravel() const { return is_contiguous() ? view(-1) : contiguous().view(-1); }

Tensor Tensor::unflatten(int64_t dim, IntArrayRef sizes) const {
  require(!sizes.empty(), "unflatten: sizes must be non-empty");
  dim = wrap_dim(dim, this->dim());
  require(this->dim() > 0, "unflatten() cannot be applied to a 0-dim tensor.");
  const std::optional<DimVector> parts = try_infer_sizes(sizes, size(dim));
  require(parts.has_value(),
          "unflatten: Provided sizes {} don't multiply up to the size of dim {} ({}) in the input "
          "tensor",
          sizes, dim, size(dim));
  return view(spliced(this->sizes(), dim, dim, *parts));
}

Tensor Tensor::permute(IntArrayRef dims) const {
  return view_of(*this, [&] { return permuted(geometry(), dims); });
}

Tensor Tensor::transpose(int64_t dim0, int64_t dim1) const {
  return view_of(*this, [&] { return transposed(geometry(), dim0, dim1); });
}

Tensor Tensor::movedim(IntArrayRef source, IntArrayRef destination) const {
  return view_of(*this, [&] { return moved_dims(geometry(), source, destination); });
}

Tensor Tensor::t() const {
  require(dim() <= 2, "t() expects a tensor with <= 2 dimensions, but self is {}D", dim());
  return transpose(0, -1);
}

Tensor Tensor::numpy_T() const {
  return view_of(*this, [&] { return reversed_dims(geometry()); });
}

Tensor Tensor::mT() const { return matrix_transpose(*this, "mT"); }

Tensor Tensor::mH() const { return matrix_transpose(*this, "mH", /*conjugates=*/true); }

Tensor Tensor::adjoint() const { return matrix_transpose(*this, "adjoint()", /*conjugates=*/true); }

Tensor Tensor::matrix_H() const {
  require(dim() == 0 || dim() == 2,
          "tensor.H is only supported on matrices (2-D tensors). Got {}-D tensor.{}", dim(),
          dim() > 2 ? " For batches of matrices, consider using tensor.mH" : "");
  return mH();
}

Tensor Tensor::squeeze() const {
  return view_of(*this, [&] { return squeezed(geometry()); });
}

Tensor Tensor::squeeze(int64_t dim) const {
  return view_of(*this, [&] { return squeezed(geometry(), dim); });
}

Tensor Tensor::squeeze(IntArrayRef dim) const {
  return view_of(*this, [&] { return squeezed(geometry(), dim); });
}

Tensor Tensor::unsqueeze(int64_t dim) const {
  return view_of(*this, [&] { return unsqueezed(geometry(), dim); });
}

Tensor Tensor::expand(IntArrayRef size) const {
  return view_of(*this, [&] { return expanded(geometry(), size, scalar_type()); });
}

Tensor Tensor::narrow(int64_t dim, int64_t start, int64_t length) const {
  return view_of(*this, [&] { return narrowed(geometry(), dim, start, length); });
}

Tensor Tensor::select(int64_t dim, int64_t index) const {
  return view_of(*this, [&] { return selected(geometry(), dim, index); });
}

Tensor Tensor::slice(int64_t dim, std::optional<int64_t> start, std::optional<int64_t> end,
                     int64_t step) const {
  return view_of(*this, [&] { return sliced(geometry(), dim, start, end, step); });
}

Tensor Tensor::diagonal(int64_t offset, int64_t dim1, int64_t dim2) const {
  return view_of(*this, [&] { return diagonal_of(geometry(), offset, dim1, dim2); });
}

Tensor Tensor::unfold(int64_t dimension, int64_t size, int64_t step) const {
  return view_of(*this, [&] { return unfolded(geometry(), dimension, size, step); });
}

Tensor Tensor::as_strided(IntArrayRef size, IntArrayRef stride,
                          std::optional<int64_t> storage_offset) const {
  return view_of(*this, [&] {
    return checked_layout(size, stride, storage_offset.value_or(geometry().offset), element_size(),
                          static_cast<int64_t>(storage().nbytes()));
  });
}

Tensor Tensor::alias() const {
  return view_of(*this, [&] { return geometry(); });
}

Tensor Tensor::detach() const {
  return make_tensor(storage(), encoding(), /*is_view=*/false, [&] { return geometry(); });
}

Tensor Tensor::positive() const {
  require<NotImplementedError>(scalar_type() != kBool,
                               "The `+` operator, on a bool tensor is not supported.");
  return *this;
}

Tensor atleast_1d(const Tensor& self) { return self.dim() == 0 ? self.view({1}) : self; }

Tensor atleast_2d(const Tensor& self) {
  return self.dim() < 2 ? atleast_1d(self).unsqueeze(0) : self;
}

Tensor atleast_3d(const Tensor& self) {
  return self.dim() < 3 ? atleast_2d(self).unsqueeze(-1) : self;
}

std::vector<Tensor> broadcast_tensors(TensorList tensors) {
  const auto is_like_first = [&](const Tensor& tensor) {
    return tensor.sizes().equals(tensors[0].sizes());
  };
  if (std::ranges::all_of(tensors, is_like_first)) return {tensors.begin(), tensors.end()};
  DimVector sizes;
  for (const Tensor& tensor : tensors) sizes = broadcast_sizes(sizes, tensor.sizes());
  std::vector<Tensor> results;
  results.reserve(tensors.size());
  for (const Tensor& tensor : tensors) {
    results.push_back(tensor.sizes().equals(sizes) ? tensor : tensor.expand(sizes));
  }
  return results;
}

std::vector<Tensor> meshgrid(TensorList tensors, std::string_view indexing) {
  require(!tensors.empty(), "meshgrid expects a non-empty TensorList");
  for (const Tensor& tensor : tensors) {
    require(tensor.scalar_type() == tensors[0].scalar_type(),
            "meshgrid expects all tensors to have the same dtype");
  }
  require(indexing == "ij" || indexing == "xy",
          R"(torch.meshgrid: indexing must be one of "xy" or "ij", but received: {})", indexing);
  const auto dim_of = [&](size_t i) {
    return indexing == "xy" && tensors.size() >= 2 && i < 2 ? 1 - i : i;
  };
  DimVector sizes(tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    require(tensors[i].dim() <= 1,
            "torch.meshgrid: Expected 0D or 1D tensor in the tensor list but got a {}D one",
            tensors[i].dim());
    sizes[dim_of(i)] = tensors[i].numel();
  }
  std::vector<Tensor> grids;
  grids.reserve(tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    DimVector along_one(tensors.size(), 1);
    along_one[dim_of(i)] = -1;
    grids.push_back(tensors[i].view(along_one).expand(sizes));
  }
  return grids;
}

}  // namespace strided
