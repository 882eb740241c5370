#include "layout/reorder.hpp"

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "layout/dims.hpp"

namespace strided {

Layout permuted(const Layout& source, IntArrayRef dims) {
  require(std::ssize(dims) == source.rank(),
          "permute(sparse_coo): number of dimensions in the tensor input does not match the length "
          "of the desired ordering of dimensions i.e. input.dim() = {} is not equal to len(dims) = "
          "{}",
          source.rank(), dims.size());
  Layout result = source;
  DimVector taken(dims.size());
  for (size_t i = 0; i < dims.size(); ++i) {
    const int64_t d = wrap_dim(dims[i], source.rank());
    require(taken[d]++ == 0, "permute(): duplicate dims are not allowed.");
    result.sizes[i] = source.sizes[d];
    result.strides[i] = source.strides[d];
  }
  return result;
}

Layout transposed(const Layout& source, int64_t dim0, int64_t dim1) {
  dim0 = wrap_dim(dim0, source.rank());
  dim1 = wrap_dim(dim1, source.rank());
  Layout result = source;
  if (dim0 != dim1) {
    std::swap(result.sizes[dim0], result.sizes[dim1]);
    std::swap(result.strides[dim0], result.strides[dim1]);
  }
  return result;
}

Layout reversed_dims(const Layout& source) {
  Layout result = source;
  std::ranges::reverse(result.sizes);
  std::ranges::reverse(result.strides);
  return result;
}

Layout moved_dims(const Layout& source, IntArrayRef from, IntArrayRef to) {
  require(from.size() == to.size(),
          "movedim: Invalid source or destination dims: source ({} dims) should contain the same "
          "number of dims as destination ({} dims)",
          from, to);
  const int64_t rank = source.rank();
  constexpr int64_t kFree = -1;
  DimVector order(std::max<int64_t>(rank, 1), kFree);
  DimVector moved(order.size());
  bool from_repeats = false;
  bool to_repeats = false;
  for (const int64_t d : from) from_repeats |= moved[wrap_dim(d, rank)]++ > 0;
  for (size_t i = 0; i < from.size(); ++i) {
    to_repeats |= std::exchange(order[wrap_dim(to[i], rank)], wrap_dim(from[i], rank)) != kFree;
  }
  require(!from_repeats, "movedim: repeated dim in `source` ({})", from);
  require(!to_repeats, "movedim: repeated dim in `destination` ({})", to);
  if (rank == 0) return source;

  int64_t staying = 0;
  for (int64_t& d : order) {
    if (d != kFree) continue;
    while (moved[staying] != 0) ++staying;
    d = staying++;
  }
  return permuted(source, order);
}

}  // namespace strided
