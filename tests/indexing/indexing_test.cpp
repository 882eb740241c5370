// Gathers and scatters in random layouts, at sizes that take each of the kernels' ways, against
// plain loops. The elements are small integers, so every dtype holds them and their sums exactly.
#include <strided/strided.hpp>

#include "core/require.hpp"
#include "tests/kernels/buffers.hpp"

namespace strided::kernels {
namespace {

Ints values(const Tensor& tensor) {
  const Tensor dense = tensor.to(kLong).contiguous();
  return {dense.data_ptr<int64_t>(), dense.data_ptr<int64_t>() + dense.numel()};
}

class Indexing : public OnEveryTarget {
 protected:
  /// In a random layout, with elements from 0 to below `limit`.
  Tensor input(const Ints& sizes, ScalarType dtype, int64_t limit) {
    const Tensor numbers = empty(sizes, kLong);
    std::generate_n(numbers.data_ptr<int64_t>(), numbers.numel(),
                    [&] { return draws.below(limit); });
    return empty_strided(sizes, draws.strides(sizes, /*may_repeat=*/false), dtype).copy_(numbers);
  }

  /// Calls `check(self, dim, the sizes of the picks)`. The first are shared among threads.
  void on_inputs(const auto& check) {
    constexpr std::array kDTypes{kChar, kHalf, kInt, kDouble, kComplexFloat, kComplexDouble};
    for (int round = 0; round < 150 && !HasFailure(); ++round) {
      Ints sizes = round < 3 ? Ints{30, 70, 45} : draws.sizes(6000);
      if (sizes.empty()) sizes = {1};
      const Tensor self = input(sizes, kDTypes[draws.below(kDTypes.size())], 3);
      const int64_t dim = draws.below(self.dim());
      sizes[dim] = 1 + draws.below(std::min<int64_t>(2 * sizes[dim], 60));
      SCOPED_TRACE(fmt::format("{} {} {}, {} along dim {}", self.scalar_type(), self.sizes(),
                               self.strides(), sizes[dim], dim));
      check(self, dim, sizes);
    }
  }

  /// Now and then expanded.
  Tensor positions(const Ints& sizes, int64_t limit) {
    Ints distinct = sizes;
    if (draws.one_in(4)) distinct[draws.below(std::ssize(sizes))] = 1;
    return input(distinct, draws.one_in(4) ? kInt : kLong, limit).expand(sizes);
  }

