#include "tests/plan/chains.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace strided::plan {
namespace {

constexpr int64_t kRoomyCount = 600;

int64_t between(int64_t least, int64_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

/// Often 1, because size-1 axes decide whether a reshape copies and which format a conv chooses.
int64_t small_extent() { return std::max<int64_t>(between(0, 5), 1); }

int64_t count_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

int64_t divisor_of(int64_t number) {
  std::vector<int64_t> divisors;
  for (int64_t divisor = 1; divisor <= number; ++divisor) {
    if (number % divisor == 0) divisors.push_back(divisor);
  }
  return divisors[between(0, std::ssize(divisors) - 1)];
}

void shuffle(std::vector<int64_t>& items) {
  for (int64_t i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[i - between(0, i)]);
}

// Each of these turns `shape` into the layer's output.

Layer draw_reshape(Shape& shape) {
  int64_t rest = count_of(shape);
  shape.resize(between(1, 4));
  for (size_t axis = 1; axis < shape.size(); ++axis) rest /= shape[axis] = divisor_of(rest);
  shape[0] = rest;
  shuffle(shape);
  return Reshape{shape};
}

Layer draw_conv(Shape& shape) {
  Conv conv{.kernel_size = 1, .groups = divisor_of(shape[0]), .bias = between(0, 1) == 0};
  const bool is_large = count_of(shape) > kRoomyCount;
  conv.out_channels = shape[0] = conv.groups * (is_large ? 1 : small_extent());
  for (const size_t axis : {0, 1}) {
    conv.padding[axis] = is_large ? 0 : between(0, 2);
    conv.stride[axis] = std::max<int64_t>(between(0, 3), 1);
    conv.dilation[axis] = between(1, 2);
    const int64_t padded = shape[axis + 1] + 2 * conv.padding[axis];
    conv.kernel_size[axis] =
        between(1, std::min<int64_t>(4, (padded - 1) / conv.dilation[axis] + 1));
    const int64_t reach = (conv.kernel_size[axis] - 1) * conv.dilation[axis];
    shape[axis + 1] = 0;
    for (int64_t at = 0; at + reach < padded; at += conv.stride[axis]) ++shape[axis + 1];
  }
  return conv;
}

Layer draw_permute(Shape& shape) {
  std::vector<int64_t> axes(shape.size());
  std::iota(axes.begin(), axes.end(), 1);
  shuffle(axes);
  const Shape before = shape;
  for (size_t axis = 0; axis < shape.size(); ++axis) shape[axis] = before[axes[axis] - 1];
  return Permute{axes};
}

Layer draw_layer(Shape& shape) {
  const int64_t kind = between(0, 9);
  if (kind == 0) {
    shape = {count_of(shape)};
    return Flatten{};
  }
  if (kind == 1) {
    const Transpose swap{between(1, std::ssize(shape)), between(1, std::ssize(shape))};
    std::swap(shape[swap.a - 1], shape[swap.b - 1]);
    return swap;
  }
  if (kind <= 3) return draw_permute(shape);
  if (kind <= 6 || shape.size() == 4) return draw_reshape(shape);
  if (shape.size() == 3) return draw_conv(shape);
  shape.back() = small_extent() * (count_of(shape) > kRoomyCount ? 1 : small_extent());
  return Linear{shape.back(), between(0, 1) == 0};
}

}  // namespace

Chain draw_chain() {
  Shape shape(between(1, 4));
  std::ranges::generate(shape, small_extent);
  Chain chain{.shapes = {shape}};
  for (int64_t left = between(1, 10); left > 0; --left) {
    chain.layers.push_back(draw_layer(shape));
    chain.shapes.push_back(shape);
  }
  return chain;
}

Chain erase_sizes(Chain chain) {
  for (Layer& layer : chain.layers) {
    if (between(0, 1) == 0) continue;
    if (auto* linear = std::get_if<Linear>(&layer)) linear->out_features.reset();
    if (auto* conv = std::get_if<Conv>(&layer)) conv->out_channels.reset();
    if (auto* reshape = std::get_if<Reshape>(&layer)) {
      const int64_t count = count_of(reshape->leading);
      // Three values would fix rank 4.
      reshape->leading.resize(between(0, std::min<int64_t>(std::ssize(reshape->leading) - 1, 2)));
      chain.may_read_otherwise |= count_of(reshape->leading) == count;
    }
  }
  return chain;
}

}  // namespace strided::plan
