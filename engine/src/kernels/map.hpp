#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/elements.hpp"
#include "kernels/function_ref.hpp"
#include "kernels/plan.hpp"

// Runs a loop over dense runs on operands of any layout and dtype. Those that are not dense, or not
// of the loop's dtype, pass through small buffers, so the loop is written for one case only.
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

/// Writes `count` elements at `runs[0]` from those at `runs[1]` and on. An input run may be the
/// output run itself.
using DenseLoop = FunctionRef<const Pointers&, int64_t>;

/// Operand 0 is the output. No size is 0. An input either has no byte in common with the output or
/// is the same elements, each in a cell of its own. Where the output's elements share a cell, the
/// last in row-major order stays. `weight` is as in `Plan::run_parallel`.
void map(IntArrayRef sizes, ArrayRef<Mapped> operands, DenseLoop loop, int64_t weight = 1);

/// The same for one dim of `count` elements, along which each operand's stride is 1 or 0.
void map_runs(int64_t count, ArrayRef<Mapped> operands, DenseLoop loop, int64_t weight = 1);

}  // namespace strided::kernels
