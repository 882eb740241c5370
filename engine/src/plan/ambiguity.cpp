#include <algorithm>

#include "plan/layers.hpp"
#include "plan/solver.hpp"

namespace strided::plan {
namespace {

/// What is unknown of a reshape's output.
std::string describe_gap(const Facts& output) {
  if (output.ranks.count() > 1) {
    return fmt::format("nothing fixes the rank of its output, which may be {}",
                       rank_list(output.ranks));
  }
  const Candidate& shape = output.lowest();
  const bool has_interval = std::ranges::any_of(
      shape.extents, [](Range extent) { return extent.is_bounded() && !extent.is_known(); });
  return fmt::format("its output is known only as {}{}{}", shape,
                     shape.count
                         ? fmt::format(", and its count of {} elements settles one axis, not {}",
                                       *shape.count, shape.unknown_axes())
                         : "",
                     has_interval ? " (a stride above 1 leaves an interval)" : "");
}

/// The next layer that does more than reorder axes, if it is a reshape with an unsolved output.
std::optional<size_t> open_reshape_after(size_t node, const std::vector<Layer>& layers,
                                         const std::vector<Facts>& facts) {
  for (size_t next = node + 1; next < layers.size(); ++next) {
    if (std::holds_alternative<Reshape>(layers[next]) && !facts[next + 1].is_solved()) return next;
    if (!std::holds_alternative<Transpose>(layers[next]) &&
        !std::holds_alternative<Permute>(layers[next])) {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace

void require_solved(const std::vector<Layer>& layers, const std::vector<Facts>& facts) {
  const auto open = std::ranges::find_if_not(facts, &Facts::is_solved);
  if (open == facts.end()) return;
  // This layer's input is solved, so it is the one that leaves something out.
  const size_t node = open - facts.begin() - 1;
  if (std::holds_alternative<Reshape>(layers[node])) {
    fail_at(node, Code::kAmbiguous, "{}; give the reshape every axis of its output",
            describe_gap(*open));
  }
  const std::string_view size =
      std::holds_alternative<Linear>(layers[node]) ? "out_features" : "out_channels";
  const auto reshape = open_reshape_after(node, layers, facts);
  fail_at(node, Code::kAmbiguous, "no later layer fixes {0} in its output {1}; give {0}{2}", size,
          open->lowest(),
          reshape ? fmt::format(", or every axis of the reshape n{}: {}", *reshape,
                                describe_gap(facts[*reshape + 1]))
                  : "");
}

}  // namespace strided::plan
