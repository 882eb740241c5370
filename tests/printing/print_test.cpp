#include <gmock/gmock.h>

#include <sstream>
#include <strided/strided.hpp>
#include <vector>

// test_printing.py compares the text itself with Python's. These are the cases it cannot make.
namespace strided {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Tensor with_bits(const Tensor& tensor, bool conj, bool neg) {
  return {tensor.storage(), Layout(tensor.geometry()), {tensor.dtype(), conj, neg}};
}

TEST(Print, AppliesTheLazyBits) {
  const Tensor number = arange(1.0, 3.0).view(kComplexFloat);
  EXPECT_EQ(to_string(with_bits(number, true, false)), "tensor([1.-2.j])");
  EXPECT_EQ(to_string(with_bits(number, false, true)), "tensor([-1.-2.j])");
  EXPECT_EQ(to_string(with_bits(number, true, true)), "tensor([-1.+2.j])");
  EXPECT_EQ(to_string(with_bits(arange(2.0), false, true)), "tensor([-0., -1.])");
  EXPECT_EQ(to_string(with_bits(arange(2).to(kByte), false, true)),
            "tensor([  0, 255], dtype=torch.uint8)");
}

TEST(Print, ReadsOnlyWhatItShows) {
  EXPECT_EQ(to_string(ones({1}).expand({int64_t{1} << 62})),
            "tensor([1., 1., 1.,  ..., 1., 1., 1.])");
}

TEST(Print, RefusesAnEndlessSummary) {
  EXPECT_THAT([] { to_string(ones({1}).expand(std::vector<int64_t>(60, 2))); },
              ThrowsMessage<RuntimeError>(HasSubstr("the limit is 4194304")));
  EXPECT_THAT([] { to_string(ones(std::vector<int64_t>(1001, 1))); },
              ThrowsMessage<RuntimeError>(HasSubstr("rank 1001")));
}

TEST(Print, WorksThroughStreamsAndFmt) {
  const Tensor tensor = arange(2).view({1, 2});
  std::ostringstream out;
  out << tensor << ' ' << tensor.sizes() << ' ' << tensor.dtype();
  EXPECT_EQ(out.str(), "tensor([[0, 1]]) [1, 2] Long");
  EXPECT_EQ(fmt::format("{}", tensor), "tensor([[0, 1]])");
}

}  // namespace
}  // namespace strided
