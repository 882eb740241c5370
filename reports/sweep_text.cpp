#include "reports/sweep_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "properties/sweep/bounds.hpp"

namespace stridecheck {

std::string sweep_text(const Sweep& sweep) {
  const SweepDepth& depth = sweep.depth();
  std::string text = fmt::format(
      "{} sweep of {} layouts: ranks 0 to {}, sizes 0 to {}, offsets {}\n", depth.name,
      sweep.layouts(), depth.strides.size(), depth.largest_size, fmt::join(depth.offsets, ", "));
  for (size_t rank = 1; rank <= depth.strides.size(); ++rank)
    text += fmt::format("strides at rank {}: {}\n", rank, fmt::join(depth.strides[rank - 1], ", "));
  text += fmt::format(
      "as_strided takes vectors of 0 to {} elements instead, and makes ranks 0 to {}.\n{}\n\n",
      depth.largest_vector, depth.window_rank, kBoundTerms);

  int64_t total = 0;
  for (const auto& [op, cases] : sweep.cases()) {
    total += cases;
    std::string heading = fmt::format("{} {:>{}}", op->overload, cases, 32 - op->overload.size());
    for (const Param& param : op->params) {
      text += fmt::format("{:33}  {}: {}\n", std::exchange(heading, {}), param.name,
                          bound_for(*op, param).description);
    }
  }
  return text + fmt::format("{} cases\n\n", total);
}

}  // namespace stridecheck
