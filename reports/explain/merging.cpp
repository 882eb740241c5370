#include "reports/explain/merging.hpp"

namespace stridecheck {

std::vector<Seam> seams_of(const TensorState& tensor) {
  std::vector<Seam> seams;
  if (tensor.numel() == 0) return seams;
  std::optional<int64_t> inner;
  for (int64_t dim = tensor.rank() - 1; dim >= 0; --dim) {
    if (tensor.sizes[dim] == 1) continue;
    if (inner && tensor.strides[dim] != tensor.sizes[*inner] * tensor.strides[*inner]) {
      seams.push_back({dim, *inner});
    }
    inner = dim;
  }
  return seams;
}

std::optional<Crossing> find_crossing(const TensorState& tensor, const Ints& shape) {
  // A view is possible if, for each seam, its last dims hold just the elements behind that seam.
  int64_t old_dim = tensor.rank();
  int64_t new_dim = std::ssize(shape);
  int64_t behind_seam = 1;
  int64_t covered = 1;
  for (const Seam& seam : seams_of(tensor)) {
    while (old_dim > seam.inner) behind_seam *= tensor.sizes[--old_dim];
    while (covered < behind_seam) covered *= shape[--new_dim];
    if (covered != behind_seam) return Crossing{seam, new_dim};
  }
  return std::nullopt;
}

}  // namespace stridecheck
