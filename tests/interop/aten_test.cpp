// The engine beside LibTorch in one process. One file, since ATen's headers are slow to compile.
#include <ATen/ATen.h>
#include <ATen/DLConvertor.h>
#include <ATen/Parallel.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <cmath>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "strided/dlpack.hpp"
#include "strided/strided.hpp"

namespace {

namespace on_aten {
namespace lib = at;
#include "tests/interop/port.inc"
}  // namespace on_aten

namespace on_engine {
namespace lib = strided;
#include "tests/interop/port.inc"  // NOLINT(readability-duplicate-include)
}  // namespace on_engine

using Scenario = void(std::ostream&);

void expect_same_output(Scenario* aten, Scenario* engine) {
  std::ostringstream expected;
  std::ostringstream actual;
  aten(expected);
  engine(actual);
  EXPECT_NE(expected.str(), "");
  EXPECT_EQ(actual.str(), expected.str());
}

TEST(Port, Views) { expect_same_output(on_aten::views, on_engine::views); }
TEST(Port, Subscripts) { expect_same_output(on_aten::subscripts, on_engine::subscripts); }
TEST(Port, Elements) { expect_same_output(on_aten::elements, on_engine::elements); }
TEST(Port, Borrowing) { expect_same_output(on_aten::borrowing, on_engine::borrowing); }
TEST(Port, Assignments) { expect_same_output(on_aten::assignments, on_engine::assignments); }
TEST(Port, Arithmetic) { expect_same_output(on_aten::arithmetic, on_engine::arithmetic); }
TEST(Port, Shapes) { expect_same_output(on_aten::shapes, on_engine::shapes); }
TEST(Port, Reductions) { expect_same_output(on_aten::reductions, on_engine::reductions); }
TEST(Port, Products) { expect_same_output(on_aten::products, on_engine::products); }
TEST(Port, Picks) { expect_same_output(on_aten::picks, on_engine::picks); }
TEST(Port, RandomNumbers) {
  expect_same_output(on_aten::random_numbers, on_engine::random_numbers);
}
TEST(Port, Threads) { expect_same_output(on_aten::threads, on_engine::threads); }
TEST(Port, Mistakes) { expect_same_output(on_aten::mistakes, on_engine::mistakes); }

void expect_same_tensor(const strided::Tensor& ours, const at::Tensor& theirs) {
  EXPECT_STREQ(toString(ours.scalar_type()), toString(theirs.scalar_type()));
  ASSERT_EQ(ours.sizes().vec(), theirs.sizes().vec());
  if (ours.numel() == 0) return;
  EXPECT_EQ(ours.data_ptr(), theirs.data_ptr());
  EXPECT_EQ(ours.strides().vec(), theirs.strides().vec());
}

TEST(DLPack, EveryDtypeAndLayoutCrossesBothWaysWithoutACopy) {
  for (int code = 0; code <= static_cast<int>(strided::kComplexDouble); ++code) {
    const strided::Tensor base = strided::ones({2, 3, 4}, static_cast<strided::ScalarType>(code));
    for (const strided::Tensor& ours :
         {base, base.permute({2, 0, 1}), base.slice(2, 1, 4, 2), base[1].expand({5, 3, 4}),
          base[1][2][3], base.slice(1, 3), base.unfold(2, 2, 1)}) {
      const at::Tensor plain = at::fromDLPack(strided::toDLPack(ours));
      const at::Tensor versioned = at::fromDLPackVersioned(strided::toDLPackVersioned(ours));
      expect_same_tensor(ours, plain);
      expect_same_tensor(ours, versioned);
      expect_same_tensor(strided::fromDLPack(at::toDLPack(plain)), plain);
      expect_same_tensor(strided::fromDLPackVersioned(at::toDLPackVersioned(plain)), plain);
    }
  }
}

TEST(DLPack, LibTorchKeepsTheEnginesMemoryAliveAndWritesThrough) {
  std::vector<float> memory(6);
  int frees = 0;
  strided::Tensor ours = strided::from_blob(memory.data(), {2, 3}, [&](void*) { ++frees; });
  DLManagedTensorVersioned* managed = strided::toDLPackVersioned(ours);
  ours.t_();
  ours = {};
  at::Tensor column = at::fromDLPackVersioned(managed).select(1, 1);
  column.fill_(5);
  EXPECT_THAT(memory, testing::ElementsAre(0, 5, 0, 0, 5, 0));
  EXPECT_EQ(frees, 0);
  column.reset();
  EXPECT_EQ(frees, 1);
}

TEST(DLPack, TheEngineKeepsLibTorchsMemoryAliveAndWritesThrough) {
  std::vector<float> memory(6);
  int frees = 0;
  DLManagedTensor* managed =
      at::toDLPack(at::from_blob(memory.data(), {2, 3}, [&](void*) { ++frees; }).slice(1, 1));
  strided::Tensor row = strided::fromDLPack(managed)[1];
  row.fill_(5);
  EXPECT_THAT(memory, testing::ElementsAre(0, 0, 0, 0, 5, 5));
  EXPECT_EQ(frees, 0);
  row = {};
  EXPECT_EQ(frees, 1);
}

TEST(Oracle, KeepsItsOwnBlasBesideTheEngines) {
  void* of_mkl = dlsym(RTLD_DEFAULT, "MKL_Get_Version");
  if (of_mkl == nullptr) GTEST_SKIP() << "this LibTorch does not use MKL";
  Dl_info mkl{};
  Dl_info gemm{};
  ASSERT_NE(dladdr(of_mkl, &mkl), 0);
  ASSERT_NE(dladdr(dlsym(RTLD_DEFAULT, "sgemm_"), &gemm), 0);
  EXPECT_STREQ(gemm.dli_fname, mkl.dli_fname);
  EXPECT_EQ(at::ones({40, 50}).mm(at::ones({50, 60}))[3][4].item<float>(), 50);
}

}  // namespace
