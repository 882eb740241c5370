// Memory that a tensor cannot represent is refused with the cause, and stays its owner's.
#include <gmock/gmock.h>

#include <array>

#include "strided/dlpack.hpp"
#include "strided/strided.hpp"

namespace strided {
namespace {

auto refused(const char* cause) {
  return testing::ThrowsMessage<RuntimeError>(testing::HasSubstr(cause));
}

TEST(FromBlob, RefusesWithoutCallingTheDeleter) {
  std::array<float, 8> memory{};
  int frees = 0;
  const auto borrow = [&](void* data, IntArrayRef sizes, IntArrayRef strides, int64_t offset = 0) {
    from_blob(data, sizes, strides, offset, [&](void*) { ++frees; });
  };
  void* misaligned = reinterpret_cast<char*>(memory.data()) + 1;
  EXPECT_THAT([&] { borrow(memory.data(), {2}, {-1}); }, refused("negative strides"));
  EXPECT_THAT([&] { borrow(memory.data(), {-2}, {1}); }, refused("negative dimension"));
  EXPECT_THAT([&] { borrow(memory.data(), {2}, {1}, -1); }, refused("offset -1 is negative"));
  EXPECT_THAT([&] { borrow(memory.data(), {2, 2}, {1}); }, refused("2 sizes but 1 strides"));
  EXPECT_THAT([&] { borrow(memory.data(), {4}, {INT64_MAX / 4}); }, refused("overflowed"));
  EXPECT_THAT([&] { borrow(nullptr, {2}, {1}); }, refused("null pointer"));
  EXPECT_THAT([&] { borrow(misaligned, {2}, {1}); }, refused("not a multiple of 4"));
  EXPECT_EQ(frees, 0);
  EXPECT_EQ(from_blob(nullptr, {0, 3}).numel(), 0);
}

class Foreign : public testing::Test {
 protected:
  auto importing() {
    return [this] { fromDLPackVersioned(&managed); };
  }

  std::array<float, 8> memory{0, 1, 2, 3, 4, 5, 6, 7};
  std::array<int64_t, 2> shape{2, 3};
  std::array<int64_t, 2> strides{3, 1};
  int frees = 0;
  DLManagedTensorVersioned managed{
      .version = {1, 0},
      .manager_ctx = &frees,
      .deleter = [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->manager_ctx); },
      .dl_tensor = {
          memory.data(), {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape.data(), strides.data()}};
  DLTensor& foreign = managed.dl_tensor;
};

TEST_F(Foreign, MayHaveAByteOffsetAndNoStrides) {
  foreign.byte_offset = 8;
  foreign.strides = nullptr;
  EXPECT_EQ(fromDLPackVersioned(&managed)[1][2].item<float>(), 7);
  EXPECT_EQ(frees, 1);
}

TEST_F(Foreign, MayHaveANegativeStrideOnlyWhereItAddressesNothing) {
  strides[0] = -3;
  EXPECT_THAT(importing(), refused("negative strides"));
  EXPECT_EQ(frees, 0);
  shape[0] = 1;
  EXPECT_EQ(fromDLPackVersioned(&managed)[0][2].item<float>(), 2);
}

TEST_F(Foreign, IsRefusedWhereATensorCannotRepresentIt) {
  foreign.dtype.lanes = 4;
  EXPECT_THAT(importing(), refused("4 lanes"));
  foreign.dtype = {kDLUInt, 16, 1};
  EXPECT_THAT(importing(), refused("type code 1 with 16 bits"));
  foreign.ndim = -1;
  EXPECT_THAT(importing(), refused("rank -1"));
  foreign.device.device_type = kDLCUDA;
  EXPECT_THAT(importing(), refused("not on the CPU"));
  managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  EXPECT_THAT(importing(), refused("read-only"));
  managed.version.major = 2;
  EXPECT_THAT(importing(), refused("version 2.0"));
  EXPECT_EQ(frees, 0);
}

TEST(DLPack, RefusesToLendALazyConjugate) {
  EXPECT_THAT([] { toDLPack(ones({2}, kComplexFloat).conj()); }, refused("resolve_conj"));
}

TEST(DLPack, LentMemoryCannotMove) {
  const Tensor lent = zeros({4});
  const Tensor borrowed = fromDLPack(toDLPack(lent));
  EXPECT_THAT([&] { lent.resize_({4000}); }, refused("not resizable"));
  EXPECT_EQ(borrowed.data_ptr(), lent.data_ptr());
}

}  // namespace
}  // namespace strided
