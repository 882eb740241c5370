#include "kernels/boxes.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "kernels/copy.hpp"
#include "kernels/scratch.hpp"
#include "kernels/short_run.hpp"
#include "layout/dense.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kBoxBytes = int64_t{48} << 10;
/// An operand whose rows are this long is used where it lies.
constexpr int64_t kLongRowBytes = 256;
/// Long axes are cut at multiples of this, which keeps vectors whole.
constexpr int64_t kGrain = 16;

class Boxes {
 public:
  Boxes(const Plan& plan, ArrayRef<Mapped> operands, BoxBody body)
      : operands_(operands), body_(body), sizes_(plan.sizes()) {
    int64_t widest = 1;
    for (size_t k = 0; k < operands.size(); ++k) {
      widest = std::max(widest, unit(k));
      strides_[k] = plan.strides(k);
    }
    most_elements_ = std::min(kBoxBytes / widest, plan.numel());
    pitch_ = (most_elements_ * widest / kCacheLine + 1) * kCacheLine;
    buffers_ = scratch_.reserve(std::ssize(operands), pitch_);
  }

  void halve(Pointers corner) {
    if (count_of(sizes_) <= most_elements_) return visit(corner);
    const size_t d = dim_to_cut();
    const int64_t size = sizes_[d];
    const int64_t cut = size < 2 * kGrain ? size / 2 : (size / 2 + kGrain / 2) / kGrain * kGrain;
    sizes_[d] = cut;
    halve(corner);
    for (size_t k = 0; k < operands_.size(); ++k) corner[k] += cut * strides_[k][d] * unit(k);
    sizes_[d] = size - cut;
    halve(corner);
    sizes_[d] = size;
  }

 private:
  int64_t unit(size_t k) const {
    return static_cast<int64_t>(elementSize(operands_[k].elements.dtype));
  }

  /// The dim that spans the most memory even in the operand where it spans least.
  size_t dim_to_cut() const {
    size_t best = 0;
    int64_t widest_span = 0;
    for (size_t d = 0; d < sizes_.size(); ++d) {
      int64_t span = std::numeric_limits<int64_t>::max();
      for (size_t k = 0; k < operands_.size(); ++k) {
        if (strides_[k][d] != 0) span = std::min(span, strides_[k][d] * unit(k) * sizes_[d]);
      }
      if (sizes_[d] < 2 || span <= widest_span) continue;
      best = d;
      widest_span = span;
    }
    return best;
  }

  bool needs_buffer(size_t k) const {
    int64_t row = 1;
    for (size_t d = sizes_.size(); d-- > 0 && row * unit(k) < kLongRowBytes; row *= sizes_[d]) {
      if (sizes_[d] > 1 && strides_[k][d] != row) return !is_uniform(sizes_, strides_[k]);
    }
    return false;
  }

  void visit(const Pointers& corner) const {
    const DimVector dense = contiguous_strides(sizes_);
    const auto in_memory = [&](size_t k) {
      return Strided{corner[k], strides_[k], operands_[k].elements.dtype};
    };
    std::array<Mapped, kMostOperands> staged;
    // GCC cannot see that there are no more operands, and warns at -O3.
    const size_t count = std::min(operands_.size(), kMostOperands);
    for (size_t k = 0; k < count; ++k) {
      staged[k] = operands_[k];
      staged[k].elements = in_memory(k);
      if (!needs_buffer(k)) continue;
      staged[k].elements.data = buffers_ + static_cast<int64_t>(k) * pitch_;
      staged[k].elements.strides = dense;
      if (k > 0) copy(sizes_, staged[k].elements, in_memory(k));
    }
    body_(sizes_, {staged.data(), count});
    if (staged[0].elements.data == buffers_) copy(sizes_, in_memory(0), staged[0].elements);
  }

  ArrayRef<Mapped> operands_;
  BoxBody body_;
  /// The plan's axes, the slowest first.
  DimVector sizes_;
  std::array<DimVector, kMostOperands> strides_;
  int64_t most_elements_;
  int64_t pitch_;
  std::byte* buffers_;
  Scratch scratch_;
};

}  // namespace

void for_each_box(const Plan& plan, ArrayRef<Mapped> operands, BoxBody body) {
  Boxes(plan, operands, body).halve(plan.data());
}

}  // namespace strided::kernels
