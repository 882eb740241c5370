// cat, and the ops that are made of it.
#include <algorithm>
#include <utility>
#include <vector>

#include "kernels/move.hpp"
#include "kernels/parallel.hpp"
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

/// A part that lacks `dim` is one slice thick.
int64_t bytes_along(const Tensor& result, const Tensor& part, int64_t dim) {
  const int64_t slices = part.dim() < result.dim() ? 1 : part.sizes()[dim];
  return slices * result.strides()[dim] * result.element_size();
}

void place_in_turn(const Tensor& result, TensorList parts, int64_t dim) {
  kernels::Strided target = elements_of(result);
  DimVector slice_strides(result.strides());
  slice_strides.erase_at(dim);
  for (const Tensor& part : parts) {
    if (part.numel() == 0) continue;
    target.strides = part.dim() < result.dim() ? slice_strides : result.strides();
    kernels::copy(part.sizes(), target, elements_of(part));
    target.data += bytes_along(result, part, dim);
  }
}

/// For row-major tensors of one dtype, where each row of the result is a row of each part. A band
/// of rows is finished while it is in the cache.
void place_by_rows(const Tensor& result, TensorList parts, int64_t dim, int64_t rows) {
  constexpr int64_t kBandBytes = int64_t{32} << 10;
  const int64_t row_bytes = result.sizes()[dim] * result.strides()[dim] * result.element_size();
  auto* const first_row = static_cast<std::byte*>(result.data_ptr());
  const auto place_band = [&](int64_t top, int64_t height) {
    std::byte* to = first_row + top * row_bytes;
    for (const Tensor& part : parts) {
      auto* const from = static_cast<std::byte*>(part.data_ptr());
      if (!from) continue;
      const int64_t width = bytes_along(result, part, dim);
      kernels::move_rows({{to, from + top * width}, {height, {row_bytes, width}}, {1, {}}}, width);
      to += width;
    }
  };
  if (rows * row_bytes <= kBandBytes) return place_band(0, rows);
  const int64_t height = std::max<int64_t>(kBandBytes / row_bytes, 8);
  kernels::parallel_for(rows, 2 * row_bytes, [&](int64_t begin, int64_t end) {
    for (int64_t top = begin; top < end; top += height)
      place_band(top, std::min(height, end - top));
  });
}

/// For parts whose elements alternate in the result. Writing each in turn would pass over all of
/// the result for each, so a slab at a time is gathered in planes, and interleaved from there.
void interleave(const Tensor& result, TensorList parts, int64_t dim) {
  constexpr size_t kSlabBytes = size_t{256} << 10;
  if (result.nbytes() <= kSlabBytes) {
    const Tensor channels = result.movedim(dim, 0);
    const Tensor planes = empty(channels.sizes(), result.options());
    for (int64_t i = 0; i < std::ssize(parts); ++i) {
      const Tensor& part = parts[i];
      copy_values(planes.select(0, i), part.dim() < result.dim() ? part : part.select(dim, 0));
    }
    return copy_values(channels, planes);
  }
  DimVector sizes(result.sizes());
  sizes[dim] = 1;
  const int64_t cut = dim_to_share(sizes, result.strides());
  const auto interleave_between = [&](int64_t begin, int64_t end) {
    const auto piece_of = [&](const Tensor& tensor) {
      return tensor.slice(tensor.dim() < result.dim() && cut > dim ? cut - 1 : cut, begin, end);
    };
    interleave(piece_of(result), each_of(parts, piece_of), dim);
  };
  const int64_t size = sizes[cut];
  kernels::parallel_for(size, static_cast<int64_t>(result.nbytes()) / size * 2,
                        [&](int64_t begin, int64_t end) {
                          if (end - begin < size) return interleave_between(begin, end);
                          interleave_between(0, size / 2);
                          interleave_between(size / 2, size);
                        });
}

