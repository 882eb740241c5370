#include "layout/broadcast.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "layout/arithmetic.hpp"
#include "layout/extent.hpp"

namespace strided {

DimVector broadcast_sizes(IntArrayRef first, IntArrayRef second) {
  DimVector sizes(std::max(first.size(), second.size()));
  for (size_t back = 1; back <= sizes.size(); ++back) {
    const int64_t a = back <= first.size() ? first[first.size() - back] : 1;
    const int64_t b = back <= second.size() ? second[second.size() - back] : 1;
    require(a == b || a == 1 || b == 1,
            "The size of tensor a ({}) must match the size of tensor b ({}) at non-singleton "
            "dimension {}",
            a, b, sizes.size() - back);
    sizes[sizes.size() - back] = a == 1 ? b : a;
  }
  return sizes;
}

DimVector broadcast_strides(const Layout& source, IntArrayRef sizes) {
  DimVector strides(sizes.size());
  const size_t added = sizes.size() - source.sizes.size();
  for (size_t d = 0; d < source.sizes.size(); ++d) {
    if (source.sizes[d] == sizes[added + d]) strides[added + d] = source.strides[d];
  }
  return strides;
}

Layout expanded(const Layout& source, IntArrayRef sizes, ScalarType dtype) {
  const int64_t added = std::ssize(sizes) - source.rank();
  // Python has its own name only for the types that are older than these.
  const bool keeps_cpp_name = dtype == kBool || dtype == kBFloat16 || isComplexType(dtype);
  require(added >= 0,
          "expand({}{}{}{{{}}}, size={}): the number of sizes provided ({}) must be greater "
          "or equal to the number of dimensions in the tensor ({})",
          keeps_cpp_name ? "CPU" : "torch.", dtype, keeps_cpp_name ? "Type" : "Tensor",
          source.sizes, sizes, sizes.size(), source.rank());
  Layout result{DimVector(sizes), DimVector(sizes.size()), source.offset};
  for (int64_t d = source.rank() > 0 ? result.rank() - 1 : -1; d >= 0; --d) {
    const bool is_new = d < added;
    const int64_t size = is_new ? 1 : source.sizes[d - added];
    if (sizes[d] == -1) {
      require(!is_new,
              "The expanded size of the tensor (-1) isn't allowed in a leading, non-existing "
              "dimension {}",
              d);
      result.sizes[d] = size;
    }
    if (result.sizes[d] == size) {
      result.strides[d] = is_new ? saturating_product(result.sizes[d + 1], result.strides[d + 1])
                                 : source.strides[d - added];
    } else {
      require(size == 1,
              "The expanded size of the tensor ({}) must match the existing size ({}) at "
              "non-singleton dimension {}.  Target sizes: {}.  Tensor sizes: {}",
              sizes[d], size, d, sizes, source.sizes);
    }
  }
  require_non_negative_sizes(result.sizes);
  checked_numel(result.sizes);
  return result;
}

}  // namespace strided
