#include <algorithm>
#include <array>
#include <complex>
#include <cstring>

#include "core/require.hpp"
#include "kernels/short_run.hpp"
#include "layout/broadcast.hpp"
#include "layout/dense.hpp"
#include "ops/shared.hpp"

namespace strided {
namespace {

using Element = std::array<std::byte, sizeof(std::complex<double>)>;

Tensor copy_of(const Tensor& source, ScalarType dtype, std::optional<MemoryFormat> format) {
  Tensor copy = allocate(source.sizes(), copy_strides(source.geometry(), format), dtype);
  copy_values(copy, source);
  return copy;
}

/// A copy of the bytes under the same bits, so that a cast still comes before the flips.
Tensor snapshot_of(const Tensor& source) {
  const Tensor stored(source.storage(), Layout(source.geometry()), {source.scalar_type()});
  const Tensor copy = stored.clone();
  return {copy.storage(), Layout(copy.geometry()), source.encoding()};
}

/// PyTorch converts such a pair by a shortcut that looks for no overlap.
bool is_dense_half_conversion(const Tensor& target, const Tensor& source) {
  const auto [narrow, wide] = std::minmax({target.scalar_type(), source.scalar_type()});
  return narrow == kHalf && wide == kFloat && target.sizes() == source.sizes() &&
         (target.strides() == source.strides() ||
          (target.is_contiguous() && source.is_contiguous()));
}

/// Turns a stored element into the value that it stands for, and equally the other way.
Element flipped(Element element, Encoding encoding) {
  if (!encoding.conj && !encoding.neg) return element;
  Element result{};
  kernels::copy({}, {result.data(), {}, encoding.dtype}, {element.data(), {}, encoding.dtype},
                {encoding.conj, encoding.neg});
  return result;
}

}  // namespace

void copy_values(const Tensor& target, const Tensor& source) {
  if (target.numel() == 0) return;
  const kernels::Flips flips{.conj = target.is_conj() != source.is_conj() && target.is_complex(),
                             .neg = target.is_neg() != source.is_neg()};
  if (source.sizes() == target.sizes()) {
    return kernels::copy(target.sizes(), elements_of(target), elements_of(source), flips);
  }
  const DimVector strides = broadcast_strides(source.geometry(), target.sizes());
  kernels::copy(target.sizes(), elements_of(target), elements_of(source, strides), flips);
}

Tensor Tensor::contiguous(MemoryFormat memory_format) const {
  if (is_contiguous(memory_format)) return *this;
  require(memory_format != MemoryFormat::Preserve,
          "preserve memory format is unsupported by the contiguous operator");
  return clone(memory_format);
}

Tensor Tensor::clone(std::optional<MemoryFormat> memory_format) const {
  return copy_of(*this, scalar_type(), memory_format);
}

Tensor Tensor::to(TensorOptions options, bool /*non_blocking*/, bool copy,
                  std::optional<MemoryFormat> memory_format) const {
  const ScalarType dtype = options.dtype_or(scalar_type());
  const MemoryFormat format = memory_format.value_or(MemoryFormat::Preserve);
  if (dtype == scalar_type() && !copy &&
      (format == MemoryFormat::Preserve || format == suggested_format(geometry()))) {
    return *this;
  }
  // Negating does not commute with a cast to an unsigned or complex dtype.
  return copy_of(dtype == scalar_type() ? *this : resolve_neg(), dtype, format);
}

Tensor Tensor::resolve_conj() const { return is_conj() ? clone() : *this; }

Tensor Tensor::resolve_neg() const { return is_neg() ? clone() : *this; }

const Tensor& Tensor::copy_(const Tensor& src, bool /*non_blocking*/) const {
  if (is_alias_of(src) && encoding() == src.encoding() && geometry() == src.geometry())
    return *this;
  require_no_internal_overlap(*this);
  if (!is_dense_half_conversion(*this, src)) require_no_partial_overlap(*this, src);
  if (sizes() != src.sizes()) {
    const DimVector common = broadcast_sizes(sizes(), src.sizes());
    require(sizes().equals(common), "output with shape {} doesn't match the broadcast shape {}",
            sizes(), common);
  }
  require<NotImplementedError>(scalar_type() != kBool || !src.is_neg() || numel() == 0,
                               "\"neg_cpu\" not implemented for 'Bool'");
  copy_values(*this, may_overlap(*this, src) ? snapshot_of(src) : src);
  return *this;
}

const Tensor& Tensor::fill_(const Scalar& value) const {
  const int64_t count = numel();
  Element element{};
  if (count == 1 && (scalar_type() == kHalf || scalar_type() == kBFloat16)) {
    // With one element, PyTorch lets a number that is too large become infinite.
    double wide = value.toDouble();
    kernels::copy({}, {element.data(), {}, scalar_type()},
                  {reinterpret_cast<std::byte*>(&wide), {}, kDouble});
  } else {
    value.store(scalar_type(), element.data());
  }
  // PyTorch fills such a tensor through a copy, and so inherits the check of copy_().
  if (is_conj() || is_neg()) require_no_internal_overlap(*this);
  if (count > 0) kernels::fill(sizes(), elements_of(*this), flipped(element, encoding()).data());
  return *this;
}

const Tensor& Tensor::fill_(const Tensor& value) const {
  require(value.dim() == 0,
          "fill_ only supports 0-dimension value tensor but got tensor with {} dimensions.",
          value.dim());
  return copy_(is_alias_of(value) ? value.clone() : value.resolve_neg());
}

const Tensor& Tensor::zero_() const {
  if (is_conj() || is_neg()) return fill_(0);
  if (const int64_t count = kernels::short_block_length(sizes(), strides())) {
    std::memset(data_ptr(), 0, count * element_size());
  } else if (numel() > 0) {
    kernels::fill(sizes(), elements_of(*this), Element{}.data());
  }
  return *this;
}

Scalar Tensor::item() const {
  require(numel() == 1, "a Tensor with {} elements cannot be converted to Scalar", numel());
  Element element{};
  std::memcpy(element.data(), data_ptr(), element_size());
  return Scalar::load(scalar_type(), flipped(element, encoding()).data());
}

}  // namespace strided
