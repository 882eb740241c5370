#include "properties/sweep/sweep.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <numeric>
#include <span>
#include <stdexcept>
#include <utility>

#include "properties/sweep/bounds.hpp"

namespace stridecheck {
namespace {

/// Every earlier result is looked at again after each step, so longer programs cost more a case.
constexpr int64_t kCallsPerProgram = 16;

struct Layout {
  const Ints& sizes;
  const Ints& strides;
  int64_t offset;

  /// The smallest storage that holds it, so that a view that reaches further is refused.
  int64_t cells() const {
    if (std::ranges::count(sizes, 0) > 0) return offset;
    int64_t last = offset;
    for (size_t d = 0; d < sizes.size(); ++d) last += (sizes[d] - 1) * strides[d];
    return last + 1;
  }
};

/// The step that makes the tensor in `swept` with this number, or one that a later one needs.
Step making_step(int32_t index, const Layout& layout) {
  static const Op& arange = op_for("arange");
  static const Op& as_strided = op_for("as_strided");
  static const Op& zeros = op_for("zeros");
  static const Op& view = op_for("view.dtype");
  const Ref previous{index - 1};
  if (index == swept::kTensor.step || index == swept::kComplexTensor.step)
    return {&as_strided, {previous, layout.sizes, layout.strides, layout.offset}};
  if (index == swept::kReversed.step)
    return {&zeros, {Ints(layout.sizes.rbegin(), layout.sizes.rend()), None{}}};
  if (index == swept::kComplexTensor.step - 1) return {&view, {previous, DType::kComplex64}};
  const int64_t floats = layout.cells() * (index == swept::kStorage.step ? 1 : 2);
  return {&arange, {Number(floats), DType::kFloat32}};
}

}  // namespace

const std::array<SweepDepth, 2>& sweep_depths() {
  static const Ints few{0, 1, 2, 3, 6};
  static const Ints many{0, 1, 2, 3, 4, 5, 6, 9, 12};
  static const std::array<SweepDepth, 2> depths{{
      {"quick", 3, {few, few, {1, 3}}, {0, 1}, 6, 2},
      {"full", 3, {many, many, many, {0, 1, 2, 6}}, {0, 1}, 20, 3},
  }};
  return depths;
}

Sweep::Sweep(const SweepDepth& depth, const Vocabulary& vocabulary) : depth_(depth) {
  if (!vocabulary.has(op_for("arange")) || !vocabulary.has(op_for("as_strided")) ||
      !vocabulary.has(DType::kFloat32)) {
    throw std::invalid_argument("a sweep needs arange, as_strided and float32 of the subject");
  }
  for (const Op& op : all_ops()) {
    if (op.family != "views" || !vocabulary.tests(op)) continue;
    (op.name == "as_strided" ? storage_ops_ : layout_ops_).push_back(&op);
  }
  strides_by_rank_.push_back({{}});
  for (const Ints& strides : depth.strides)
    strides_by_rank_.push_back(lists_of(strides, std::ssize(strides_by_rank_)));

  Ints sizes(depth.largest_size + 1);
  std::iota(sizes.begin(), sizes.end(), 0);
  for (int64_t rank = 0; rank < std::ssize(strides_by_rank_); ++rank) {
    for (Ints& shape : lists_of(sizes, rank))
      layouts_ += add_group(std::move(shape), strides_by_rank_[rank], layout_ops_);
  }
  for (int64_t size = 0; size <= depth.largest_vector; ++size)
    add_group({size}, unit_stride_, storage_ops_);
  if (programs_ == 0) throw std::invalid_argument("none of the ops to be tested is a view op");
}

std::vector<Step> Sweep::calls_of(const Group& group) const {
  std::vector<Step> calls;
  for (const Op* op : *group.ops) {
    std::ranges::move(calls_within_bounds(*op, group.sizes, depth_.window_rank),
                      std::back_inserter(calls));
  }
  return calls;
}

int64_t Sweep::add_group(Ints sizes, const std::vector<Ints>& strides,
                         const std::vector<const Op*>& ops) {
  if (ops.empty()) return 0;
  Group& group = groups_.emplace_back(std::move(sizes), &strides, &ops, programs_, 0);
  const std::vector<Step> calls = calls_of(group);
  const int64_t layouts = std::ssize(strides) * std::ssize(depth_.offsets);
  for (const Step& call : calls) cases_[call.op] += layouts;
  group.programs_per_layout = (std::ssize(calls) + kCallsPerProgram - 1) / kCallsPerProgram;
  programs_ += layouts * group.programs_per_layout;
  return layouts;
}

Program Sweep::program(int64_t index) {
  const Group& group = std::ranges::upper_bound(groups_, index, {}, &Group::first_program)[-1];
  if (std::exchange(listed_, &group) != &group) listed_calls_ = calls_of(group);

  const auto [number, part] = std::div(index - group.first_program, group.programs_per_layout);
  const auto [strides, offset] = std::div(number, std::ssize(depth_.offsets));
  const Layout layout{group.sizes, (*group.strides)[strides], depth_.offsets[offset]};
  const auto rest = std::span(listed_calls_).subspan(part * kCallsPerProgram);
  const auto calls = rest.first(std::min<size_t>(rest.size(), kCallsPerProgram));

  int32_t last_needed = swept::kTensor.step;
  for (const Step& call : calls)
    for_each_operand(call, [&](Ref ref) { last_needed = std::max(last_needed, ref.step); });
  Program steps;
  steps.reserve(last_needed + 1 + calls.size());
  for (int32_t step = 0; step <= last_needed; ++step) steps.push_back(making_step(step, layout));
  steps.insert(steps.end(), calls.begin(), calls.end());
  return steps;
}

ProgramSource programs_of(Sweep& sweep) {
  return [&sweep](int64_t index, Recorder& recorder) {
    for (Step& step : sweep.program(index)) recorder.append(std::move(step));
    return std::string();
  };
}

}  // namespace stridecheck
