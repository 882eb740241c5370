// Copies that keep every element and change only where it stands.
#include <utility>

#include "kernels/move.hpp"
#include "kernels/reverse.hpp"
#include "layout/dense.hpp"
#include "layout/dims.hpp"
#include "ops/assembly.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/likes.hpp"
#include "strided/ops/shapes.hpp"

namespace strided {
namespace {

struct Image {
  int64_t channels;
  int64_t height;
  int64_t width;
};

Image checked_image(const Tensor& self, const char* op, const char* factor_name, int64_t factor) {
  require(self.dim() >= 3,
          "{} expects input to have at least 3 dimensions, but got input with {} dimension(s)", op,
          self.dim());
  require(factor > 0, "{} expects a positive {}, but got {}", op, factor_name, factor);
  return {self.size(-3), self.size(-2), self.size(-1)};
}

DimVector with_last(IntArrayRef items, IntArrayRef last) {
  DimVector changed(items.slice(0, items.size() - 3));
  for (const int64_t item : last) changed.push_back(item);
  return changed;
}

Tensor empty_image(const Tensor& like, const Image& image) {
  return empty(with_last(like.sizes(), {image.channels, image.height, image.width}), like.options(),
               suggested_format(like.geometry()));
}

/// Copies between an image of many channels and the one of many pixels that it shuffles to. Both
/// are walked as (..., row, channel, row within a patch, column within a patch, column).
void shuffle_pixels(const Tensor& target, const Tensor& source, int64_t factor, bool to_wide) {
  constexpr int64_t kFewChannels = 16;
  if (target.numel() == 0) return;
  if (factor == 1) return copy_values(target, source);
  const Tensor& deep = to_wide ? source : target;
  const Tensor& wide = to_wide ? target : source;
  const int64_t channels = wide.size(-3);
  const DimVector sizes =
      with_last(deep.sizes(), {deep.size(-2), channels, factor, factor, deep.size(-1)});
  // A stride that addresses nothing may overflow here, and is not used.
  const auto times = [](uint64_t stride, uint64_t count) {
    return static_cast<int64_t>(stride * count);
  };
  const int64_t channel = deep.stride(-3);
  const DimVector in_deep =
      with_last(deep.strides(), {deep.stride(-2), times(channel, factor * factor),
                                 times(channel, factor), channel, deep.stride(-1)});
  const DimVector in_wide =
      with_last(wide.strides(), {times(wide.stride(-2), factor), wide.stride(-3), wide.stride(-2),
                                 wide.stride(-1), times(wide.stride(-1), factor)});
  const kernels::Strided to = elements_of(target, to_wide ? in_wide : in_deep);
  const kernels::Strided from = elements_of(source, to_wide ? in_deep : in_wide);
  constexpr int64_t kShortestRow = 8;
  if (channel != 1 || channels >= kFewChannels || deep.size(-1) < kShortestRow) {
    return kernels::copy(sizes, to, from);
  }
  // With few channels last, a patch is too small a tile. One row of them stays in the cache.
  const int64_t unit = target.element_size();
  kernels::Plan(sizes, {to, from}, kernels::Order::RowMajor)
      .run_parallel([&](const kernels::Block& block) { kernels::move_rows(block, unit); });
}

}  // namespace

Tensor Tensor::flip(IntArrayRef dims) const {
  const uint64_t reversed = dim_set(dims, dim());
  const Tensor source = without_flips(*this);
  Tensor result = empty_like(source);
  if (result.numel() > 0) {
    kernels::copy_reversed(sizes(), elements_of(result), elements_of(source), reversed);
  }
  return result;
}

Tensor Tensor::rot90(int64_t k, IntArrayRef dims) const {
  require(dims.size() == 2, "expected total rotation dims == 2, but got dims = {}", dims.size());
  require(dim() >= 2, "expected total dims >= 2, but got total dims = {}", dim());
  const int64_t first = wrap_dim(dims[0], dim());
  const int64_t second = wrap_dim(dims[1], dim());
  require(first != second,
          "expected rotation dims to be different, but got dim0 = {} and dim1 = {}", dims[0],
          dims[1]);
  const int64_t turns = k & 3;
  if (turns == 0) return clone(MemoryFormat::Contiguous);
  if (turns == 2) return flip(dims);
  return flip(turns == 1 ? second : first).transpose_(first, second);
}

Tensor pixel_shuffle(const Tensor& self, int64_t upscale_factor) {
  const int64_t factor = upscale_factor;
  const auto [channels, height, width] =
      checked_image(self, "pixel_shuffle", "upscale_factor", factor);
  int64_t patch = 0;
  require<ValueError>(
      !__builtin_mul_overflow(factor, factor, &patch),
      "upscale factor is too large, (upscale_factor)^2 overflowed: upscale_factor={}", factor);
  require(channels % patch == 0,
          "pixel_shuffle expects its input's 'channel' dimension to be divisible by the square of "
          "upscale_factor, but input.size(-3)={} is not divisible by {}",
          channels, patch);
  const Tensor source = without_flips(self);
  Tensor result = empty_image(
      source, {channels / patch, size_product(height, factor), size_product(width, factor)});
  shuffle_pixels(result, source, factor, /*to_wide=*/true);
  return result;
}

Tensor pixel_unshuffle(const Tensor& self, int64_t downscale_factor) {
  const int64_t factor = downscale_factor;
  const auto [channels, height, width] =
      checked_image(self, "pixel_unshuffle", "downscale_factor", factor);
  for (const int64_t dim : {-2, -1}) {
    require(self.size(dim) % factor == 0,
            "pixel_unshuffle expects {} to be divisible by downscale_factor, but input.size({})={} "
            "is not divisible by {}",
            dim == -2 ? "height" : "width", dim, self.size(dim), factor);
  }
  if (self.numel() == 0 && factor == 1) return self.clone();
  const Tensor source = without_flips(self);
  Tensor result = empty_image(source, {size_product(size_product(channels, factor), factor),
                                       height / factor, width / factor});
  shuffle_pixels(result, source, factor, /*to_wide=*/false);
  return result;
}

}  // namespace strided