  Draws draws{static_cast<uint64_t>(std::get<0>(GetParam()) + std::get<1>(GetParam()))};
};

struct Expected {
  Ints gathered;
  Ints assigned;
  Ints added;
};

/// `index` has a position for each element of `source`.
Expected plainly(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) {
  const Ints before = values(self);
  const Ints positions = values(index);
  const Ints terms = values(source);
  int64_t inner = 1;
  for (int64_t d = dim + 1; d < self.dim(); ++d) inner *= self.size(d);
  Expected expected{{}, before, before};
  for (int64_t i = 0; i < std::ssize(positions); ++i) {
    const int64_t outer = i / inner / index.size(dim);
    const int64_t cell = (outer * self.size(dim) + positions[i]) * inner + i % inner;
    expected.gathered.push_back(before[cell]);
    expected.assigned[cell] = terms[i];
    expected.added[cell] += terms[i];
  }
  return expected;
}

Tensor copy_in_same_layout(const Tensor& self) {
  return empty_strided(self.sizes(), self.strides(), self.scalar_type()).copy_(self);
}

TEST_P(Indexing, Elements) {
  on_inputs([&](const Tensor& self, int64_t dim, const Ints& sizes) {
    const Tensor index = positions(sizes, self.size(dim));
    const Tensor source = input(sizes, self.scalar_type(), 3);
    const Expected expected = plainly(self, dim, index, source);
    EXPECT_EQ(values(self.gather(dim, index)), expected.gathered);
    EXPECT_EQ(values(copy_in_same_layout(self).scatter_(dim, index, source)), expected.assigned);
    EXPECT_EQ(values(self.scatter_add(dim, index, source)), expected.added);
  });
}

TEST_P(Indexing, Slices) {
  on_inputs([&](const Tensor& self, int64_t dim, const Ints& sizes) {
    const Tensor index = positions({sizes[dim]}, self.size(dim));
    const Tensor source = input(sizes, self.scalar_type(), 3);
    Ints along_dim(sizes.size(), 1);
    along_dim[dim] = -1;
    const Expected expected = plainly(self, dim, index.view(along_dim).expand(sizes), source);
    EXPECT_EQ(values(self.index_select(dim, index)), expected.gathered);
    EXPECT_EQ(values(copy_in_same_layout(self).index_copy_(dim, index.to(kLong), source)),
              expected.assigned);
    EXPECT_EQ(values(copy_in_same_layout(self).index_add_(dim, index, source)), expected.added);
    EXPECT_EQ(values(self.index_fill(dim, index.to(kLong) - self.size(dim), 7)),
              values(self.index_copy(dim, index.to(kLong), full_like(source, 7))));
  });
}

TEST_P(Indexing, OnePositionOutsideIsRefusedAndChangesNothing) {
  on_inputs([&](const Tensor& self, int64_t dim, const Ints& sizes) {
    const Tensor index = positions(sizes, self.size(dim));
    Tensor stray = index;
    while (stray.dim() > 0) stray = stray.select(0, draws.below(stray.size(0)));
    stray.fill_(draws.one_in(2) ? -1 : self.size(dim));
    const Tensor source = full(sizes, 7, self.scalar_type());
    const Ints before = values(self);
    EXPECT_THROW(self.gather(dim, index), RuntimeError);
    EXPECT_THROW(self.scatter_add(dim, index, source), RuntimeError);
    EXPECT_THROW(self.scatter_(dim, index, source), RuntimeError);
    EXPECT_EQ(values(self), before);
  });
}

TEST_P(Indexing, RowsOfTheTargetAPowerOfTwoApartAreWrittenInStrips) {
  const Tensor self = input({80, 128}, kInt, 3).contiguous();
  const Tensor index = positions({70}, 80).to(kLong);
  const Tensor source =
      input({256, 256}, kInt, 3).contiguous().t().narrow(0, 0, 70).narrow(1, 0, 128);
  const Expected expected = plainly(self, 0, index.view({-1, 1}).expand({70, 128}), source);
  EXPECT_EQ(values(self.index_copy(0, index, source)), expected.assigned);
  EXPECT_EQ(values(self.index_add(0, index, source)), expected.added);
}

TEST_P(Indexing, NarrowSumsOfLongRowsAreRoundedOnce) {
  // 256 + 1 rounds back to 256, and 256 + 2 does not.
  const auto sums = [](const Tensor& index) {
    const Tensor rows = full({3, 100}, 256, kBFloat16);
    return rows.index_add_(0, index, ones({3, 100}, kBFloat16).mul_(index.view({3, 1}) + 1));
  };
  EXPECT_TRUE(sums(tensor({0, 2, 0})).select(1, 99).equal(tensor({258, 256, 260}, kBFloat16)));
  EXPECT_TRUE(sums(tensor({1, 2, 0})).select(1, 99).equal(tensor({256, 258, 260}, kBFloat16)));
}

TEST_P(Indexing, ManyRowsRepeatTheirElementsAlike) {
  const Tensor self = input({30, 40, 5}, kShort, 100);
  EXPECT_EQ(values(self.repeat_interleave(tensor({2, 0, 1, 3, 0}), 2)),
            values(self.index_select(2, tensor({0, 0, 2, 3, 3, 3}))));
}

INSTANTIATE_TEST_SUITE_P(, Indexing, OnEveryTarget::settings(), OnEveryTarget::name);

}  // namespace
}  // namespace strided::kernels
