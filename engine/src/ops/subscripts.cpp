#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/require.hpp"
#include "layout/regroup.hpp"
#include "layout/window.hpp"
#include "ops/indexing/picks.hpp"
#include "strided/ops/factories.hpp"
#include "strided/tensor_index.hpp"

namespace strided {
namespace {

using indexing::EllipsisType;
using indexing::Slice;
using indexing::TensorIndex;

/// How many of the tensor's dims an index takes up.
int64_t dims_under(const TensorIndex& index) {
  if (const auto* tensor = std::get_if<Tensor>(&index.item())) {
    return picking::is_mask(*tensor) ? tensor->dim() : 1;
  }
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

bool takes_all(const Slice& slice, int64_t size) {
  return slice.start.value_or(0) == 0 && slice.stop.value_or(size) >= size && slice.step == 1;
}

/// A subscript in two parts: the view that its ints, slices and Nones make, and the tensors that
/// then pick from that view, in the form that `index_put_` takes.
class Subscripted {
 public:
  Subscripted(const Layout& source, ArrayRef<TensorIndex> indices) : layout(source) {
    int64_t spare_dims = source.rank();
    for (const TensorIndex& index : indices) spare_dims -= dims_under(index);
    // A lone int or slice has messages of its own for rank 0.
    require<IndexError>(spare_dims >= 0 || (indices.size() == 1 &&
                                            !std::holds_alternative<Tensor>(indices[0].item())),
                        "too many indices for tensor of dimension {}", source.rank());
    for (size_t position = 0; position < indices.size(); ++position) {
      const TensorIndex::Item& item = indices[position].item();
      if (std::holds_alternative<EllipsisType>(item)) {
        dim_ += spare_dims;
        continue;
      }
      require<IndexError>(dim_ == 0 || dim_ + dims_under(indices[position]) <= layout.rank(),
                          "an index can only have a single ellipsis ('...')");
      if (const auto* index = std::get_if<int64_t>(&item)) {
        select(*index, position);
      } else if (const auto* slice = std::get_if<Slice>(&item)) {
        is_whole &= dim_ < layout.rank() && takes_all(*slice, layout.sizes[dim_]);
        layout = apply_slice(layout, dim_++, *slice);
      } else if (const auto* tensor = std::get_if<Tensor>(&item)) {
        apply_tensor(*tensor, position);
      } else if (const auto* flag = std::get_if<bool>(&item)) {
        apply_bool(*flag);
      } else {
        unsqueeze(dim_++);
      }
    }
  }

  Layout layout;
  std::vector<Tensor> picks;
  /// Whether PyTorch makes no view on the way, and so can tell if an input is the target itself.
  bool is_whole = true;

 private:
  void select(int64_t index, size_t position) {
    layout = apply_integer(layout, dim_, index, position);
    is_whole = false;
  }

  void unsqueeze(int64_t dim) {
    layout = unsqueezed(layout, dim);
    is_whole = false;
  }

  void apply_tensor(const Tensor& index, size_t position) {
    if (index.dim() > 0 || !isIntegralType(index.scalar_type(), true)) {
      add_pick(index);
    } else if (picking::is_mask(index)) {
      apply_bool(index.item<bool>());
    } else {
      select(index.item<int64_t>(), position);
    }
  }

  void apply_bool(bool flag) {
    unsqueeze(dim_);
    add_pick(zeros({flag ? 1 : 0}, kLong));
  }

  void add_pick(const Tensor& index) {
    picks.reserve(layout.rank());
    picks.resize(picks.size() + dim_ - picked_until_);
    picks.push_back(index);
    picked_until_ = dim_ += dims_under(index);
  }

  int64_t dim_ = 0;
  int64_t picked_until_ = 0;
};

/// Assignment, unlike `copy_`, drops the value's leading dimensions of size 1.
IntArrayRef without_leading_ones(IntArrayRef sizes) {
  while (!sizes.empty() && sizes.front() == 1) sizes = sizes.slice(1);
  return sizes;
}

void assign(const Tensor& target, const Tensor& value) {
  if (target.sizes() == value.sizes()) {
    target.copy_(value);
  } else if (value.dim() == 0) {
    target.fill_(value);
  } else {
    const IntArrayRef sizes = without_leading_ones(value.sizes());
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
  Subscripted parts(geometry(), indices);
  Tensor view = view_of(*this, std::move(parts.layout));
  return parts.picks.empty() ? std::move(view) : picking::pick(view, parts.picks);
}

const Tensor& Tensor::index_put_(ArrayRef<TensorIndex> indices, const Tensor& value) const {
  const bool* lone_flag = indices.size() == 1 ? std::get_if<bool>(&indices[0].item()) : nullptr;
  if (lone_flag) {
    if (*lone_flag) assign(unsqueeze(0), value);
    return *this;
  }
  Subscripted parts(geometry(), indices);
  const Tensor target = parts.is_whole ? *this : view_of(*this, std::move(parts.layout));
  if (parts.picks.empty()) {
    assign(target, value);
  } else {
    const IntArrayRef sizes = without_leading_ones(value.sizes());
    target.index_put_(parts.picks, sizes == value.sizes() ? value : value.view(sizes), false);
  }
  return *this;
}

const Tensor& Tensor::index_put_(ArrayRef<TensorIndex> indices, const Scalar& value) const {
  return index_put_(indices, full({}, value, scalar_type()));
}

}  // namespace strided
