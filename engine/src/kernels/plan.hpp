#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "kernels/elements.hpp"
#include "kernels/function_ref.hpp"
#include "strided/dim_vector.hpp"

// The one strided loop. A kernel gives it operands of one shape, and is called back with blocks:
//
//   Plan(sizes, {target, source}).run_parallel([](const Block& block) {
//     for (int64_t row = 0; row < block.outer.size; ++row) {
//       use(block.at(0, row), block.at(1, row), block.inner);
//     }
//   });
//
// Operand 0 is the one written. A reduction gives it stride 0 along the reduced dims.
namespace strided::kernels {

inline constexpr size_t kMostOperands = 4;
using Pointers = std::array<std::byte*, kMostOperands>;

/// One dim, or several that every operand walks as one.
struct Axis {
  int64_t size;
  /// In bytes, for each operand.
  std::array<int64_t, kMostOperands> steps;
};

/// Whether every operand walks the two as one.
inline bool continues(const Axis& inner, const Axis& outer) {
  for (size_t k = 0; k < kMostOperands; ++k) {
    if (inner.steps[k] * inner.size != outer.steps[k]) return false;
  }
  return true;
}

inline void move_along(Pointers& pointers, const Axis& axis, int64_t count) {
  for (size_t k = 0; k < kMostOperands; ++k) pointers[k] += count * axis.steps[k];
}

/// `outer.size` rows of `inner.size` elements. Neither size is 0.
struct Block {
  Pointers data;
  Axis inner;
  Axis outer;

  std::byte* at(size_t operand, int64_t row, int64_t column = 0) const {
    return data[operand] + row * outer.steps[operand] + column * inner.steps[operand];
  }
};

/// Which axes vary fastest.
enum class Order : uint8_t {
  Target,    ///< Those with the smallest strides in operand 0; where it has stride 0, in the next.
  Source,    ///< The same, but operand 1 is asked first. It suits a reduction.
  RowMajor,  ///< The last. `run` then visits the elements in their logical order.
};

/// What each of a plan's elements costs.
struct Effort {
  /// It takes as long as moving its operands' bytes this many times.
  int64_t weight = 1;
  /// It writes to operand 0 this many times.
  int64_t writes = 1;
  /// Whether those writes land at random, so that no core fetches ahead of them.
  bool jumps = false;
};

/// Drops size-1 dims, orders the rest and merges neighbours. It never allocates.
class Plan {
 public:
  /// Each axis has two elements or more, and their product fits an int64.
  static constexpr size_t kMostAxes = 64;

  /// No size is 0. Each of the 1 to kMostOperands operands has a stride for each size.
  Plan(IntArrayRef sizes, ArrayRef<Strided> operands, Order order = Order::Target);
  Plan(const Plan& other);
  Plan& operator=(const Plan&) = delete;

  /// Axis 0 is each block's inner axis and axis 1 its outer. Those two can always be read: past
  /// the rank they have size 1.
  size_t rank() const { return rank_; }
  const Axis& axis(size_t index) const { return axes_[index]; }
  const Pointers& data() const { return data_; }
  int64_t numel() const;
  /// The axes as a tensor's dims, the slowest first.
  DimVector sizes() const;
  DimVector strides(size_t operand) const;

  /// Whether the plan walks the operand as one dense run.
  bool is_one_run(size_t operand) const;
  /// False if each element of operand 0 surely has a cell of its own. Needs Order::Target.
  bool target_may_share_cells() const;
  /// The axis from `first` on with the operand's smallest step other than 0; `rank()` if none.
  size_t fastest_axis(size_t operand, size_t first = 0) const;
  /// The axis along which the operand runs, if that is across the rows; otherwise 0.
  size_t crossing_axis(size_t operand) const;

  /// Takes an axis out of the loop, which stays at its index 0. The caller may walk it itself.
  Axis take_axis(size_t index);
  void insert_axis(size_t index, const Axis& axis);
  /// Makes one axis of each two that every operand walks as one.
  void merge_neighbours();
  /// If the operand runs across the rows, makes its fastest axis the outer one.
  bool turn_to_crossing(size_t operand);
  /// Cuts blocks into tiles of at most `rows` rows of `columns` elements.
  void tile(int64_t columns, int64_t rows) { tile_ = {columns, rows}; }

  /// Visits every element once, on this thread.
  void run(FunctionRef<const Block&> body) const;
  /// The same, on as many threads as the work is worth. Axes on which operand 0 has step 0 are
  /// never divided, so one thread does all of a reduced cell, in `run`'s order. Other shared cells
  /// need `run`.
  void run_parallel(FunctionRef<const Block&> body, Effort effort = {}) const;
  /// As `run_parallel`, for a kernel with state: each thread is called once, with its own part.
  /// That keeps every axis, but any that is divided may be left with size 1.
  void divide(FunctionRef<const Plan&> body, Effort effort = {}) const;

 private:
  static constexpr int64_t kWhole = std::numeric_limits<int64_t>::max();

  /// An axis to halve, and how much of each element's cost is then shared rather than wasted.
  struct Cut {
    size_t axis;
    double gain;
  };

  void pad();
  void run_tiles(const Pointers& corner, FunctionRef<const Block&> body) const;
  double element_cost(Effort effort) const;
  Cut best_cut(Effort effort) const;
  bool keep_part(int part, int parts, Effort effort);

  Pointers data_{};
  size_t rank_ = 0;
  /// Each operand's element size.
  std::array<uint8_t, kMostOperands> units_{};
  std::array<int64_t, 2> tile_{kWhole, kWhole};
  std::array<Axis, kMostAxes> axes_;
};

}  // namespace strided::kernels
