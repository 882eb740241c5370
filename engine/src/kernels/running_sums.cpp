#include "kernels/running_sums.hpp"

#include <utility>

#include "kernels/lines.hpp"
#include "kernels/short_run.hpp"
#include "kernels/transpose.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kFewTerms = 512;
/// So many sums side by side fill a vector. Short lines need twice as many to pay for it.
constexpr int64_t kWideRow = 8;
constexpr int64_t kShortLine = 8;
/// So many cache lines stay until the next line of terms uses the rest of them.
constexpr int64_t kCachedLine = 1024;

}  // namespace

bool suits_one_pass(IntArrayRef sizes, size_t dim, const Strided& terms) {
  if (count_of(sizes) <= kFewTerms) return true;
  const int64_t width = count_of(sizes.slice(dim + 1));
  if (sizes[dim] <= kShortLine) return width < 2 * kWideRow;
  const int64_t stride = terms.strides[dim];
  if (width >= kWideRow || stride * elementSize(terms.dtype) % kConflictingStep == 0) return false;
  bool lines_interleave = width > 1;
  for (size_t d = 0; d < dim; ++d) lines_interleave |= sizes[d] > 1 && terms.strides[d] < stride;
  return sizes[dim] <= kCachedLine || !lines_interleave;
}

void sum_in_one_pass(IntArrayRef sizes, size_t dim, const Strided& terms, const Strided& sums,
                     bool widens) {
  DimVector others(sizes);
  const int64_t length = std::exchange(others[dim], 1);
  // A stride that addresses nothing may overflow.
  const auto unit = static_cast<int64_t>(length > 1 ? elementSize(sums.dtype) : 0);
  const Axis line{length, {sums.strides[dim] * unit, terms.strides[dim] * unit}};
  const auto sum = [&](const Block& starts) { running_sums(starts, line, sums.dtype, widens); };
  Plan(others, {sums, terms}, Order::Source).run_parallel(sum, {2 * length, length});
}

}  // namespace strided::kernels
