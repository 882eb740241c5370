// The ops that pick elements by a mask.
#include "core/cpp_name.hpp"
#include "core/require.hpp"
#include "kernels/map.hpp"
#include "kernels/mask.hpp"
#include "kernels/math.hpp"
#include "layout/broadcast.hpp"
#include "ops/indexing/picks.hpp"
#include "strided/ops/factories.hpp"

namespace strided {

using namespace picking;

namespace {

void require_bool_mask(const Tensor& mask) {
  require(mask.scalar_type() == kBool,
          "masked_fill_ only supports boolean masks, but got mask with dtype {}",
          cpp_name(mask.scalar_type()));
}

Scalar fill_value(const Tensor& value) {
  require(value.dim() == 0,
          "masked_fill_ only supports a 0-dimensional value tensor, but got tensor with {} "
          "dimension(s).",
          value.dim());
  return value.item();
}

/// Unchecked: `result` gets `element` where `mask` is true, and elsewhere what `rest` holds.
void blend(const Tensor& result, const Tensor& mask, Element& element, const Tensor& rest) {
  const ScalarType dtype = result.scalar_type();
  const DimVector mask_strides = broadcast_strides(mask.geometry(), result.sizes());
  const DimVector rest_strides = broadcast_strides(rest.geometry(), result.sizes());
  const kernels::MathLoop select = kernels::math_loop(kernels::Math::kSelect, dtype);
  kernels::map(result.sizes(),
               {{elements_of(result), dtype, dtype},
                {elements_of(mask, mask_strides), kBool, kBool},
                {element.everywhere(), dtype, dtype},
                {elements_of(rest, rest_strides), dtype, dtype, {rest.is_conj(), rest.is_neg()}}},
               select.weighing(1));
}

Tensor dense_as(const Tensor& tensor, IntArrayRef sizes) {
  return resolved((tensor.sizes() == sizes ? tensor : tensor.expand(sizes)).contiguous());
}

kernels::Mask bytes_of(const Tensor& dense_mask) {
  return {static_cast<const uint8_t*>(dense_mask.data_ptr()),
          static_cast<size_t>(dense_mask.numel())};
}

}  // namespace

const Tensor& Tensor::masked_fill_(const Tensor& mask, const Scalar& value) const {
  require_bool_mask(mask);
  write_resolved(*this, [&](const Tensor& target) {
    require_no_partial_overlap(target, mask);
    const DimVector common = broadcast_sizes(sizes(), mask.sizes());
    require(sizes().equals(common), "output with shape {} doesn't match the broadcast shape {}",
            sizes(), common);
    Element element(value, scalar_type(), sizes().size());
    if (numel() == 0) return;
    // Writing back the elements that are not masked would undo the fill of a shared cell.
    if (may_share_cells(target)) {
      return put(target, mask.expand(sizes()), element_of(value, scalar_type()), Write::Assign);
    }
    blend(target, apart_from(target, mask), element, target);
  });
  return *this;
}

const Tensor& Tensor::masked_fill_(const Tensor& mask, const Tensor& value) const {
  return masked_fill_(mask, fill_value(value));
}

Tensor Tensor::masked_fill(const Tensor& mask, const Scalar& value) const {
  Tensor result = empty(broadcast_sizes(mask.sizes(), sizes()), scalar_type());
  require_bool_mask(mask);
  Element element(value, scalar_type(), result.sizes().size());
  if (result.numel() > 0) blend(result, mask, element, *this);
  return result;
}

Tensor Tensor::masked_fill(const Tensor& mask, const Tensor& value) const {
  // Of the two errors, PyTorch reports the shapes' first.
  broadcast_sizes(mask.sizes(), sizes());
  return masked_fill(mask, fill_value(value));
}

Tensor Tensor::masked_select(const Tensor& mask) const {
  require(mask.scalar_type() == kBool, "masked_select: expected BoolTensor for mask");
  const DimVector common = broadcast_sizes(mask.sizes(), sizes());
  const Tensor flags = dense_as(mask, common);
  const int64_t count = kernels::count_true(bytes_of(flags));
  Tensor result = empty({count}, scalar_type());
  if (count == 0) return result;
  const Tensor source = dense_as(*this, common);
  kernels::compress(elements_of(result).data, elements_of(source).data, scalar_type(),
                    bytes_of(flags), count);
  return result;
}

Tensor Tensor::nonzero() const {
  const bool is_dense_mask = element_size() == 1 && is_contiguous();
  const Tensor flags = is_dense_mask ? *this : to(kBool, false, true, MemoryFormat::Contiguous);
  const int64_t count = kernels::count_true(bytes_of(flags));
  Tensor result = allocate({count, dim()}, {1, count}, kLong);
  kernels::list_coordinates(result.data_ptr<int64_t>(), sizes(), bytes_of(flags), count);
  return result;
}

std::vector<Tensor> Tensor::nonzero_numpy() const {
  return (dim() == 0 ? unsqueeze(0) : *this).nonzero().unbind(1);
}

}  // namespace strided
