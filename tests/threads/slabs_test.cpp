// Ops that give each thread a slab of the result for all their passes.
#include <gtest/gtest.h>

#include <strided/strided.hpp>

namespace strided {
namespace {

/// Whether the results on two, three and seven threads are that on one.
bool ignores_threads(const auto& compute) {
  const int before = get_num_threads();
  set_num_threads(1);
  const Tensor alone = compute();
  bool same = true;
  for (const int threads : {2, 3, 7}) {
    // The result is made in a freed block, which must not hold the answer already.
    full_like(alone, -1);
    set_num_threads(threads);
    same &= compute().equal(alone);
  }
  set_num_threads(before);
  return same;
}

Tensor counted(IntArrayRef sizes) { return arange(1, empty(sizes).numel() + 1).view(sizes); }

TEST(Slabs, OfTriangles) {
  for (const Tensor& x :
       {counted({301, 900}).t(), counted({900, 301}).t(), counted({5, 200, 300}).transpose(1, 2),
        counted({9, 4000, 8}).transpose(0, 1)}) {
    for (const int64_t diagonal : {-2000, -500, -3, 0, 7, 500, 2000}) {
      EXPECT_TRUE(ignores_threads([&] { return x.tril(diagonal); })) << diagonal;
      EXPECT_TRUE(ignores_threads([&] { return x.triu(diagonal); })) << diagonal;
    }
  }
}

TEST(Slabs, OfDiagonals) {
  const Tensor x = counted({5, 130});
  for (const int64_t offset : {-200, -3, 0, 3, 200}) {
    for (const auto& dims : {std::pair(0, 1), std::pair(2, 0), std::pair(1, 2)}) {
      EXPECT_TRUE(ignores_threads([&] { return x.diag_embed(offset, dims.first, dims.second); }))
          << offset << ", " << dims.first;
    }
  }
  EXPECT_TRUE(ignores_threads([] { return eye(2000, 301); }));
  EXPECT_TRUE(ignores_threads([] { return eye(301, 2000); }));
}

}  // namespace
}  // namespace strided
