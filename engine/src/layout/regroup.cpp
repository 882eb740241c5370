#include "layout/regroup.hpp"

#include <utility>

#include "core/require.hpp"
#include "layout/arithmetic.hpp"
#include "layout/dense.hpp"
#include "layout/dims.hpp"
#include "layout/extent.hpp"

namespace strided {
namespace {

template <class Predicate>
Layout without_ones(const Layout& source, Predicate may_drop) {
  Layout result{.offset = source.offset};
  for (int64_t d = 0; d < source.rank(); ++d) {
    if (source.sizes[d] == 1 && may_drop(d)) continue;
    result.sizes.push_back(source.sizes[d]);
    result.strides.push_back(source.strides[d]);
  }
  return result;
}

/// Strides and offset counted in units `ratio` times smaller.
void scale_up(Layout& layout, int64_t ratio) {
  for (int64_t& stride : layout.strides) stride = saturating_product(stride, ratio);
  layout.offset = advance(0, layout.offset, ratio);
}

/// Works out the -1 in `sizes`, a copy of `shape`. False if it cannot hold `numel` elements.
bool infer_unknown(IntArrayRef shape, int64_t numel, DimVector& sizes) {
  int64_t* unknown = nullptr;
  int64_t known = 1;
  bool overflowed = false;
  for (size_t d = 0; d < shape.size(); ++d) {
    if (shape[d] == -1) {
      require(unknown == nullptr, "only one dimension can be inferred");
      unknown = &sizes[d];
    } else {
      require(shape[d] >= 0, "invalid shape dimension {} at index {} of shape {}", shape[d], d,
              shape);
      overflowed = shape[d] != 0 && (__builtin_mul_overflow(known, shape[d], &known) || overflowed);
      if (shape[d] == 0) known = 0;
    }
  }
  if (unknown && known == 0 && numel == 0 && !overflowed) {
    fail(
        "cannot reshape tensor of 0 elements into shape {} because the unspecified dimension "
        "size -1 can be any value and is ambiguous",
        shape);
  }
  if (overflowed || (unknown ? known == 0 || numel % known != 0 : known != numel)) return false;
  if (unknown) *unknown = numel / known;
  return true;
}

}  // namespace

std::optional<DimVector> try_infer_sizes(IntArrayRef shape, int64_t numel) {
  std::optional<DimVector> sizes(std::in_place, shape);
  if (!infer_unknown(shape, numel, *sizes)) sizes.reset();
  return sizes;
}

DimVector infer_sizes(IntArrayRef shape, int64_t numel) {
  DimVector sizes(shape);
  require(infer_unknown(shape, numel, sizes), "shape '{}' is invalid for input of size {}", shape,
          numel);
  return sizes;
}

bool find_view_strides(const Layout& source, Layout& layout) {
  const IntArrayRef sizes = layout.sizes;
  if (source.numel() == 0) {
    checked_numel(sizes);
    layout.strides = sizes.equals(source.sizes) ? source.strides : contiguous_strides(sizes);
    return true;
  }
  // The source's dims fall into runs, each of which steps evenly through memory. From the last
  // backward, each run must be covered exactly by some of the new dims.
  int64_t unplaced = std::ssize(sizes);
  for (int64_t d = source.rank() - 1; d >= 0;) {
    const int64_t step = source.strides[d];
    int64_t run = source.sizes[d--];
    while (d >= 0 && (source.sizes[d] == 1 || source.strides[d] == saturating_product(run, step))) {
      run *= source.sizes[d--];
    }
    int64_t covered = 1;
    while (unplaced > 0 && (covered < run || sizes[unplaced - 1] == 1)) {
      layout.strides[--unplaced] = saturating_product(covered, step);
      covered *= sizes[unplaced];
    }
    if (covered != run) return false;
  }
  return true;
}

std::optional<DimVector> view_strides(const Layout& source, IntArrayRef sizes) {
  Layout layout{DimVector(sizes), DimVector(sizes.size(), 1)};
  if (!find_view_strides(source, layout)) return std::nullopt;
  return std::move(layout.strides);
}

Layout viewed(const Layout& source, IntArrayRef shape) {
  Layout result{infer_sizes(shape, source.numel()), DimVector(shape.size(), 1), source.offset};
  require(find_view_strides(source, result),
          "view size is not compatible with input tensor's size and stride (at least one dimension "
          "spans across two contiguous subspaces). Use .reshape(...) instead.");
  return result;
}

Layout squeezed(const Layout& source) {
  return without_ones(source, [](int64_t) { return true; });
}

Layout squeezed(const Layout& source, int64_t dim) {
  return without_ones(source,
                      [only = wrap_dim(dim, source.rank())](int64_t d) { return d == only; });
}

Layout squeezed(const Layout& source, IntArrayRef dims) {
  const uint64_t named = dim_set(dims, source.rank());
  return without_ones(source, [&](int64_t d) { return (named >> d & 1) != 0; });
}

Layout unsqueezed(const Layout& source, int64_t dim) {
  dim = wrap_dim(dim, source.rank() + 1);
  Layout result = source;
  result.sizes.insert_at(dim, 1);
  result.strides.insert_at(
      dim, dim < source.rank() ? saturating_product(source.sizes[dim], source.strides[dim]) : 1);
  return result;
}

Layout reinterpreted(const Layout& source, ScalarType from, ScalarType to) {
  const auto from_size = static_cast<int64_t>(elementSize(from));
  const auto to_size = static_cast<int64_t>(elementSize(to));
  Layout result = source;
  if (from_size == to_size) return result;

  require(source.rank() > 0, "self.dim() cannot be 0 to view {} as {} (different element sizes)",
          from, to);
  const auto refuse = [&](const std::string& what, const std::string& wanted, int64_t actual) {
    fail("self.{} must be {} to view {} as {} (different element sizes), but got {}", what, wanted,
         from, to, actual);
  };
  const int64_t ratio = std::max(from_size, to_size) / std::min(from_size, to_size);
  const auto divide = [&](int64_t& value, fmt::format_string<int64_t> what, int64_t dim = -1) {
    if (value % ratio != 0) {
      refuse(fmt::format(what, int64_t{dim}), fmt::format("divisible by {}", ratio), value);
    }
    value /= ratio;
  };

  if (to_size > from_size) {
    divide(result.sizes.back(), "size({})");
    divide(result.offset, "storage_offset()");
  }
  if (source.strides.back() != 1) refuse("stride(-1)", "1", source.strides.back());
  if (to_size > from_size) {
    for (int64_t d = 0; d + 1 < source.rank(); ++d) divide(result.strides[d], "stride({})", d);
  } else {
    scale_up(result, ratio);
    result.strides.back() = 1;
    require(!__builtin_mul_overflow(source.sizes.back(), ratio, &result.sizes.back()),
            "numel: integer multiplication overflow");
    checked_numel(result.sizes);
  }
  return result;
}

Layout as_pairs(const Layout& source) {
  Layout result = source;
  scale_up(result, 2);
  result.sizes.push_back(2);
  result.strides.push_back(1);
  checked_numel(result.sizes);
  return result;
}

Layout from_pairs(const Layout& source) {
  require(source.rank() > 0, "Input tensor must have one or more dimensions");
  require(source.sizes.back() == 2, "Tensor must have a last dimension of size 2");
  require(source.strides.back() == 1, "Tensor must have a last dimension with stride 1");
  Layout result = source;
  result.sizes.pop_back();
  result.strides.pop_back();
  for (int64_t d = 0; d < result.rank(); ++d) {
    require(result.strides[d] % 2 == 0 || result.sizes[d] == 1,
            "Tensor must have a stride divisible by 2 for all but last dimension");
    result.strides[d] /= 2;
  }
  require(source.offset % 2 == 0, "Tensor must have a storage_offset divisible by 2");
  result.offset /= 2;
  return result;
}

}  // namespace strided
