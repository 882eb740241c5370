#include "plan/costs.hpp"

#include <utility>

#include "layout/dense.hpp"
#include "layout/regroup.hpp"
#include "plan/layers.hpp"

namespace strided::plan {
namespace {

int64_t checked(Wide value, size_t node, std::string_view what) {
  if (value > kInt64Max) fail_at(node, Code::kConstraint, "{} overflows 64 bits", what);
  return static_cast<int64_t>(value);
}

int64_t parameters_of(const Node& node, size_t index) {
  const auto count = [&](int64_t outputs, Wide weights_each, bool bias) {
    constexpr std::string_view kWhat = "its parameter count";
    return checked(Wide{checked(weights_each + bias, index, kWhat)} * outputs, index, kWhat);
  };
  if (const auto* linear = std::get_if<Linear>(&node.layer)) {
    return count(node.output.back(), node.input.back(), linear->bias);
  }
  const auto* conv = std::get_if<Conv>(&node.layer);
  if (!conv) return 0;
  const Wide kernel = conv->kernel_size[0] * conv->kernel_size[1];
  return count(node.output.front(), kernel * (node.input.front() / conv->groups), conv->bias);
}

/// The layout of the node's output, from that of its input, or nothing if a reshape must copy.
/// Every tensor along a chain is dense with the batch outermost, so one example stands for all.
std::optional<DimVector> output_strides(const Node& node, const Layout& input, IntArrayRef sizes) {
  const Layer& layer = node.layer;
  if (std::holds_alternative<Linear>(layer)) return contiguous_strides(sizes);
  // A convolution answers in channels-last if its input's strides resemble that.
  if (std::holds_alternative<Conv>(layer)) return format_strides(sizes, suggested_format(input));
  if (std::holds_alternative<Flatten>(layer) && input.rank() == 2) return input.strides;
  if (regroups(layer)) return view_strides(input, sizes);
  const std::array<size_t, kMostAxes> sources = source_axes(layer);
  DimVector strides = input.strides;
  for (size_t axis = 0; axis < node.output.size(); ++axis) {
    strides[axis + 1] = input.strides[sources[axis] + 1];
  }
  return strides;
}

DimVector one_example(const Shape& shape) {
  DimVector sizes{IntArrayRef(shape)};
  sizes.insert_at(0, 1);
  return sizes;
}

}  // namespace

void add_costs(Plan& plan) {
  Layout layout{one_example(plan.input), contiguous_strides(one_example(plan.input))};
  for (size_t index = 0; index < plan.nodes.size(); ++index) {
    Node& node = plan.nodes[index];
    const int64_t count = checked(Candidate::exactly(node.output).known_product(), index,
                                  "the element count of its output");
    node.parameters = parameters_of(node, index);
    plan.parameters =
        checked(Wide{plan.parameters} + node.parameters, index, "the total parameter count");

    DimVector sizes = one_example(node.output);
    std::optional<DimVector> strides = output_strides(node, layout, sizes);
    if (!strides) {
      node.copied_bytes = checked(Wide{count} * elementSize(kFloat), index, "the size of its copy");
      strides = contiguous_strides(sizes);
    }
    (*strides)[0] = count;
    layout = {std::move(sizes), std::move(*strides)};
  }
}

}  // namespace strided::plan
