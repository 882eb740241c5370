// What `./dev coverage` shows that `stridecheck check` seldom or never reaches, and no other suite
// does: calls that only C++ can make, and those for which LibTorch is no reference.
#include <gmock/gmock.h>

#include <limits>
#include <strided/strided.hpp>

namespace strided {
namespace {

template <class Kind = RuntimeError>
auto Says(const char* words) {
  return testing::ThrowsMessage<Kind>(testing::HasSubstr(words));
}

TEST(Unreached, ArgumentsOnlyCppCanGive) {
  float cell = 0;
  EXPECT_THAT([] { set_num_threads(0); }, Says("positive number of threads"));
  EXPECT_THAT([&] { from_blob(&cell, {1}, {-1}, kFloat); }, Says("negative strides"));
  EXPECT_THAT([] { tensor({{1, 2}, {3, 4, 5}}); }, Says<ValueError>("row of shape [2]"));
  EXPECT_THAT([] { Literal::shaped({3}, {1, 2}); }, Says<ValueError>("2 numbers do not fill"));
  EXPECT_THAT([] { indexing::TensorIndex(".."); }, Says<Error>("to represent an ellipsis"));
}

TEST(Unreached, OverloadsWithoutARow) {
  EXPECT_TRUE(arange(2, 5).equal(tensor({2, 3, 4})));
  EXPECT_TRUE(tensor({1, 2}).where(tensor({true, false}), 7).equal(tensor({1, 7})));
}

TEST(Unreached, SizesThatOverflow) {
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  EXPECT_THAT([] { empty({1}).expand({kMost}).unfold(0, 0, 1); }, Says("multiplication overflow"));
  EXPECT_THAT([] { empty({0}).as_strided({0, kMost}, {1, 1}).view(kByte); },
              Says("multiplication overflow"));
  EXPECT_THAT([] { empty_strided({0, kMost, 2}, {-1, 2, 1}); }, Says("Stride calculation"));
}

TEST(Unreached, ThereIsNoComplex32) {
  const Tensor halves = ones({2}, kHalf);
  EXPECT_THAT([&] { polar(halves, halves); }, Says<NotImplementedError>("complex32"));
  EXPECT_THAT([&] { view_as_complex(halves); }, Says<Error>("complex32"));
}

TEST(Unreached, RareRefusals) {
  const Tensor flags = ones({1, 1}, kBool);
  EXPECT_THAT([&] { flags.copy_(imag(ones({1}, kComplexFloat).conj())); },
              Says<NotImplementedError>("neg_cpu"));
  const Tensor no_flags = ones({1, 0}, kBool);
  EXPECT_THAT([&] { linear(no_flags, no_flags, flags); }, Says("output type Bool"));
  EXPECT_THAT([&] { flags.resize_({1}, MemoryFormat::Preserve); }, Says("memory format"));
  EXPECT_THAT([&] { flags.resize_({-1}); }, Says("negative dimension"));
  EXPECT_THAT([] { ones({}).index({0}); }, Says<IndexError>("invalid index of a 0-dim"));
  EXPECT_THAT([] { ones({}).unflatten(0, {1}); }, Says<Error>("0-dim tensor"));
}

}  // namespace
}  // namespace strided
