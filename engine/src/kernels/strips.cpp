#include "kernels/strips.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/move.hpp"
#include "kernels/steps.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kStripBytes = 2048;

class Strips {
 public:
  Strips(const Plan& plan, ArrayRef<Mapped> operands, const Loop& loop)
      : loop_(loop), count_(operands.size()), staged_{{}, plan.axis(0), plan.axis(1)} {
    int64_t widest = 0;
    for (size_t k = 0; k < count_; ++k) {
      units_[k] = static_cast<int64_t>(elementSize(operands[k].as));
      const int64_t step = plan.axis(0).steps[k];
      if (loop.takes(k, step, units_[k])) continue;
      movers_[k] = k == 0 ? scatterer_for(units_[k], step) : gatherer_for(units_[k], step);
      widest = std::max(widest, units_[k]);
    }
    if (widest == 0) return;
    width_ = std::min(plan.axis(0).size, kStripBytes / widest);
    height_ = kStripBytes / widest / width_;
    for (size_t k = 0; k < count_; ++k) {
      if (!movers_[k]) continue;
      const size_t side = k == 0 ? 1 : 0;
      moves_[k] = {};
      moves_[k].data[side] = staged_.data[k] = buffers_[k].data();
      moves_[k].inner.steps[1 - side] = std::exchange(staged_.inner.steps[k], units_[k]);
      moves_[k].outer.steps[1 - side] = std::exchange(staged_.outer.steps[k], width_ * units_[k]);
      moves_[k].inner.steps[side] = staged_.inner.steps[k];
      moves_[k].outer.steps[side] = staged_.outer.steps[k];
    }
  }

  void run(const Block& block) {
    if (width_ == 0) return loop_.rows(block);
    for (int64_t row = 0; row < block.outer.size; row += height_) {
      staged_.outer.size = std::min(height_, block.outer.size - row);
      for (int64_t column = 0; column < block.inner.size; column += width_) {
        staged_.inner.size = std::min(width_, block.inner.size - column);
        for (size_t k = 1; k < count_; ++k) {
          movers_[k] ? move(k, block.at(k, row, column))
                     : void(staged_.data[k] = block.at(k, row, column));
        }
        if (!movers_[0]) staged_.data[0] = block.at(0, row, column);
        loop_.rows(staged_);
        if (movers_[0]) move(0, block.at(0, row, column));
      }
    }
  }

 private:
  void move(size_t k, std::byte* strip) {
    Block& move = moves_[k];
    move.data[k == 0 ? 0 : 1] = strip;
    move.inner.size = staged_.inner.size;
    move.outer.size = staged_.outer.size;
    movers_[k](move, units_[k]);
  }

  const Loop& loop_;
  size_t count_;
  /// The strip as the loop sees it.
  Block staged_;
  /// 0 if no operand needs a buffer.
  int64_t width_ = 0;
  int64_t height_ = 0;
  std::array<int64_t, kMostOperands> units_{};
  /// Null for an operand that the loop takes as it lies.
  std::array<RowMover, kMostOperands> movers_{};
  std::array<Block, kMostOperands> moves_;
  alignas(kCacheLine)
      std::array<std::array<std::byte, kStripBytes + kCacheLine>, kMostOperands> buffers_;
};

}  // namespace

void map_by_strips(const Plan& plan, ArrayRef<Mapped> operands, const Loop& loop) {
  Strips strips(plan, operands, loop);
  plan.run([&](const Block& block) { strips.run(block); });
}

}  // namespace strided::kernels
