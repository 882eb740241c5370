#include "strided/plan.hpp"

#include <utility>

#include "plan/costs.hpp"
#include "plan/layers.hpp"
#include "plan/solver.hpp"

namespace strided::plan {
namespace {

Layer filled_in(Layer layer, const Shape& output) {
  if (auto* reshape = std::get_if<Reshape>(&layer)) reshape->leading = output;
  if (auto* linear = std::get_if<Linear>(&layer)) linear->out_features = output.back();
  if (auto* conv = std::get_if<Conv>(&layer)) conv->out_channels = output.front();
  return layer;
}

}  // namespace

PlanError::PlanError(Code code, std::optional<size_t> node, std::string cause)
    : ValueError(
          fmt::format("{}{}: {}", name_of(code), node ? fmt::format(" at n{}", *node) : "", cause)),
      code_(code),
      node_(node),
      cause_(std::move(cause)) {}

std::string_view name_of(PlanError::Code code) {
  constexpr std::array kNames{"E_ARGUMENT", "E_RESHAPE", "E_CONSTRAINT", "E_AMBIGUOUS"};
  return kNames[static_cast<size_t>(code)];
}

std::string to_string(const Shape& shape) {
  std::string text = "[B";
  for (const int64_t extent : shape) text.append(", ").append(fmt::to_string(extent));
  return text + ']';
}

Plan solve(const std::vector<Layer>& layers, const Shape& input, const Shape& output) {
  require_valid(input);
  require_valid(output);
  for (size_t node = 0; node < layers.size(); ++node) check_arguments(layers[node], node);
  const std::vector<Facts> facts = derive_facts(layers, input, output);
  require_solved(layers, facts);

  Plan plan{input, output};
  plan.nodes.reserve(layers.size());
  for (size_t node = 0; node < layers.size(); ++node) {
    Shape shape = facts[node + 1].lowest().shape();
    plan.nodes.push_back(
        {filled_in(layers[node], shape), facts[node].lowest().shape(), std::move(shape)});
  }
  add_costs(plan);
  return plan;
}

Tensor apply(const Node& node, const Tensor& x) {
  if (x.dim() == 0 || x.sizes().slice(1) != IntArrayRef(node.input)) {
    fail<ValueError>("the {} was planned for {}, but the tensor's shape is {}", name_of(node.layer),
                     to_string(node.input), x.sizes());
  }
  if (const auto* swap = std::get_if<Transpose>(&node.layer)) return x.transpose(swap->a, swap->b);
  if (std::holds_alternative<Flatten>(node.layer)) return x.flatten(1);
  const auto* permute = std::get_if<Permute>(&node.layer);
  require<ValueError>(permute || regroups(node.layer),
                      "cannot apply a {}: a plan does not hold its weights", name_of(node.layer));
  DimVector items{IntArrayRef(permute ? permute->axes : node.output)};
  items.insert_at(0, permute ? 0 : x.size(0));
  return permute ? x.permute(items) : x.reshape(items);
}

}  // namespace strided::plan
