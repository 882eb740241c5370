// Ops that threads share piece by piece give what one thread does.
#include <gtest/gtest.h>

#include <strided/strided.hpp>
#include <vector>

namespace strided {
namespace {

std::vector<Tensor> assembled_from(const Tensor& x) {
  const Tensor counts = arange(x.size(1)).remainder(3);
  return {constant_pad_nd(x, {1, 2, 0, 3, 2, 1}, 7),
          constant_pad_nd(x, {-1, 0, 1, 0}, 7),
          stack({x, x + 1, x.flip({0})}, 3),
          x.repeat_interleave(counts, 1),
          x.slice(2, 0, 4).diag_embed(),
          full(x.sizes(), 3),
          arange(5, 3 * x.numel(), 3)};
}

TEST(Sharing, LeavesResultsAsTheyAre) {
  const int before = get_num_threads();
  for (const std::vector<int64_t>& sizes : {std::vector<int64_t>{61, 70, 53}, {3, 1501, 50}}) {
    const Tensor x = arange(sizes[0] * sizes[1] * sizes[2], kInt).view(sizes);
    for (const Tensor& operand : {x, x.permute({2, 0, 1})}) {
      set_num_threads(1);
      const std::vector<Tensor> expected = assembled_from(operand);
      set_num_threads(3);
      const std::vector<Tensor> actual = assembled_from(operand);
      for (size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(actual[i].equal(expected[i])) << i;
    }
  }
  set_num_threads(before);
}

}  // namespace
}  // namespace strided
