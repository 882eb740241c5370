#include <benchmark/benchmark.h>

#include <vector>

#include "strided/plan.hpp"

// The solver has no peer in LibTorch, so these are times, at two lengths to show how they grow.
namespace bench {
namespace {

using namespace strided::plan;

/// Times `head`, followed by `block` over and over.
void solve_chain(benchmark::State& state, std::vector<Layer> head, const std::vector<Layer>& block,
                 const Shape& input, const Shape& output) {
  while (std::ssize(head) < state.range()) head.insert(head.end(), block.begin(), block.end());
  for ([[maybe_unused]] const auto once : state) {
    benchmark::DoNotOptimize(solve(head, input, output));
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(head));
}

void plan_mixed(benchmark::State& state) {
  const Conv conv{.out_channels = 8, .kernel_size = 3, .padding = 1};
  solve_chain(state, {},
              {Linear{}, Reshape{{8, 4, 4}}, conv, Permute{{2, 3, 1}}, Reshape{{16}},
               Transpose{1, 2}, Permute{{2, 1}}, Flatten{}},
              {16}, {128});
}

/// Every size comes from the far end.
void plan_backward(benchmark::State& state) {
  solve_chain(state, {Linear{}, Reshape{{4}}}, {Conv{.out_channels = 4, .kernel_size = 3}}, {16},
              {4, 2, 2});
}

/// No neighbour fixes any rank, so each reshape keeps every rank open until its turn comes.
void plan_open_ranks(benchmark::State& state) {
  solve_chain(state, {}, {Reshape{{4, 4}}, Transpose{1, 2}, Reshape{{16}}, Linear{16}}, {16}, {16});
}

BENCHMARK(plan_mixed)->Arg(4000)->Arg(40000)->Unit(benchmark::kMillisecond);
BENCHMARK(plan_backward)->Arg(4000)->Arg(40000)->Unit(benchmark::kMillisecond);
BENCHMARK(plan_open_ranks)->Arg(4000)->Arg(40000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bench
