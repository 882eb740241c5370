#include <algorithm>
#include <numeric>

#include "plan/layers.hpp"

namespace strided::plan {
namespace {

struct ArgumentChecker {
  size_t node;

  void require_size(std::string_view name, int64_t value, int64_t least = 1) const {
    if (value >= least && value <= kLargestArgument) return;
    fail_at(node, Code::kArgument, "{} must be from {} to {}, but is {}", name, least,
            kLargestArgument, value);
  }

  void require_axis(int64_t axis) const {
    if (axis >= 1 && axis <= static_cast<int64_t>(kMostAxes)) return;
    fail_at(node, Code::kArgument,
            "there is no axis {} to move: axis 0 is the batch, and the others are numbered from 1 "
            "to {}",
            axis, kMostAxes);
  }

  void operator()(const Reshape& reshape) const {
    if (reshape.leading.size() > kMostAxes) {
      fail_at(node, Code::kArgument, "it takes at most {} values, but has {}", kMostAxes,
              reshape.leading.size());
    }
    for (const int64_t extent : reshape.leading) {
      if (extent == -1)
        fail_at(node, Code::kArgument,
                "-1 is not a size; leave out the last sizes to have them derived");
      require_size("each value", extent);
    }
  }

  void operator()(const Linear& linear) const {
    require_size("out_features", linear.out_features.value_or(1));
  }

  void operator()(const Conv& conv) const {
    require_size("out_channels", conv.out_channels.value_or(1));
    require_size("groups", conv.groups);
    for (const size_t axis : {0, 1}) {
      require_size("kernel_size", conv.kernel_size[axis]);
      require_size("stride", conv.stride[axis]);
      require_size("padding", conv.padding[axis], 0);
      require_size("dilation", conv.dilation[axis]);
    }
  }

  void operator()(const Flatten& /*flatten*/) const {}

  void operator()(const Transpose& transpose) const {
    require_axis(transpose.a);
    require_axis(transpose.b);
  }

  void operator()(const Permute& permute) const {
    for (const int64_t axis : permute.axes) require_axis(axis);
    std::vector<int64_t> in_order(std::clamp<size_t>(permute.axes.size(), 1, kMostAxes));
    std::iota(in_order.begin(), in_order.end(), 1);
    if (std::ranges::is_permutation(permute.axes, in_order)) return;
    fail_at(node, Code::kArgument,
            "it must name each axis after the batch once, from 1 up, but has {}",
            IntArrayRef(permute.axes));
  }
};

}  // namespace

void check_arguments(const Layer& layer, size_t node) { std::visit(ArgumentChecker{node}, layer); }

void require_valid(const Shape& shape) {
  const auto reject = [&](std::string_view cause) {
    throw PlanError(Code::kArgument, std::nullopt, fmt::format("{} {}", to_string(shape), cause));
  };
  if (shape.empty() || shape.size() > kMostAxes) {
    reject(fmt::format("has rank {}, but a shape has rank 2 to 5", shape.size() + 1));
  }
  if (std::ranges::min(shape) < 1) reject("has an extent that is not positive");
  if (Candidate::exactly(shape).known_product() > kInt64Max) {
    reject("has so many elements that their count overflows 64 bits");
  }
}

}  // namespace strided::plan
