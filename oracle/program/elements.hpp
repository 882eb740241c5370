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

/// Whether every element can be read from `state.memory`. The functions below assume so.
bool is_readable(const TensorState& state);

/// Where each element is, in elements from the storage's start, in row-major order.
Ints cells_of(std::span<const int64_t> sizes, std::span<const int64_t> strides, int64_t offset);
/// The same within `state.memory`.
Ints cells_of(const TensorState& state);
/// The same, with the tensor broadcast to `sizes`, which it must broadcast to.
Ints cells_of(const TensorState& state, const Ints& sizes);

Number decode(DType dtype, const std::byte* element);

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
