// cat, and the ops that are made of it.
#include <algorithm>
#include <utility>
#include <vector>

#include "layout/dense.hpp"
#include "layout/dims.hpp"
#include "layout/window.hpp"
#include "ops/assembly.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/shapes.hpp"
#include "strided/ops/views.hpp"
#include "strided/promotion.hpp"

namespace strided {
namespace {

template <class Change>
std::vector<Tensor> each_of(TensorList tensors, Change change) {
  std::vector<Tensor> changed;
  changed.reserve(tensors.size());
  for (const Tensor& tensor : tensors) changed.push_back(change(tensor));
  return changed;
}

/// The same elements in another shape, as a tensor that does not count as a view.
Tensor regrouped_result(const Tensor& result, IntArrayRef sizes) {
  result.unsafe_rebind(result.storage(), Layout(result.view(sizes).geometry()));
  return result;
}

MemoryFormat shared_format(MemoryFormat first, MemoryFormat second) {
  return first == second ? first : MemoryFormat::Contiguous;
}

bool fits_any_shape(const Tensor& tensor) { return tensor.dim() == 1 && tensor.sizes()[0] == 0; }

DimVector joined_sizes(TensorList tensors, IntArrayRef model, int64_t dim) {
  DimVector sizes(model);
  sizes[dim] = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (fits_any_shape(tensors[i])) continue;
    const IntArrayRef own = tensors[i].sizes();
    require(own.size() == model.size(),
            "Tensors must have same number of dimensions: got {} and {}", model.size(), own.size());
    for (int64_t d = 0; d < std::ssize(own); ++d) {
      require(d == dim || own[d] == model[d],
              "Sizes of tensors must match except in dimension {}. Expected size {} but got size "
              "{} for tensor number {} in the list.",
              dim, model[d], own[d], i);
    }
    sizes[dim] = size_sum(sizes[dim], own[dim]);
  }
  return sizes;
}

/// Copies the block of `sizes`, whose dims from `dim` on are yet to be cut where they wrap round.
void copy_rolled(DimVector& sizes, kernels::Strided target, kernels::Strided source,
                 IntArrayRef shifts, size_t dim) {
  while (dim < sizes.size() && shifts[dim] == 0) ++dim;
  if (dim == sizes.size()) return kernels::copy(sizes, target, source);
  const auto moved = [&](kernels::Strided elements, int64_t count) {
    elements.data += count * elements.strides[dim] * elementSize(elements.dtype);
    return elements;
  };
  const int64_t size = std::exchange(sizes[dim], shifts[dim]);
  copy_rolled(sizes, target, moved(source, size - shifts[dim]), shifts, dim + 1);
  sizes[dim] = size - shifts[dim];
  copy_rolled(sizes, moved(target, shifts[dim]), source, shifts, dim + 1);
  sizes[dim] = size;
}

/// In one pass, but with the layout that PyTorch gets by a `cat` of two pieces for each dim.
Tensor rolled(const Tensor& source, IntArrayRef shifts, IntArrayRef dims) {
  Layout layout = source.geometry();
  DimVector net_shifts(layout.sizes.size());
  for (size_t i = 0; i < dims.size(); ++i) {
    const int64_t dim = existing_dim(dims[i], layout.rank());
    const int64_t size = layout.sizes[dim];
    const int64_t rest = shifts[i] % size;
    const int64_t shift = rest > 0 ? rest : rest + size;
    const MemoryFormat format =
        shared_format(suggested_format(piece(layout, dim, 0, shift)),
                      suggested_format(piece(layout, dim, 0, size - shift)));
    layout.strides = format_strides(layout.sizes, format);
    net_shifts[dim] = (net_shifts[dim] - size + shift) % size;
    if (net_shifts[dim] < 0) net_shifts[dim] += size;
  }
  Tensor result = allocate(layout.sizes, std::move(layout.strides), source.scalar_type());
  copy_rolled(layout.sizes, elements_of(result), elements_of(source), net_shifts, 0);
  return result;
}

}  // namespace

Tensor cat(TensorList tensors, int64_t dim) {
  require<ValueError>(!tensors.empty(), "torch.cat(): expected a non-empty list of Tensors");
  MemoryFormat format = suggested_format(tensors.front().geometry());
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i].is_conj() || tensors[i].is_neg()) {
      return cat(each_of(tensors, without_flips), dim);
    }
    require(tensors[i].dim() > 0, "zero-dimensional tensor (at position {}) cannot be concatenated",
            i);
    if (format != MemoryFormat::Contiguous) {
      format = shared_format(format, suggested_format(tensors[i].geometry()));
    }
  }
  const Tensor* model = std::ranges::find_if_not(tensors, fits_any_shape);
  if (model == tensors.end()) return empty({0}, result_type(tensors));
  dim = wrap_dim(dim, model->dim());
  Tensor result = empty(joined_sizes(tensors, model->sizes(), dim), result_type(tensors), format);
  int64_t start = 0;
  for (const Tensor& tensor : tensors) {
    if (tensor.numel() == 0) continue;
    kernels::copy(tensor.sizes(), elements_from(result, start * result.strides()[dim]),
                  elements_of(tensor));
    start += tensor.sizes()[dim];
  }
  return result;
}

Tensor stack(TensorList tensors, int64_t dim) {
  require(!tensors.empty(), "stack expects a non-empty TensorList");
  const Tensor& first = tensors.front();
  dim = wrap_dim(dim, first.dim() + 1);
  for (size_t i = 1; i < tensors.size(); ++i) {
    require(tensors[i].sizes() == first.sizes(),
            "stack expects each tensor to be equal size, but got {} at entry 0 and {} at entry {}",
            first.sizes(), tensors[i].sizes(), i);
  }
  if (dim == first.dim()) {
    const auto widened = [&](const Tensor& tensor) { return without_flips(tensor).unsqueeze(dim); };
    return cat(each_of(tensors, widened), dim);
  }
  DimVector sizes(first.sizes());
  sizes.insert_at(dim, std::ssize(tensors));
  return regrouped_result(cat(tensors, dim), sizes);
}

Tensor hstack(TensorList tensors) {
  require(!tensors.empty(), "hstack expects a non-empty TensorList");
  return cat(each_of(tensors, atleast_1d), tensors.front().dim() > 1 ? 1 : 0);
}

Tensor vstack(TensorList tensors) {
  require(!tensors.empty(), "vstack expects a non-empty TensorList");
  return cat(each_of(tensors, atleast_2d), 0);
}

Tensor dstack(TensorList tensors) {
  require(!tensors.empty(), "dstack expects a non-empty TensorList");
  return cat(each_of(tensors, atleast_3d), 2);
}

Tensor Tensor::roll(IntArrayRef shifts, IntArrayRef dims) const {
  require(!shifts.empty(), "`shifts` required");
  if (dims.empty() && shifts.size() == 1) {
    return regrouped_result(contiguous().view(numel()).roll(shifts, 0), sizes());
  }
  require(shifts.size() == dims.size(), "shifts and dimensions must align. shifts: {}, dims:{}",
          shifts.size(), dims.size());
  return numel() == 0 ? clone() : rolled(without_flips(*this), shifts, dims);
}

}  // namespace strided
