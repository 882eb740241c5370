// Every row of the op table, in three listed settings and three drawn ones.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "tests/bench/arguments.hpp"
#include "tests/bench/comparison.hpp"
#include "tests/bench/libraries.hpp"

namespace bench {
namespace {

using namespace stridecheck;
using enum Setting::Layouts;

constexpr int64_t kSmallCount = 64;
/// Settings are drawn until LibTorch accepts one.
constexpr int kMostDraws = 200;

struct Scale {
  std::string_view name;
  Setting::Layouts layouts;
  /// The range of a drawn setting's number of elements.
  double fewest;
  double most;

  bool is_small() const { return most <= kSmallCount; }
  bool is_large() const { return most >= 1e6; }
};

constexpr std::array<Scale, 6> kScales{{{"small_dense", kDense, 0, kSmallCount},
                                        {"small_drawn", kDrawn, 8, kSmallCount},
                                        {"medium_drawn", kDrawn, 300, 5e4},
                                        {"large_dense", kDense, 0, 1e6},
                                        {"large_permuted", kPermuted, 0, 1e6},
                                        {"large_drawn", kDrawn, 1e5, 1e6}}};

bool has_role(const Op& op, std::initializer_list<std::string_view> roles) {
  return std::ranges::any_of(
      op.params, [&](const Param& param) { return std::ranges::count(roles, param.role) > 0; });
}

bool takes_matrices(const Op& op) {
  return has_role(op, {"rank-0-to-2", "matrix", "vector-or-matrix"});
}

bool moves_no_data(const Op& op) {
  return op.effect == Effect::kView || op.effect == Effect::kRelayout;
}

Setting listed_setting(const Op& op, const Scale& scale) {
  const DType dtype = has_role(op, {"bits", "bits-target"}) ? DType::kInt32 : DType::kFloat32;
  Ints sizes = scale.is_small() ? Ints{2, 4, 8} : Ints{48, 96, 80};
  if (takes_matrices(op)) sizes = scale.is_small() ? Ints{8, 8} : Ints{768, 480};
  const bool along_last = !scale.is_small() && scale.layouts == kDense;
  const int64_t dim = along_last ? std::ssize(sizes) - 1 : 1;
  return {dtype, sizes, dim, 0, scale.layouts};
}

Setting drawn_setting(const Op& op, const Scale& scale, Random& random) {
  using enum DType;
  constexpr std::array kDTypes{kFloat32, kFloat64,  kInt64, kInt32,     kFloat32,
                               kFloat16, kBFloat16, kUInt8, kComplex64, kBool};
  // Only the first four count far enough for these.
  const bool counts =
      op.value_rule == "order" || op.value_rule == "range" || has_role(op, {"new-length"});
  const DType dtype = kDTypes[draw_below(random, counts ? 4 : std::ssize(kDTypes))];
  Ints sizes;
  do {
    const int64_t rank = takes_matrices(op) ? 2 : 1 + draw_below(random, moves_no_data(op) ? 6 : 5);
    sizes = draw_sizes(random, rank, draw_between(random, scale.fewest, scale.most));
  } while (static_cast<double>(Input{.sizes = sizes}.numel()) > scale.most);
  const int64_t rank = std::ssize(sizes);
  const int64_t dim = draw_below(random, rank);
  const int64_t other_dim = (dim + 1 + draw_below(random, std::max<int64_t>(rank - 1, 1))) % rank;
  return {dtype, sizes, dim, other_dim, kDrawn};
}

std::string_view kind_of(const Job& job, const Scale& scale) {
  const Op& op = *job.step.op;
  // Such as reshape, which copies only what it cannot view.
  const bool views_dense = op.family == "views" && job.inputs.front().is_contiguous();
  if (moves_no_data(op) || views_dense) return kinds::kViews;
  if (scale.is_small()) return kinds::kSmall;
  if (op.family == "elementwise") {
    const auto differs = [&](const Input& input) { return input.strides != job.inputs[0].strides; };
    return std::ranges::any_of(job.inputs, differs) ? kinds::kMixed : kinds::kOther;
  }
  const bool rearranges =
      op.family == "shape" || op.family == "indexing" || op.family == "reduction";
  const bool reads_values = !op.name.ends_with("_like") && !op.name.starts_with("new_");
  return rearranges && reads_values && !std::ranges::all_of(job.inputs, &Input::is_contiguous)
             ? kinds::kStrided
             : kinds::kOther;
}

Contenders prepare(const Op& op, const Scale& scale, Random random, int threads) {
  for (int draws = 1;; ++draws) {
    const bool is_drawn = scale.layouts == kDrawn;
    const Job job = job_for(
        op, is_drawn ? drawn_setting(op, scale, random) : listed_setting(op, scale), random);
    try {
      return contenders_for(kind_of(job, scale), job, threads);
    } catch (const Refused&) {
      if (!is_drawn || draws == kMostDraws) throw;
    }
  }
}

/// Rows that share an overload are told apart by Python's name, or else by a count.
std::string name_for(const Op& op, std::map<std::string, int>& uses) {
  const std::string name(op.python_name.empty() ? op.overload : op.python_name);
  return ++uses[name] == 1 ? name : fmt::format("{}#{}", name, uses[name]);
}

const Suite kEveryOp([](uint64_t seed) {
  std::map<std::string, int> uses;
  for (const Op& op : all_ops()) {
    const std::string name = name_for(op, uses);
    for (const Scale& scale : kScales) {
      // A view's time does not depend on its size.
      if (moves_no_data(op) && !scale.is_small()) continue;
      const std::string case_name = fmt::format("{}/{}", name, scale.name);
      add_comparison(op.family, case_name, scale.is_large() ? std::vector{1, 2} : std::vector{1},
                     [&op, &scale, seed, case_name](int threads) {
                       // By name, so that a new row leaves the other rows' cases as they were.
                       const std::string key = fmt::format("{} {}", seed, case_name);
                       std::seed_seq sequence(key.begin(), key.end());
                       return prepare(op, scale, Random(sequence), threads);
                     });
    }
  }
});

}  // namespace
}  // namespace bench
