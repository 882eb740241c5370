#include "plan/solver.hpp"

#include <iterator>
#include <set>
#include <utility>

#include "plan/layers.hpp"

namespace strided::plan {
namespace {

/// Layer i lies between facts i and i + 1.
class Solver {
 public:
  Solver(const std::vector<Layer>& layers, const Shape& input, const Shape& output)
      : layers_(layers), facts_(layers.size() + 1) {
    facts_.front() = Facts::exactly(input);
    facts_.back() = Facts::exactly(output);
  }

  std::vector<Facts> run() && {
    // Ranks go first, so that a wrong count is not mistaken for a sign of another rank.
    for (size_t node = 0; node < layers_.size(); ++node) narrow_ranks(node);
    for (size_t node = layers_.size(); node-- > 0;) narrow_ranks(node);
    for (size_t node = 0; node < layers_.size(); ++node) pending_.insert(pending_.end(), node);
    propagate();
    for (size_t node = 0; node < layers_.size(); ++node) close_rank(node);
    return std::move(facts_);
  }

 private:
  void narrow_ranks(size_t node) {
    const Layer& layer = layers_[node];
    Ranks& input = facts_[node].ranks;
    Ranks& output = facts_[node + 1].ranks;
    Ranks possible = output_ranks(layer);
    if (!regroups(layer)) {
      if ((possible & input).none()) reject_input_rank(node);
      possible &= input;
    }
    if ((possible & output).none()) {
      // A reshape's values may contradict an axis as well, which says more.
      if (std::holds_alternative<Reshape>(layer)) throw_if_conflicting(node);
      fail_at(node, Code::kConstraint, "it gives rank {}, but its output {} has rank {}",
              rank_list(possible), facts_[node + 1].lowest(), rank_list(output));
    }
    output &= possible;
    if (!regroups(layer)) input = output;
  }

  [[noreturn]] void reject_input_rank(size_t node) const {
    const Layer& layer = layers_[node];
    const Ranks wanted = output_ranks(layer);
    const Facts& input = facts_[node];
    const size_t needed = Facts{wanted}.lowest().axes;
    const bool names_axes =
        std::holds_alternative<Transpose>(layer) || std::holds_alternative<Permute>(layer);
    if (names_axes && needed > input.highest().axes) {
      fail_at(node, Code::kArgument, "there is no axis {} in its input, which has rank {}", needed,
              rank_list(input.ranks));
    }
    fail_at(node, Code::kConstraint, "it takes rank {}, but its input has rank {}",
            rank_list(wanted), rank_list(input.ranks));
  }

  /// Sweeps forward and backward over the layers beside which something has changed. A sweep
  /// carries a fact the whole way, so the time is about linear in the length of the chain.
  void propagate() {
    while (!pending_.empty()) {
      for (auto next = pending_.begin(); next != pending_.end();) {
        const size_t node = *next;
        narrow_extents(node);
        next = pending_.upper_bound(node);
      }
      for (auto after = pending_.end(); after != pending_.begin();) {
        const size_t node = *std::prev(after);
        narrow_extents(node);
        after = pending_.lower_bound(node);
      }
    }
  }

  /// Keeps the candidates that agree with some candidate on the layer's other side.
  void narrow_extents(size_t node) {
    const Layer& layer = layers_[node];
    const Facts& input = facts_[node];
    const Facts& output = facts_[node + 1];
    Facts new_input{Ranks(), input.candidates};
    Facts new_output{Ranks(), output.candidates};
    for (size_t from = 0; from < kMostAxes; ++from) {
      for (size_t to = 0; to < kMostAxes; ++to) {
        if (!input.ranks[from] || !output.ranks[to] || (from != to && !regroups(layer))) continue;
        Candidate before = input.candidates[from];
        Candidate after = output.candidates[to];
        if (!relate(layer, before, after, nullptr)) continue;
        admit(new_input, before);
        admit(new_output, after);
      }
    }
    if (new_input.ranks.none()) throw_if_conflicting(node);
    update(node, new_input);
    update(node + 1, new_output);
    pending_.erase(node);
  }

  static void admit(Facts& facts, const Candidate& candidate) {
    const size_t bit = candidate.axes - 1;
    if (facts.ranks[bit]) return facts.candidates[bit].widen(candidate);
    facts.ranks.set(bit);
    facts.candidates[bit] = candidate;
  }

  void update(size_t position, const Facts& facts) {
    if (facts_[position] == facts) return;
    facts_[position] = facts;
    if (position > 0) pending_.insert(position - 1);
    if (position < layers_.size()) pending_.insert(position);
  }

  /// Of the pairs of candidates, this tries the plainest input with the roomiest output.
  void throw_if_conflicting(size_t node) const {
    const Layer& layer = layers_[node];
    const Facts& input = facts_[node];
    const Facts& output = facts_[node + 1];
    const Ranks shared = input.ranks & output.ranks;
    Candidate before = regroups(layer) ? input.lowest() : Facts{shared, input.candidates}.lowest();
    Candidate after = regroups(layer) ? output.highest() : output.candidates[before.axes - 1];
    std::string why;
    if (relate(layer, before, after, &why)) return;
    throw PlanError(regroups(layer) ? Code::kReshape : Code::kConstraint, node, why);
  }

  /// Where nothing fixes a reshape's rank and its values hold every element, they are the shape.
  void close_rank(size_t node) {
    const auto* reshape = std::get_if<Reshape>(&layers_[node]);
    Facts output = facts_[node + 1];
    if (!reshape || output.ranks.count() == 1) return;
    const Candidate& whole = output.lowest();
    if (whole.axes != reshape->leading.size() || whole.count != output.highest().count) return;
    const std::string shape = format_as(whole);
    output.ranks = Ranks().set(whole.axes - 1);
    update(node + 1, output);
    try {
      propagate();
    } catch (const PlanError& conflict) {
      // With axes of size 1 added the chain may be sound, so this is no contradiction.
      fail_at(node, Code::kAmbiguous,
              "nothing fixes the rank of its output, and the plain reading, {}, fails ({}); give "
              "every axis, or mend that conflict",
              shape, conflict.what());
    }
  }

  const std::vector<Layer>& layers_;
  std::vector<Facts> facts_;
  std::set<size_t> pending_;
};

}  // namespace

std::vector<Facts> derive_facts(const std::vector<Layer>& layers, const Shape& input,
                                const Shape& output) {
  if (layers.empty() && input != output) {
    throw PlanError(
        Code::kConstraint, std::nullopt,
        fmt::format("there is no layer to turn {} into {}", to_string(input), to_string(output)));
  }
  return Solver(layers, input, output).run();
}

}  // namespace strided::plan
