#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/elements.hpp"
#include "kernels/function_ref.hpp"
#include "kernels/plan.hpp"

// Runs a loop over dense lines along one dim of operands of any layout and dtype. Lines that are
// not dense, or not of the loop's dtype, pass through buffers, so the loop is written for one case.
namespace strided::kernels {

/// `count` lines of one dtype, one right after another, and room for what becomes of them.
struct Lines {
  ScalarType dtype;
  int64_t count;
  int64_t length;
  const std::byte* source;
  /// The length of each line of `values` and of `indices`.
  int64_t kept;
  std::byte* values;
  int64_t* indices;
};

struct LineOperands {
  Strided source;
  /// These have the source's sizes, but `kept` along the dim. Indices are int64.
  Strided values;
  std::optional<Strided> indices;
  int64_t kept;
};

/// `count` lines that lie side by side: a dense row holds one element of each. Pitches are the
/// bytes from a row to the next.
struct Columns {
  static constexpr int64_t kMostCount = 1024;

  ScalarType dtype;
  int64_t count;
  int64_t length;
  const std::byte* source;
  int64_t source_pitch;
  std::byte* values;
  int64_t values_pitch;
  /// As in Lines. The rows of indices follow each other.
  int64_t kept;
  int64_t* indices;
};

struct LineLoop {
  FunctionRef<const Lines&> lines;
  /// Lines of up to `short_length` go to this, as they would leave vectors along them mostly empty.
  FunctionRef<const Columns&> columns;
  int64_t short_length;
  /// As in an Effort.
  int64_t weight;
  /// Fewer short lines than this side by side do not pay for a call of `columns`.
  int64_t least_columns = 0;
};

/// No size is 0, nor is `kept`. The loop reads the source and writes the values as dtype `as`.
void along(IntArrayRef sizes, size_t dim, const LineOperands& operands, ScalarType as,
           const LineLoop& loop);

/// As `along`, into contiguous `values` of the source's sizes, whose dtype holds the source's
/// elements. The loop's source may be its values. If too few lines lie side by side there, this
/// does nothing and returns false.
bool along_columns(IntArrayRef sizes, size_t dim, const Strided& source, const Strided& values,
                   ScalarType as, const LineLoop& loop);

/// The narrowest of int32, int64, float and double that holds every value of a real `dtype`.
constexpr ScalarType ordered_dtype(ScalarType dtype) {
  if (dtype <= kInt) return kInt;
  return dtype == kHalf || dtype == kBFloat16 ? kFloat : dtype;
}

/// As `dispatch`, for those four.
template <class Visitor>
void dispatch_ordered(ScalarType dtype, Visitor&& visit) {
  if (dtype == kInt) return visit(std::type_identity<int32_t>{});
  if (dtype == kLong) return visit(std::type_identity<int64_t>{});
  if (dtype == kFloat) return visit(std::type_identity<float>{});
  visit(std::type_identity<double>{});
}

/// Adds in order, for int64, float, double and complex numbers. Those are added in double, and
/// with `widens` so are floats.
void running_sums(const Lines& lines, bool widens);
void running_sums(const Columns& columns, bool widens);
/// In one pass, from operand 1 to operand 0, along a `line` from each element of the block.
void running_sums(const Block& starts, const Axis& line, ScalarType dtype, bool widens);

/// For float and double.
void softmax(const Lines& lines);
void softmax(const Columns& columns);

/// Keeps each line's first NaN or else its first largest or smallest value, in an ordered dtype.
void first_extremes(const Lines& lines, bool largest);
void first_extremes(const Columns& columns, bool largest);

/// Keeps the start of each line's stable sort, in an ordered dtype. NaN is the largest value.
void sort(const Lines& lines, bool descending);
/// For a length of up to kMostRanked.
void sort(const Columns& columns, bool descending);

inline constexpr int64_t kMostRanked = 128;
inline constexpr int64_t kRankedColumns = 16;

/// Gives each key its place in the stable sort of its column. Rows have kRankedColumns keys,
/// of which the first `width` count.
void rank_columns(const uint32_t* keys, uint32_t* ranks, int64_t length, int64_t width);
void rank_columns(const uint64_t* keys, uint64_t* ranks, int64_t length, int64_t width);

}  // namespace strided::kernels
