#include "kernels/plan.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace strided::kernels {
namespace {

bool varies_faster(const Axis& first, const Axis& second, size_t leader) {
  for (size_t k = 0; k < kMostOperands; ++k) {
    const size_t operand = k < 2 ? k ^ leader : k;
    const int64_t a = first.steps[operand];
    const int64_t b = second.steps[operand];
    if (a != 0 && b != 0 && a != b) return a < b;
  }
  return false;
}

}  // namespace

Plan::Plan(IntArrayRef sizes, ArrayRef<Strided> operands, Order order) {
  for (size_t k = 0; k < operands.size(); ++k) {
    data_[k] = operands[k].data;
    units_[k] = static_cast<uint8_t>(elementSize(operands[k].dtype));
  }
  for (size_t d = sizes.size(); d-- > 0;) {
    if (sizes[d] == 1) continue;
    size_t place = rank_++;
    axes_[place] = {sizes[d], {}};
    for (size_t k = 0; k < operands.size(); ++k) {
      axes_[place].steps[k] = operands[k].strides[d] * units_[k];
    }
    if (order == Order::RowMajor) continue;
    const size_t leader = order == Order::Source ? 1 : 0;
    for (; place > 0 && varies_faster(axes_[place], axes_[place - 1], leader); --place) {
      std::swap(axes_[place], axes_[place - 1]);
    }
  }
  merge_neighbours();
  pad();
}

Plan::Plan(const Plan& other)
    : data_(other.data_), rank_(other.rank_), units_(other.units_), tile_(other.tile_) {
  std::copy_n(other.axes_.begin(), std::max<size_t>(rank_, 2), axes_.begin());
}

void Plan::merge_neighbours() {
  if (rank_ < 2) return;
  size_t last = 0;
  for (size_t next = 1; next < rank_; ++next) {
    if (continues(axes_[last], axes_[next])) {
      axes_[last].size *= axes_[next].size;
    } else if (++last != next) {
      axes_[last] = axes_[next];
    }
  }
  rank_ = last + 1;
  pad();
}

void Plan::pad() {
  if (rank_ < 1) axes_[0] = {1, {}};
  if (rank_ < 2) axes_[1] = {1, {}};
}

int64_t Plan::numel() const {
  int64_t count = 1;
  for (size_t a = 0; a < rank_; ++a) count *= axes_[a].size;
  return count;
}

DimVector Plan::sizes() const {
  DimVector sizes;
  for (size_t a = rank_; a-- > 0;) sizes.push_back(axes_[a].size);
  return sizes;
}

DimVector Plan::strides(size_t operand) const {
  const int shift = std::countr_zero(units_[operand]);
  DimVector strides;
  for (size_t a = rank_; a-- > 0;) strides.push_back(axes_[a].steps[operand] >> shift);
  return strides;
}

bool Plan::is_one_run(size_t operand) const {
  int64_t run = units_[operand];
  for (size_t a = 0; a < rank_; run *= axes_[a++].size) {
    if (axes_[a].steps[operand] != run) return false;
  }
  return true;
}

bool Plan::target_may_share_cells() const {
  int64_t reach = 0;
  for (size_t a = 0; a < rank_; ++a) {
    if (axes_[a].steps[0] <= reach) return true;
    reach += (axes_[a].size - 1) * axes_[a].steps[0];
  }
  return false;
}

size_t Plan::fastest_axis(size_t operand, size_t first) const {
  size_t fastest = rank_;
  for (size_t a = first; a < rank_; ++a) {
    const int64_t step = axes_[a].steps[operand];
    if (step != 0 && (fastest == rank_ || step < axes_[fastest].steps[operand])) fastest = a;
  }
  return fastest;
}

size_t Plan::crossing_axis(size_t operand) const {
  const size_t fastest = fastest_axis(operand);
  return fastest == rank_ || axes_[0].steps[operand] == 0 ? 0 : fastest;
}

bool Plan::turn_to_crossing(size_t operand) {
  const size_t crossing = crossing_axis(operand);
  if (crossing != 0) insert_axis(1, take_axis(crossing));
  return crossing != 0;
}

Axis Plan::take_axis(size_t index) {
  const Axis taken = axes_[index];
  for (size_t a = index + 1; a < rank_; ++a) axes_[a - 1] = axes_[a];
  --rank_;
  pad();
  return taken;
}

void Plan::insert_axis(size_t index, const Axis& axis) {
  for (size_t a = rank_++; a > index; --a) axes_[a] = axes_[a - 1];
  axes_[index] = axis;
}

void Plan::run_tiles(const Pointers& corner, FunctionRef<const Block&> body) const {
  Block block{corner, axes_[0], axes_[1]};
  if (block.inner.size <= tile_[0] && block.outer.size <= tile_[1]) return body(block);
  for (int64_t row = 0; row < axes_[1].size; row += block.outer.size) {
    block.outer.size = std::min(tile_[1], axes_[1].size - row);
    block.data = corner;
    move_along(block.data, block.outer, row);
    for (int64_t column = 0; column < axes_[0].size; column += block.inner.size) {
      block.inner.size = std::min(tile_[0], axes_[0].size - column);
      body(block);
      move_along(block.data, block.inner, block.inner.size);
    }
  }
}

void Plan::run(FunctionRef<const Block&> body) const {
  if (rank_ <= 2) return run_tiles(data_, body);
  std::array<int64_t, kMostAxes> index;
  for (size_t a = 2; a < rank_; ++a) index[a] = axes_[a].size;
  Pointers corner = data_;
  for (;;) {
    run_tiles(corner, body);
    size_t a = 2;
    for (; --index[a] == 0; ++a) {
      if (a + 1 == rank_) return;
      index[a] = axes_[a].size;
      move_along(corner, axes_[a], 1 - axes_[a].size);
    }
    move_along(corner, axes_[a], 1);
  }
}

}  // namespace strided::kernels
