#include "layout/dense.hpp"

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "layout/arithmetic.hpp"

namespace strided {
namespace {

/// The dim that varies `i`th fastest in a channels-last tensor: C, then W, H and D, then N.
int64_t channels_last_dim(int64_t i, int64_t rank) {
  if (i == 0) return 1;
  return i == rank - 1 ? 0 : rank - i;
}

int64_t rank_for(MemoryFormat channels_last) {
  return channels_last == MemoryFormat::ChannelsLast ? 4 : 5;
}

int64_t next_stride(int64_t stride, int64_t size) {
  require(!__builtin_mul_overflow(stride, size, &stride), "Stride calculation overflowed");
  return stride;
}

/// Whether the dims, taken in the order `dim_at(0)`, `dim_at(1)`, ..., leave no gap.
template <class Order>
bool is_packed(const Layout& layout, Order dim_at) {
  int64_t expected = 1;
  for (int64_t i = 0; i < layout.rank(); ++i) {
    const int64_t d = dim_at(i);
    if (layout.sizes[d] == 1) continue;
    if (layout.strides[d] != expected) return false;
    expected = saturating_product(expected, layout.sizes[d]);
  }
  return true;
}

bool resembles_channels_last(const Layout& layout) {
  const int64_t channel_stride = layout.strides[1];
  if (channel_stride == 0) return false;
  int64_t least = 0;
  for (int64_t i = 0; i < layout.rank(); ++i) {
    const int64_t d = channels_last_dim(i, layout.rank());
    if (layout.sizes[d] == 0 || layout.strides[d] < least) return false;
    // With every size but N's being 1, row-major looks the same, and wins.
    if (d == 0 && least == channel_stride) return false;
    least = saturating_product(layout.strides[d], layout.sizes[d]);
  }
  return true;
}

/// Positive if `first` varies more slowly than `second`, negative if faster, 0 if nothing tells.
int compare_dims(int64_t first, int64_t second, IntArrayRef sizes, ArrayRef<IntArrayRef> operands) {
  for (const IntArrayRef strides : operands) {
    if (strides[first] == 0 || strides[second] == 0) continue;
    if (strides[first] != strides[second]) return strides[first] > strides[second] ? 1 : -1;
    if (sizes[first] > sizes[second]) return 1;
  }
  return 0;
}

}  // namespace

bool Layout::is_contiguous(MemoryFormat format) const {
  if (format == MemoryFormat::Contiguous || format == MemoryFormat::Preserve) {
    return is_packed(*this, [&](int64_t i) { return rank() - 1 - i; }) || numel() == 0;
  }
  return rank() == rank_for(format) &&
         is_packed(*this, [&](int64_t i) { return channels_last_dim(i, rank()); });
}

bool Layout::is_non_overlapping_and_dense() const {
  return dense_length(sizes, strides) > 0 || numel() == 0;
}

DimVector contiguous_strides(IntArrayRef sizes) {
  DimVector strides(sizes.size(), 1);
  for (size_t d = sizes.size(); d > 1; --d) {
    strides[d - 2] = next_stride(strides[d - 1], std::max<int64_t>(sizes[d - 1], 1));
  }
  return strides;
}

DimVector format_strides(IntArrayRef sizes, MemoryFormat format) {
  if (format == MemoryFormat::Contiguous) return contiguous_strides(sizes);
  require(format != MemoryFormat::Preserve, "unsupported memory format Preserve");
  const int64_t rank = rank_for(format);
  require(std::ssize(sizes) == rank, "required rank {} tensor to use channels_last{} format", rank,
          rank == 5 ? "_3d" : "");
  DimVector strides(sizes.size(), 1);
  for (int64_t i = 1; i < rank; ++i) {
    const int64_t faster = channels_last_dim(i - 1, rank);
    strides[channels_last_dim(i, rank)] = next_stride(strides[faster], sizes[faster]);
  }
  return strides;
}

DimVector stride_order(IntArrayRef sizes, ArrayRef<IntArrayRef> operands) {
  DimVector order(sizes.size());
  for (size_t i = 0; i < order.size(); ++i) order[i] = std::ssize(order) - 1 - i;
  // Ties are not transitive, so only an insertion sort that steps over them gives PyTorch's order.
  for (size_t next = 1; next < order.size(); ++next) {
    size_t moving = next;
    for (size_t earlier = next; earlier-- > 0;) {
      const int comparison = compare_dims(order[earlier], order[moving], sizes, operands);
      if (comparison < 0) break;
      if (comparison > 0) std::swap(order[earlier], order[std::exchange(moving, earlier)]);
    }
  }
  return order;
}

DimVector copy_strides(const Layout& source, std::optional<MemoryFormat> format) {
  if (format && format != MemoryFormat::Preserve) return format_strides(source.sizes, *format);
  if (source.is_non_overlapping_and_dense()) return source.strides;
  DimVector strides(source.sizes.size());
  int64_t stride = 1;
  for (const int64_t d : stride_order(source.sizes, {IntArrayRef(source.strides)})) {
    strides[d] = stride;
    stride *= source.sizes[d];
  }
  return strides;
}

MemoryFormat suggested_format(const Layout& layout) {
  for (const auto format : {MemoryFormat::ChannelsLast, MemoryFormat::ChannelsLast3d}) {
    if (layout.rank() == rank_for(format) && resembles_channels_last(layout)) return format;
  }
  return MemoryFormat::Contiguous;
}

}  // namespace strided
