// What must hold of the engine whatever LibTorch says, checked against addresses worked out by
// hand.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <strided/strided.hpp>
#include <thread>
#include <vector>

namespace strided {
namespace {

using Ints = std::vector<int64_t>;

int64_t draw(int64_t low, int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Ints draw_permutation(int64_t count) {
  Ints order;
  for (int64_t item = 0; item < count; ++item) order.insert(order.begin() + draw(0, item), item);
  return order;
}

/// The storage cell of each element, in row-major order.
Ints addresses(IntArrayRef sizes, IntArrayRef strides, int64_t offset) {
  if (sizes.empty()) return {offset};
  Ints all;
  for (int64_t i = 0; i < sizes[0]; ++i) {
    const Ints row = addresses(sizes.slice(1), strides.slice(1), offset + i * strides[0]);
    all.insert(all.end(), row.begin(), row.end());
  }
  return all;
}

Ints addresses(const Tensor& x) { return addresses(x.sizes(), x.strides(), x.storage_offset()); }

Ints storage_of(const Tensor& x) {
  const auto* cells = static_cast<const int64_t*>(x.storage().data());
  const size_t count = x.storage().nbytes() / sizeof(int64_t);
  return {cells, cells + count};
}

Ints values(const Tensor& x) {
  const Ints cells = storage_of(x);
  Ints read = addresses(x);
  for (int64_t& address : read) address = cells[address];
  return read;
}

/// A view, of any layout, on a storage in which each cell holds its own address.
Tensor draw_tensor(int64_t least_rank = 0) {
  Ints sizes(draw(least_rank, 4));
  for (int64_t& size : sizes) size = draw(1, 4);
  Ints strides(sizes.size());
  int64_t dense = 1;
  for (int64_t d = std::ssize(sizes) - 1; d >= 0; --d) {
    strides[d] = draw(0, 2) == 0 ? draw(0, 12) : dense;
    dense = strides[d] * sizes[d];
  }
  const int64_t offset = draw(0, 3);
  return arange(std::ranges::max(addresses(sizes, strides, offset)) + 3)
      .as_strided(sizes, strides, offset);
}

Ints draw_factors(int64_t count) {
  Ints sizes(draw(1, 4), 1);
  for (int64_t prime = 2; count > 1; ++prime) {
    for (; count % prime == 0; count /= prime) sizes[draw(0, std::ssize(sizes) - 1)] *= prime;
  }
  return sizes;
}

RC_GTEST_PROP(Laws, AViewSucceedsExactlyWhenSomeStridesExpressIt, ()) {
  for (int round = 0; round < 20; ++round) {
    const Tensor x = draw_tensor();
    const Ints shape = draw_factors(x.numel());
    const Ints wanted = addresses(x);
    // The step from the first element to its neighbour along a dim leaves no choice of stride.
    Ints strides(shape.size());
    int64_t block = 1;
    for (int64_t d = std::ssize(shape) - 1; d >= 0; block *= shape[d--]) {
      if (shape[d] > 1) strides[d] = wanted[block] - wanted[0];
    }
    if (addresses(shape, strides, wanted[0]) == wanted) {
      RC_ASSERT(addresses(x.view(shape)) == wanted);
      RC_ASSERT(x.reshape(shape).is_alias_of(x));
    } else {
      RC_ASSERT_THROWS_AS(x.view(shape), RuntimeError);
      RC_ASSERT(values(x.reshape(shape)) == wanted);
    }
  }
}

RC_GTEST_PROP(Laws, PermutingBackIsTheIdentity, ()) {
  const Tensor x = draw_tensor();
  const Ints order = draw_permutation(x.dim());
  Ints inverse(order.size());
  for (int64_t i = 0; i < x.dim(); ++i) inverse[order[i]] = i;
  RC_ASSERT(x.permute(order).permute(inverse).geometry() == x.geometry());
}

RC_GTEST_PROP(Laws, UnflatteningWhatWasFlattenedIsTheIdentity, ()) {
  const Tensor x = draw_tensor(1);
  const int64_t first = draw(0, x.dim() - 1);
  const int64_t last = draw(first, x.dim() - 1);
  const Tensor back =
      x.flatten(first, last).unflatten(first, x.sizes().slice(first, last - first + 1));
  RC_ASSERT(back.sizes().vec() == x.sizes().vec());
  RC_ASSERT(values(back) == values(x));
}

RC_GTEST_PROP(Laws, JoiningWhatWasSplitIsTheIdentity, ()) {
  const Tensor x = draw_tensor(1);
  const int64_t dim = draw(-x.dim(), x.dim() - 1);
  const Tensor back = cat(x.split(draw(1, 5), dim), dim);
  RC_ASSERT(back.sizes().vec() == x.sizes().vec());
  RC_ASSERT(values(back) == values(x));
  RC_ASSERT(values(stack(x.unbind(dim), dim)) == values(x));
}

RC_GTEST_PROP(Laws, AWriteReadsFirstAndChangesExactlyTheAddressedCells, ()) {
  const Tensor target = draw_tensor();
  Ints expected = storage_of(target);
  const Tensor source =
      target.as_strided(target.sizes(), target.strides(), draw(0, target.storage_offset() + 2));
  try {
    const Ints read = values(source);
    const Ints written = addresses(target);
    target.copy_(source);
    for (size_t i = 0; i < written.size(); ++i) expected[written[i]] = read[i];
  } catch (const RuntimeError&) {
    RC_TAG("refused, and nothing changed");
  }
  RC_ASSERT(storage_of(target) == expected);
}

TEST(Flip, ReversesShortRowsWithGapsBetweenThem) {
  for (const ScalarType dtype : {kByte, kShort, kInt, kLong}) {
    for (int64_t length = 1; length <= 40; ++length) {
      const Tensor rows = arange(50 * 41).to(dtype).view({50, 41}).slice(1, 0, length);
      ASSERT_TRUE(rows.flip(1).equal(rows.index_select(1, arange(length - 1, -1, -1)))) << length;
    }
  }
}

TEST(Triangles, DoNotDependOnTheLayout) {
  for (const int64_t rows : {5, 40, 300}) {
    const Tensor turned = arange(1, 3601).view({3, -1, rows}).transpose(1, 2);
    for (int64_t diagonal = -301; diagonal <= 301; ++diagonal) {
      ASSERT_TRUE(turned.tril(diagonal).equal(turned.contiguous().tril(diagonal))) << diagonal;
      ASSERT_TRUE(turned.triu(diagonal).equal(turned.contiguous().triu(diagonal))) << diagonal;
    }
  }
}

TEST(Threads, MayReadAndViewOneTensorAtOnce) {
  const Tensor shared = arange(600).view({20, 30});
  Ints sums(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(sums.size());
    for (int64_t& sum : sums) {
      threads.emplace_back([&] {
        for (int64_t i = 0; i < 2000; ++i)
          sum += shared.t()[i % 30].contiguous()[1].item<int64_t>();
      });
    }
  }
  EXPECT_EQ(sums, Ints(4, 2000 * 30 + 66 * 435 + 190));
}

}  // namespace
}  // namespace strided