Tensor filled_with(Tensor result, TensorList parts, int64_t dim) {
  constexpr int64_t kFewElements = 4096;
  constexpr int64_t kMostChannels = 4;
  constexpr int64_t kFewParts = 8;
  constexpr int64_t kManyRows = 64;
  const int64_t count = result.numel();
  if (count == 0) return result;
  const int64_t channels = std::ssize(parts);
  const auto is_channel = [&](const Tensor& part) { return part.numel() * channels == count; };
  if (count > kFewElements && result.strides()[dim] == 1 && result.sizes()[dim] == channels &&
      channels > 1 && channels <= kMostChannels && std::ranges::all_of(parts, is_channel)) {
    interleave(result, parts, dim);
    return result;
  }
  int64_t rows = 1;
  for (int64_t d = 0; d < dim; ++d) rows *= result.sizes()[d];
  const auto is_plain = [&](const Tensor& part) {
    return part.dtype() == result.dtype() && part.is_contiguous();
  };
  if ((count <= kFewElements || (rows >= kManyRows && channels <= kFewParts)) &&
      std::ranges::all_of(parts, is_plain) &&
      IntArrayRef(contiguous_strides(result.sizes())) == result.strides()) {
    place_by_rows(result, parts, dim, rows);
  } else {
    place_in_turn(result, parts, dim);
  }
  return result;
}

/// `cat` of the tensors as `raise` makes them, which leaves those of `rank` dims or more alone.
Tensor cat_at_rank(TensorList tensors, int64_t dim, int64_t rank, Tensor (*raise)(const Tensor&)) {
  const auto is_low = [&](const Tensor& tensor) { return tensor.dim() < rank; };
  return std::ranges::any_of(tensors, is_low) ? cat(each_of(tensors, raise), dim)
                                              : cat(tensors, dim);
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
  Tensor result = allocate(layout.sizes, layout.strides, source.scalar_type());
  copy_rolled(layout.sizes, elements_of(result), elements_of(source), net_shifts, 0);
  return result;
}

}  // namespace

Tensor cat(TensorList tensors, int64_t dim) {
  require<ValueError>(!tensors.empty(), "torch.cat(): expected a non-empty list of Tensors");
  MemoryFormat format = suggested_format(tensors.front().geometry());
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (has_flips(tensors[i])) return cat(each_of(tensors, without_flips), dim);
    require(tensors[i].dim() > 0, "zero-dimensional tensor (at position {}) cannot be concatenated",
            i);
    if (format != MemoryFormat::Contiguous) {
      format = shared_format(format, suggested_format(tensors[i].geometry()));
    }
  }
  const Tensor* model = std::ranges::find_if_not(tensors, fits_any_shape);
  if (model == tensors.end()) return empty({0}, result_type(tensors));
  dim = wrap_dim(dim, model->dim());
  const DimVector sizes = joined_sizes(tensors, model->sizes(), dim);
  return filled_with(empty(sizes, result_type(tensors), format), tensors, dim);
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
  if (std::ranges::any_of(tensors, has_flips)) return stack(each_of(tensors, without_flips), dim);
  DimVector sizes(first.sizes());
  sizes.insert_at(dim, std::ssize(tensors));
  // PyTorch's layout is that of a `cat`: of the tensors with a last dim added, or else regrouped.
  Layout joined = first.geometry();
  if (dim == first.dim()) {
    joined.sizes.push_back(1);
    joined.strides.push_back(1);
  }
  if (first.numel() > 0 && suggested_format(joined) == MemoryFormat::Contiguous) {
    return filled_with(empty(sizes, result_type(tensors)), tensors, dim);
  }
  if (dim == first.dim()) {
    return cat(each_of(tensors, [&](const Tensor& tensor) { return tensor.unsqueeze(dim); }), dim);
  }
  return regrouped_result(cat(tensors, dim), sizes);
}

Tensor hstack(TensorList tensors) {
  require(!tensors.empty(), "hstack expects a non-empty TensorList");
  return cat_at_rank(tensors, tensors.front().dim() > 1 ? 1 : 0, 1, atleast_1d);
}

Tensor vstack(TensorList tensors) {
  require(!tensors.empty(), "vstack expects a non-empty TensorList");
  return cat_at_rank(tensors, 0, 2, atleast_2d);
}

Tensor dstack(TensorList tensors) {
  require(!tensors.empty(), "dstack expects a non-empty TensorList");
  return cat_at_rank(tensors, 2, 3, atleast_3d);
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
