#include <cstdint>

#include "core/require.hpp"
#include "layout/extent.hpp"
#include "ops/shared.hpp"

namespace strided {
namespace {

/// Addresses, not offsets: two storages can wrap the same borrowed memory.
struct ByteRange {
  uintptr_t begin;
  uintptr_t end;

  explicit ByteRange(const Tensor& tensor)
      : begin(reinterpret_cast<uintptr_t>(tensor.data_ptr())),
        end(begin + reached_nbytes(tensor.sizes(), tensor.strides(), tensor.element_size())) {}
  bool operator==(const ByteRange&) const = default;
};

}  // namespace

bool may_overlap(const Tensor& first, const Tensor& second) {
  const ByteRange a(first);
  const ByteRange b(second);
  return a.begin < b.end && b.begin < a.end;
}

void require_no_internal_overlap(const Tensor& target) {
  const Layout& layout = target.geometry();
  for (int64_t d = 0; d < layout.rank(); ++d) {
    require(layout.strides[d] != 0 || layout.sizes[d] < 2 || layout.numel() == 0,
            "unsupported operation: more than one element of the written-to tensor refers to a "
            "single memory location. Please clone() the tensor before performing the operation.");
  }
}

void require_no_partial_overlap(const Tensor& target, const Tensor& source) {
  if (!target.is_alias_of(source) || !may_overlap(target, source)) return;
  if (!target.is_non_overlapping_and_dense() || !source.is_non_overlapping_and_dense()) return;
  require(ByteRange(target) == ByteRange(source) && target.strides() == source.strides(),
          "unsupported operation: some elements of the input tensor and the written-to tensor "
          "refer to a single memory location. Please clone() the tensor before performing the "
          "operation.");
}

}  // namespace strided
