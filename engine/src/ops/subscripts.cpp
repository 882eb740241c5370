#include <algorithm>
#include <string_view>
#include <variant>

#include "core/require.hpp"
#include "layout/regroup.hpp"
#include "layout/window.hpp"
#include "ops/shared.hpp"
#include "strided/ops/factories.hpp"
#include "strided/tensor_index.hpp"

namespace strided {
namespace {

using indexing::EllipsisType;
using indexing::Slice;
using indexing::TensorIndex;

bool consumes_a_dim(const TensorIndex& index) {
  return std::holds_alternative<int64_t>(index.item()) ||
         std::holds_alternative<Slice>(index.item());
}

/// `position` is the index's place in the subscript, which PyTorch's message calls its dimension.
Layout apply_integer(const Layout& layout, int64_t dim, int64_t index, size_t position) {
  require<IndexError>(layout.rank() > 0,
                      "invalid index of a 0-dim tensor. Use `tensor.item()` in Python or "
                      "`tensor.item<T>()` in C++ to convert a 0-dim tensor to a number");
  const int64_t size = layout.sizes[dim];
  require<IndexError>(index >= -size && index < size,
                      "index {} is out of bounds for dimension {} with size {}", index, position,
                      size);
  return selected(layout, dim, index);
}

Layout apply_slice(const Layout& layout, int64_t dim, const Slice& slice) {
  require<ValueError>(slice.step != 0, "slice step cannot be zero");
  require<ValueError>(slice.step > 0, "step must be greater than zero");
  return sliced(layout, dim, slice.start, slice.stop, slice.step);
}

Layout subscripted(const Layout& source, ArrayRef<TensorIndex> indices) {
  const int64_t spare_dims = source.rank() - std::ranges::count_if(indices, consumes_a_dim);
  // A lone index has messages of its own for rank 0.
  require<IndexError>(spare_dims >= 0 || indices.size() == 1,
                      "too many indices for tensor of dimension {}", source.rank());
  Layout layout = source;
  int64_t dim = 0;
  for (size_t position = 0; position < indices.size(); ++position) {
    const TensorIndex::Item& item = indices[position].item();
    if (std::holds_alternative<EllipsisType>(item)) {
      dim += spare_dims;
      continue;
    }
    require<IndexError>(dim == 0 || dim + consumes_a_dim(indices[position]) <= layout.rank(),
                        "an index can only have a single ellipsis ('...')");
    if (const auto* index = std::get_if<int64_t>(&item)) {
      layout = apply_integer(layout, dim, *index, position);
    } else if (const auto* slice = std::get_if<Slice>(&item)) {
      layout = apply_slice(layout, dim++, *slice);
    } else {
      layout = unsqueezed(layout, dim++);
    }
  }
  return layout;
}

/// Unlike `copy_`, assignment drops the value's leading dimensions of size 1.
void assign(const Tensor& target, const Tensor& value) {
  if (target.sizes() == value.sizes()) {
    target.copy_(value);
  } else if (value.dim() == 0) {
    target.fill_(value);
  } else {
    IntArrayRef sizes = value.sizes();
    while (!sizes.empty() && sizes.front() == 1) sizes = sizes.slice(1);
    const Tensor trimmed = value.view(sizes);
    target.copy_(sizes == target.sizes() ? trimmed : trimmed.expand(target.sizes()));
  }
}

}  // namespace

indexing::TensorIndex::TensorIndex(const char* ellipsis) : item_(Ellipsis) {
  require<ValueError>(std::string_view(ellipsis) == "...",
                      R"(Expected "..." to represent an ellipsis index, but got "{}")", ellipsis);
}

Tensor Tensor::index(ArrayRef<TensorIndex> indices) const {
  return view_of(*this, subscripted(geometry(), indices));
}

const Tensor& Tensor::index_put_(ArrayRef<TensorIndex> indices, const Tensor& value) const {
  assign(index(indices), value);
  return *this;
}

const Tensor& Tensor::index_put_(ArrayRef<TensorIndex> indices, const Scalar& value) const {
  return index_put_(indices, full({}, value, scalar_type()));
}

}  // namespace strided
