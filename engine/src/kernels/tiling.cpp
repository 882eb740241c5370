#include "kernels/tiling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/move.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kMostPatches = 512;
/// A smaller tile would not pay for its call, nor be fetched far enough ahead.
constexpr int64_t kLeastTileBytes = int64_t{8} << 10;

int64_t pieces_in(int64_t size, int64_t span) { return size <= span ? 1 : (size - 1) / span + 1; }

class Tiling {
 public:
  Tiling(const Plan& plan, int64_t unit, const Box& patch)
      : plan_(plan), unit_(unit), patch_(patch), tile_(plan) {
    for (size_t a = 0; a < plan.rank(); ++a) tile_[a] = patch[a];
  }

  /// Takes more of the axes in `order` until together they span `nbytes`, or the list is full.
  void grow(ArrayRef<uint8_t> order, int64_t nbytes) {
    int64_t inside = unit_;
    for (const size_t a : order) {
      if (inside * tile_[a] < nbytes) widen(a, pieces_in(nbytes, inside));
      inside *= tile_[a];
      if (tile_[a] < plan_.axis(a).size || inside >= nbytes) return;
    }
  }

  void grow_to_volume(int64_t nbytes) {
    int64_t volume = unit_;
    for (size_t a = 0; a < plan_.rank(); ++a) volume *= tile_[a];
    for (size_t a = 0; a < plan_.rank() && volume < nbytes; ++a) {
      volume /= tile_[a];
      widen(a, pieces_in(nbytes, volume));
      volume *= tile_[a];
    }
  }

  ArrayRef<Offsets> list_patches() {
    patches_[0] = {};
    size_t count = 1;
    for (size_t a = 0; a < plan_.rank(); ++a) {
      const size_t inside = count;
      for (int64_t at = patch_[a]; at < tile_[a]; at += patch_[a]) {
        const Offsets shift = along(a, std::min(at, tile_[a] - patch_[a]));
        for (size_t i = 0; i < inside; ++i) {
          patches_[count++] = {patches_[i].target + shift.target,
                               patches_[i].source + shift.source};
        }
      }
    }
    return {patches_.data(), count};
  }

  /// Calls `visit` with each tile's corner. The first axis in `order` varies fastest.
  template <class Visitor>
  void each_corner(ArrayRef<uint8_t> order, Visitor visit) const {
    std::array<int64_t, Plan::kMostAxes> starts;
    std::fill_n(starts.begin(), plan_.rank(), 0);
    Offsets corner{};
    for (bool more = true; more;) {
      visit(corner);
      more = false;
      for (const size_t a : order) {
        const int64_t last = plan_.axis(a).size - tile_[a];
        more = starts[a] < last;
        const int64_t next = more ? std::min(starts[a] + tile_[a], last) : 0;
        const Offsets shift = along(a, next - std::exchange(starts[a], next));
        corner = {corner.target + shift.target, corner.source + shift.source};
        if (more) break;
      }
    }
  }

 private:
  Offsets along(size_t axis, int64_t count) const {
    return {count * plan_.axis(axis).steps[0], count * plan_.axis(axis).steps[1]};
  }

  void widen(size_t a, int64_t wanted) {
    const int64_t size = plan_.axis(a).size;
    if (tile_[a] == size) return;
    const int64_t others = patch_count_ / pieces_in(tile_[a], patch_[a]);
    wanted = std::min(wanted, kMostPatches / 2 / others * patch_[a]);
    if (wanted <= tile_[a]) return;
    tile_[a] = std::max(tile_[a], even_span(size, wanted, patch_[a]));
    patch_count_ = others * pieces_in(tile_[a], patch_[a]);
  }

  const Plan& plan_;
  int64_t unit_;
  const Box& patch_;
  Box tile_;
  int64_t patch_count_ = 1;
  std::array<Offsets, kMostPatches> patches_;
};

constexpr auto kTargetOrder = [] {
  std::array<uint8_t, Plan::kMostAxes> order;
  std::iota(order.begin(), order.end(), 0);
  return order;
}();

}  // namespace

SourceOrder::SourceOrder(const Plan& plan) : count_(plan.rank()) {
  // An axis that repeats the source wraps around, to come last.
  const auto key = [&](size_t a) { return static_cast<uint64_t>(plan.axis(a).steps[1] - 1); };
  for (size_t a = 0; a < count_; ++a) {
    size_t place = a;
    for (; place > 0 && key(a) < key(axes_[place - 1]); --place) axes_[place] = axes_[place - 1];
    axes_[place] = static_cast<uint8_t>(a);
  }
}

int64_t even_span(int64_t size, int64_t wanted, int64_t grain) {
  if (size <= 2 * wanted) return size;
  const int64_t grains = wanted / grain;
  // Each piece costs a little besides its span.
  const auto cost = [&](int64_t span) { return pieces_in(size, span) * (16 * span + wanted); };
  int64_t best = grains * grain;
  for (int64_t count = grains - grains / 4; count <= (3 * grains + 1) / 2;
       count += grains / 8 + 1) {
    if (cost(count * grain) < cost(best)) best = count * grain;
  }
  return best;
}

void each_tile(const Plan& plan, int64_t unit, const Box& patch, Traffic traffic,
               FunctionRef<const Tile&> body) {
  const SourceOrder source_order(plan);
  const ArrayRef<uint8_t> target_order(kTargetOrder.data(), plan.rank());
  Tiling tiling(plan, unit, patch);
  // A line's worth of the target comes first, in case the list fills up.
  tiling.grow(target_order, kCacheLine);
  tiling.grow(source_order.axes(), kTileSide);
  tiling.grow(target_order, kTileSide);
  tiling.grow_to_volume(kLeastTileBytes);

  // A tile moves once the next is known. What is fetched is the end of each of that one's lines,
  // which may straddle two of the cache's.
  Tile tile{nullptr, nullptr, tiling.list_patches(), traffic};
  tiling.each_corner(traffic == Traffic::Streamed ? source_order.axes() : target_order,
                     [&](Offsets corner) {
                       std::byte* target = plan.data()[0] + corner.target;
                       const std::byte* source = plan.data()[1] + corner.source;
                       if (tile.target) {
                         tile.ahead = {target - tile.target + kCacheLine - 1,
                                       source - tile.source + kCacheLine - 1};
                         body(tile);
                       }
                       tile.target = target;
                       tile.source = source;
                     });
  tile.ahead = {};
  body(tile);
}

}  // namespace strided::kernels
