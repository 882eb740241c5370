#include <nlohmann/json.hpp>
#include <utility>

#include "reports/plan_output.hpp"

namespace stridecheck {
namespace {

namespace plan = strided::plan;
using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

Json with_batch(const plan::Shape& shape) {
  Json extents = shape;
  extents.insert(extents.begin(), "B");
  return extents;
}

Json arguments_of(const plan::Layer& layer) {
  const auto both = [](const plan::Pair& pair) { return Json::array({pair[0], pair[1]}); };
  const auto describe =
      Overloaded{[](const plan::Reshape& reshape) { return Json{{"shape", reshape.leading}}; },
                 [](const plan::Linear& linear) {
                   return Json{{"out_features", *linear.out_features}, {"bias", linear.bias}};
                 },
                 [&](const plan::Conv& conv) {
                   return Json{{"out_channels", *conv.out_channels},
                               {"kernel_size", both(conv.kernel_size)},
                               {"stride", both(conv.stride)},
                               {"padding", both(conv.padding)},
                               {"dilation", both(conv.dilation)},
                               {"groups", conv.groups},
                               {"bias", conv.bias}};
                 },
                 [](const plan::Flatten&) { return Json::object(); },
                 [](const plan::Transpose& swap) { return Json{{"a", swap.a}, {"b", swap.b}}; },
                 [](const plan::Permute& permute) { return Json{{"dims", permute.axes}}; }};
  return std::visit(describe, layer);
}

Json identify(size_t node, const PlanFile& file) {
  return {{"index", node},
          {"name", "n" + std::to_string(node)},
          {"operation", file.operation(node)},
          {"line", file.line(node)}};
}

}  // namespace

std::string plan_json(const plan::Plan& plan, const PlanFile& file) {
  Json nodes = Json::array();
  for (size_t index = 0; index < plan.nodes.size(); ++index) {
    const plan::Node& node = plan.nodes[index];
    Json entry = identify(index, file);
    entry["arguments"] = arguments_of(node.layer);
    entry["input"] = with_batch(node.input);
    entry["output"] = with_batch(node.output);
    entry["parameters"] = node.parameters;
    entry["copied_bytes"] = node.copied_bytes;
    nodes.push_back(std::move(entry));
  }
  const Json document{{"format_version", kFormatVersion},  {"input", with_batch(plan.input)},
                      {"output", with_batch(plan.output)}, {"dtype", "float32"},
                      {"parameters", plan.parameters},     {"nodes", std::move(nodes)}};
  return document.dump(2) + '\n';
}

std::string plan_error_json(const plan::PlanError& error, const PlanFile& file) {
  const Json details{{"code", name_of(error.code())},
                     {"node", error.node() ? identify(*error.node(), file) : Json()},
                     {"message", error.cause()}};
  return Json{{"format_version", kFormatVersion}, {"error", details}}.dump(2) + '\n';
}

}  // namespace stridecheck
