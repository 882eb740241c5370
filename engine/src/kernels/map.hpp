#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/elements.hpp"
#include "kernels/function_ref.hpp"
#include "kernels/plan.hpp"

// Runs a loop on operands of any layout and dtype. Those that it cannot take as they lie, or that
// are not of its dtype, pass through small buffers.
namespace strided::kernels {

/// An input is flipped, converted to `via` and then to `as`. The output goes the opposite way.
struct Mapped {
  Strided elements;
  /// The dtype that the loop reads or writes.
  ScalarType as;
  /// The dtype whose rounding the values get on their way.
  ScalarType via;
  Flips flips;
};

inline constexpr int64_t kSteppedLanes = 4;

/// Writes a block's operand 0 from the others. An input may be the output itself.
struct Loop {
  /// For dense rows.
  FunctionRef<const Block&> rows;
  /// Whether an input's row may also be one element, with step 0.
  bool takes_repeats = false;
  /// As in an Effort.
  int64_t weight = 1;
  /// For rows of kSteppedLanes or more with any steps. Only elements of 8 bytes are read as fast
  /// singly as through a buffer.
  void (*stepped_rows)(const Block&) = nullptr;

  bool takes(size_t operand, int64_t step, int64_t unit) const {
    return step == unit || (step == 0 && operand > 0 && takes_repeats);
  }
};

/// Operand 0 is the output. No size is 0. An input either has no byte in common with the output or
/// is the same elements, each in a cell of its own. Where the output's elements share a cell, the
/// last in row-major order stays.
void map(IntArrayRef sizes, ArrayRef<Mapped> operands, const Loop& loop);

/// The same for one dim of `count` elements, along which each operand's stride is 1 or 0.
void map_runs(int64_t count, ArrayRef<Mapped> operands, const Loop& loop);

/// Calls `loop(runs, count)` with the starts and the length of each row.
inline void each_row(const Block& block, const auto& loop) {
  Pointers runs = block.data;
  for (int64_t row = 0; row < block.outer.size; ++row) {
    loop(runs, block.inner.size);
    for (size_t k = 0; k < kMostOperands; ++k) runs[k] += block.outer.steps[k];
  }
}

/// For a loop over one dense row, as `each_row` calls it.
template <std::invocable<const Pointers&, int64_t> DenseLoop>
void map(IntArrayRef sizes, ArrayRef<Mapped> operands, const DenseLoop& loop) {
  const auto rows = [&](const Block& block) { each_row(block, loop); };
  map(sizes, operands, Loop{rows});
}

}  // namespace strided::kernels
