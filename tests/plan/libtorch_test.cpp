#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/zeros.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>

#include "tests/plan/chains.hpp"

namespace strided::plan {
namespace {

Shape with_batch(int64_t batch, Shape shape) {
  shape.insert(shape.begin(), batch);
  return shape;
}

/// Runs layers in LibTorch. As a lazy module does, it sizes weights by the tensor that arrives.
struct Network {
  at::Tensor x;
  int64_t parameters = 0;

  at::Tensor weights(at::IntArrayRef sizes) {
    at::Tensor made = at::zeros(sizes);
    parameters += made.numel();
    return made;
  }
  at::Tensor bias(bool wanted, int64_t size) { return wanted ? weights({size}) : at::Tensor(); }

  at::Tensor operator()(const Reshape& layer) const {
    return x.reshape(with_batch(x.size(0), layer.leading));
  }
  at::Tensor operator()(const Flatten& /*layer*/) const { return x.flatten(1); }
  at::Tensor operator()(const Transpose& layer) const { return x.transpose(layer.a, layer.b); }
  at::Tensor operator()(const Permute& layer) const { return x.permute(with_batch(0, layer.axes)); }
  at::Tensor operator()(const Linear& layer) {
    const int64_t width = layer.out_features.value();
    return at::linear(x, weights({width, x.size(-1)}), bias(layer.bias, width));
  }
  at::Tensor operator()(const Conv& layer) {
    const int64_t channels = layer.out_channels.value();
    const auto both = [](const Pair& pair) { return at::IntArrayRef(pair.data(), 2); };
    const at::Tensor kernels =
        weights({channels, x.size(1) / layer.groups, layer.kernel_size[0], layer.kernel_size[1]});
    return at::conv2d(x, kernels, bias(layer.bias, channels), both(layer.stride),
                      both(layer.padding), both(layer.dilation), layer.groups);
  }
};

void confirm_in_libtorch(const Plan& plan) {
  for (const int64_t batch : {1, 2, 5}) {
    Network network{at::zeros(with_batch(batch, plan.input))};
    for (const Node& node : plan.nodes) {
      RC_ASSERT(network.x.sizes().vec() == with_batch(batch, node.input));
      const at::Tensor y = std::visit(network, node.layer);
      RC_ASSERT(y.sizes().vec() == with_batch(batch, node.output));
      const bool has_weights =
          std::holds_alternative<Linear>(node.layer) || std::holds_alternative<Conv>(node.layer);
      const bool copied = !has_weights && !y.is_alias_of(network.x);
      if (batch > 1) {
        RC_ASSERT(node.copied_bytes * batch == static_cast<int64_t>(copied ? y.nbytes() : 0));
      }
      network.x = y;
    }
    RC_ASSERT(network.x.sizes().vec() == with_batch(batch, plan.output));
    RC_ASSERT(network.parameters == plan.parameters);
  }
}

std::vector<Shape> shapes_of(const Plan& plan) {
  std::vector<Shape> shapes{plan.input};
  for (const Node& node : plan.nodes) shapes.push_back(node.output);
  return shapes;
}

std::optional<Plan> solve_unless_ambiguous(const Chain& chain) {
  try {
    return solve(chain.layers, chain.shapes.front(), chain.shapes.back());
  } catch (const PlanError& error) {
    if (error.code() != PlanError::Code::kAmbiguous) throw;
    return std::nullopt;
  }
}

struct Tally {
  int solved = 0;
  int with_copy = 0;
};

void check_a_chain(Tally& tally) {
  const Chain chain = draw_chain();
  for (size_t node = 0; node < chain.layers.size(); ++node) {
    RC_LOG() << to_string(chain.shapes[node]) << ' ' << name_of(chain.layers[node]) << '\n';
  }
  const Plan whole = solve(chain.layers, chain.shapes.front(), chain.shapes.back());
  RC_ASSERT(shapes_of(whole) == chain.shapes);
  confirm_in_libtorch(whole);
  tally.with_copy += std::ranges::any_of(whole.nodes, &Node::copied_bytes);

  const Chain erased = erase_sizes(chain);
  const std::optional<Plan> derived = solve_unless_ambiguous(erased);
  if (!derived) return;
  ++tally.solved;
  // The solver never guesses, so it finds the chain that was drawn.
  RC_ASSERT(erased.may_read_otherwise || shapes_of(*derived) == chain.shapes);
  confirm_in_libtorch(*derived);
}

int setting(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value ? std::stoi(value) : fallback;
}

TEST(PlanProperty, LibTorchConfirmsEverySolvedPlan) {
  // oneDNN's AVX2 and AVX-512 kernels crash on some convolutions that meet only padding, such as
  // width 1 with kernel 1, stride 2, padding 1 and dilation 2. Layouts do not depend on the kernel.
  setenv("ONEDNN_MAX_CPU_ISA", "SSE41", /*overwrite=*/1);
  // With one thread, LibTorch's layout for a 1x1 depthwise conv of a 1x1 image depends on the
  // batch.
  at::set_num_threads(2);
  rc::detail::TestParams params;
  params.seed = setting("PLAN_SEED", 1);
  params.maxSuccess = setting("PLAN_CHAINS", 3000);
  Tally tally;
  const auto result =
      rc::detail::checkTestable([&] { check_a_chain(tally); }, rc::detail::TestMetadata(), params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  ASSERT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
  std::cout << params.maxSuccess << " chains: " << tally.with_copy << " copy, and " << tally.solved
            << " solve after erasing\n";
  // A solver that called every chain ambiguous, or chains that never copy, would prove little.
  EXPECT_GT(tally.solved, params.maxSuccess / 3);
  EXPECT_GT(tally.with_copy, params.maxSuccess / 20);
}

}  // namespace
}  // namespace strided::plan
