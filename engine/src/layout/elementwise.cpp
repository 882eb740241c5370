#include "layout/elementwise.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "layout/arithmetic.hpp"
#include "layout/broadcast.hpp"
#include "layout/dense.hpp"

namespace strided {

DimVector elementwise_strides(IntArrayRef sizes, ArrayRef<const Layout*> inputs) {
  const auto all = [&](auto holds) {
    return std::ranges::all_of(inputs, [&](const Layout* input) { return holds(*input); });
  };
  // The commonest case, which the rules below would take longer to reach.
  if (std::ranges::all_of(sizes, [](int64_t size) { return size > 1; }) &&
      all([](const Layout& input) { return input.sizes.empty() || input.is_contiguous(); })) {
    return contiguous_strides(sizes);
  }
  if (all([&](const Layout& input) { return sizes.equals(input.sizes); })) {
    for (const auto format : {MemoryFormat::Contiguous, MemoryFormat::ChannelsLast}) {
      if (all([&](const Layout& input) { return input.is_contiguous(format); })) {
        return format_strides(sizes, format);
      }
    }
    const Layout& first = *inputs.front();
    if (first.is_non_overlapping_and_dense() &&
        all([&](const Layout& input) { return input.strides == first.strides; })) {
      return first.strides;
    }
  }

  std::array<DimVector, 3> broadcast;
  std::array<IntArrayRef, 3> operands;
  size_t count = 0;
  for (const Layout* input : inputs) {
    if (input->rank() == 0) continue;
    operands[count] = broadcast[count] = broadcast_strides(*input, sizes);
    ++count;
  }
  const DimVector order = stride_order(sizes, {operands.data(), count});
  if (std::ranges::is_sorted(order, std::greater())) return contiguous_strides(sizes);
  DimVector strides(sizes.size());
  int64_t stride = 1;
  for (const int64_t d : order) {
    strides[d] = stride;
    stride = saturating_product(stride, sizes[d]);
  }
  return strides;
}

}  // namespace strided
