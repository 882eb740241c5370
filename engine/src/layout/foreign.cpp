#include "layout/foreign.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "layout/extent.hpp"

namespace strided {

int64_t checked_reach(const Layout& layout, ScalarType dtype) {
  require_non_negative_sizes(layout.sizes);
  require(layout.sizes.size() == layout.strides.size(), "there are {} sizes but {} strides",
          layout.sizes.size(), layout.strides.size());
  require(std::ranges::all_of(layout.strides, [](int64_t step) { return step >= 0; }),
          "negative strides are not supported, got strides {}", layout.strides);
  require(layout.offset >= 0, "the storage offset {} is negative", layout.offset);
  checked_numel(layout.sizes);
  return reached_nbytes(layout.sizes, layout.strides, static_cast<int64_t>(elementSize(dtype)),
                        layout.offset);
}

}  // namespace strided
