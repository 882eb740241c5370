#pragma once

#include <array>
#include <limits>
#include <optional>

#include "kernels/pick.hpp"
#include "ops/shared.hpp"

// The steps that the indexing ops are made of.
namespace strided::picking {

using kernels::Range;
using kernels::Stray;
using kernels::Write;

/// A tensor of int64 or int32, read by `strides`, and the axis that its positions lie on.
struct Positions {
  Tensor tensor;
  DimVector strides;
  Range range;

  kernels::Lookup lookup() const { return {elements_of(tensor, strides), range}; }
};

/// A number as one element, which a kernel sees everywhere in a shape.
class Element {
 public:
  /// Throws if `value` does not fit.
  Element(const Scalar& value, ScalarType dtype, size_t rank) : strides_(rank), dtype_(dtype) {
    value.store(dtype, bytes_.data());
  }
  kernels::Strided everywhere() { return {bytes_.data(), strides_, dtype_}; }

 private:
  alignas(16) std::array<std::byte, elementSize(kComplexDouble)> bytes_;
  DimVector strides_;
  ScalarType dtype_;
};

/// Elements of a tensor, in the shape `sizes`: each is where `strides` lead, and then further by
/// its positions.
struct Picks {
  DimVector sizes;
  DimVector strides;
  Positions positions;
  /// Those along a second axis, if its tensor is defined.
  Positions second{};

  bool empty() const;
  /// Among `positions`. Nothing if there are no picks.
  std::optional<Stray> first_stray() const;

  /// Copies them from `self` to `result`, written by `by`. False if a position is outside.
  bool read(const Tensor& self, const Tensor& result, IntArrayRef by) const;
  /// `source` has `self`'s dtype. False, with only some written, if a position is outside.
  bool write(const Tensor& self, const kernels::Strided& source, Write how) const;
};

/// The range of positions that are offsets, in elements, and are known to lie within the tensor.
inline constexpr Range kOffsets{std::numeric_limits<int64_t>::max(), 1, false};

/// Whole slices along `dim`, one for each element of the vector `index`.
Picks slices_along(const Tensor& self, int64_t dim, Tensor index);
/// One element along `dim` for each element of `index`.
Picks elements_along(const Tensor& self, int64_t dim, Tensor index);

/// As `Picks::write`, adds `source` to the `picks` that one of those two found. Float16 and
/// bfloat16 are rounded once, at the end.
bool add_widely(const Tensor& self, int64_t dim, const Picks& picks, const Tensor& source,
                decltype(elements_along)* find_picks);

/// Along a dim, rank 0 counts as one element.
inline IntArrayRef sizes_from_1d(const Tensor& tensor) {
  static constexpr int64_t kOne = 1;
  return tensor.dim() > 0 ? tensor.sizes() : kOne;
}
inline IntArrayRef strides_from_1d(const Tensor& tensor) {
  return tensor.dim() > 0 ? tensor.strides() : sizes_from_1d(tensor);
}

inline kernels::Strided elements_from_1d(const Tensor& tensor) {
  return elements_of(tensor, strides_from_1d(tensor));
}

inline bool holds_positions(const Tensor& index) {
  return index.scalar_type() == kLong || index.scalar_type() == kInt;
}
inline bool is_mask(const Tensor& index) {
  return index.scalar_type() == kBool || index.scalar_type() == kByte;
}

template <class Kind>
[[noreturn]] void fail_outside(int64_t position, int64_t dim, int64_t size);

/// `value` at rank 0. Throws if it does not fit.
Tensor element_of(const Scalar& value, ScalarType dtype);

/// Whether two of the tensor's elements may be in one cell.
bool may_share_cells(const Tensor& tensor);

/// PyTorch's check that an input is not where a write goes. It catches only the plain cases.
void require_no_overlap(const Tensor& target, const Tensor& input);

/// `input`, or a copy if a write to `target` could change it.
inline Tensor apart_from(const Tensor& target, Tensor input) {
  if (may_overlap(target, input)) return input.clone();
  return input;
}

inline bool is_flipped(const Tensor& tensor) { return tensor.is_conj() || tensor.is_neg(); }
/// PyTorch's indexing kernels know nothing of the conj and neg bits, and get such a copy.
inline Tensor resolved(const Tensor& tensor) {
  return is_flipped(tensor) ? tensor.clone() : tensor;
}

/// Calls `write` with `self`, or with a resolved copy that is then copied back.
template <class Writer>
void write_resolved(const Tensor& self, Writer write) {
  if (!is_flipped(self)) return write(self);
  const Tensor target = self.clone();
  write(target);
  self.copy_(target);
}

/// `self[indices]`, where an undefined tensor stands for `:`.
Tensor pick(const Tensor& self, TensorList indices);
/// Assigns or adds to it, by the general route. No tensor has the conj or neg bit.
void put(const Tensor& self, TensorList indices, const Tensor& values, Write how);

}  // namespace strided::picking
