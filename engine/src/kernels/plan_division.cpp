// How a Plan is shared among threads. Costs are in bytes moved.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "kernels/move.hpp"
#include "kernels/parallel.hpp"
#include "kernels/plan.hpp"
#include "layout/arithmetic.hpp"

namespace strided::kernels {
namespace {

/// A core fetches this far past the end of a run that it writes, and so takes lines from the thread
/// that writes the next run. Each byte there costs several of the thread's own.
constexpr double kWriteReach = 2048;
constexpr double kContestedWriteCost = 8;
/// Lines that are only read are not taken away, but both threads pay for them.
constexpr double kReadReach = 512;

/// How much of an operand lies within `reach` of the other thread's part, if the axis is halved.
double contested_share(const Axis& axis, size_t operand, double reach) {
  const double run =
      static_cast<double>(std::abs(axis.steps[operand])) * static_cast<double>(axis.size) / 2;
  return run == 0 ? 0 : std::min(1.0, reach / run);
}

}  // namespace

double Plan::element_cost(Effort effort) const {
  double all = 0;
  double free = 0;
  for (size_t k = 0; k < kMostOperands; ++k) {
    all += units_[k];
    // A number stays in a register, and an operand that is changed in place moves once.
    if (k > 0 && (data_[k] == data_[0] || fastest_axis(k) == rank_)) free += units_[k];
  }
  return all * static_cast<double>(effort.weight) - free;
}

/// Its gain is 0 if no axis is worth halving.
Plan::Cut Plan::best_cut(Effort effort) const {
  const double cost = element_cost(effort);
  const double write_cost = kContestedWriteCost * units_[0] * static_cast<double>(effort.writes);
  Cut best{rank_, 0};
  for (size_t a = 0; a < rank_; ++a) {
    const Axis& axis = axes_[a];
    if (axis.size < 2 || axis.steps[0] == 0) continue;
    // One thread waits while the other does the odd slice.
    double gain = axis.size % 2 == 0 ? cost : cost - cost / static_cast<double>(axis.size);
    gain -= write_cost * contested_share(axis, 0, effort.jumps ? kCacheLine : kWriteReach);
    for (size_t k = 1; k < kMostOperands; ++k) {
      gain -= units_[k] * contested_share(axis, k, kReadReach);
    }
    if (gain > best.gain) best = {a, gain};
  }
  return best;
}

/// Halves the loop until it is one thread's. False if nothing is left for that thread.
bool Plan::keep_part(int part, int parts, Effort effort) {
  while (parts > 1) {
    const size_t divided = best_cut(effort).axis;
    if (divided == rank_) return part == 0;
    Axis& axis = axes_[divided];
    const int lower_parts = parts / 2;
    const int64_t cut = std::max<int64_t>(
        1, axis.size / parts * lower_parts + axis.size % parts * lower_parts / parts);
    if (part < lower_parts) {
      axis.size = cut;
      parts = lower_parts;
    } else {
      move_along(data_, axis, cut);
      axis.size -= cut;
      part -= lower_parts;
      parts -= lower_parts;
    }
  }
  return true;
}

void Plan::divide(FunctionRef<const Plan&> body, Effort effort) const {
  const int64_t count = numel();
  const int64_t bytes = std::accumulate(units_.begin(), units_.end(), int64_t{0});
  // Most plans are too small for any cut.
  if (threads_for(count, saturating_product(bytes, effort.weight)) == 1) return body(*this);
  // The losses are reckoned for cores that lie far apart, so a modest one is let pass.
  const double gain = std::min(
      {element_cost(effort), 1.5 * best_cut(effort).gain, static_cast<double>(kBytesPerThread)});
  const int parts = threads_for(count, std::llround(gain));
  if (parts == 1) return body(*this);
  run_parts(parts, [&](int part) {
    Plan own(*this);
    if (own.keep_part(part, parts, effort)) body(own);
  });
}

void Plan::run_parallel(FunctionRef<const Block&> body, Effort effort) const {
  divide([&](const Plan& part) { part.run(body); }, effort);
}

}  // namespace strided::kernels
