#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "oracle/program/trace.hpp"

// Reading elements out of a TensorState, with no help from either library.
namespace stridecheck {

/// No tensor larger than this is read element by element. Only overlapping views get so large.
inline constexpr int64_t kMostElementsRead = int64_t{1} << 26;

/// Whether no size, stride or offset is negative and every element lies within `nbytes`.
bool lies_within(std::span<const int64_t> sizes, std::span<const int64_t> strides, int64_t offset,
                 DType dtype, int64_t nbytes);

/// It errs towards yes. The strides may be anything that a subject said.
bool may_overlap_itself(const TensorState& tensor);

/// Whether every element can be read from `state.memory`. The functions below assume so.
bool is_readable(const TensorState& state);

/// Gives where each element is, in elements from the storage's start, in row-major order. A view
/// that overlaps itself can have far more elements than a list of them should hold.
class CellWalk {
 public:
  CellWalk(std::span<const int64_t> sizes, std::span<const int64_t> strides, int64_t offset);
  /// Within `state.memory`, with the tensor broadcast to `sizes`, which it must broadcast to.
  CellWalk(const TensorState& state, const Ints& sizes);
  explicit CellWalk(const TensorState& state) : CellWalk(state, state.sizes) {}

  int64_t left() const { return left_; }
  int64_t next() {
    const int64_t cell = cell_;
    --left_;
    for (Dim& dim : dims_) {
      if (++dim.position < dim.size) {
        cell_ += dim.stride;
        break;
      }
      cell_ -= (dim.size - 1) * dim.stride;
      dim.position = 0;
    }
    return cell;
  }

 private:
  struct Dim {
    int64_t size;
    int64_t stride;
    int64_t position = 0;
  };

  /// The fastest first.
  std::vector<Dim> dims_;
  int64_t cell_;
  int64_t left_;
};

/// A whole walk.
Ints cells_of(std::span<const int64_t> sizes, std::span<const int64_t> strides, int64_t offset);
Ints cells_of(const TensorState& state);
Ints cells_of(const TensorState& state, const Ints& sizes);

Number decode(DType dtype, const std::byte* element);

/// The bytes of one of `cells_of(state)`.
inline std::span<const std::byte> element_in(const TensorState& state, int64_t cell) {
  const int64_t size = element_size(state.dtype);
  return std::span(*state.memory).subspan(cell * size, size);
}

/// The value in one of `cells_of(state)`, with the conj and neg bits applied.
Number value_in(const TensorState& state, int64_t cell);

/// The values in row-major order; in the second form, broadcast to `sizes`.
std::vector<Number> values_of(const TensorState& state);
std::vector<Number> values_of(const TensorState& state, const Ints& sizes);

bool broadcasts_to(const Ints& from, const Ints& to);

std::complex<double> as_complex(const Number& number);
inline double as_double(const Number& number) { return as_complex(number).real(); }

/// Bit for bit, except that any NaN equals any NaN.
bool identical(const Number& first, const Number& second);

}  // namespace stridecheck
