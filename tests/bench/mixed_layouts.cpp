// Elementwise work as models do it: operands that are broadcast, or differ in layout or dtype.
#include "tests/bench/comparison.hpp"

namespace bench {
namespace {

using enum DType;

void add_mixed(const std::string& name, std::string_view overload, std::vector<Input> inputs) {
  add_comparison("mixed", name, {1, 2}, [job = Job::of(overload, std::move(inputs))](int threads) {
    return contenders_for(kinds::kMixed, job, threads);
  });
}

void add_cast(const std::string& name, const Input& source, DType to) {
  add_mixed(name, "copy_", {Input::dense(to, source.sizes), source});
}

Input floats(const Ints& sizes) { return Input::dense(kFloat32, sizes); }

const Suite kMixedLayouts([](uint64_t /*seed*/) {
  for (const int64_t side : {256, 2000}) {
    add_mixed("add_transposed_" + std::to_string(side), "add.Tensor",
              {floats({side, side}), Input::laid_out(kFloat32, {side, side}, {1, 0})});
  }
  add_mixed("mul_nchw_by_nhwc", "mul.Tensor",
            {floats({8, 64, 28, 28}), Input::laid_out(kFloat32, {8, 64, 28, 28}, {0, 2, 3, 1})});
  add_mixed("sub_channel_mean_hwc", "sub.Tensor", {floats({720, 1280, 3}), floats({3})});
  add_mixed("div_by_column", "div.Tensor_mode", {floats({4096, 64}), floats({4096, 1})});
  add_mixed("add_bias_row", "add.Tensor", {floats({512, 768}), floats({768})});
  const Input stepped = Input::laid_out(kFloat32, {8, 512, 64}, {0, 1, 2}, 2, 2);
  add_mixed("mul_stepped", "mul.Tensor", {stepped, stepped});
  add_mixed("mul_uint8_by_float", "mul.Tensor",
            {Input::dense(kUInt8, {1000, 1000}), floats({1000, 1000})});

  add_cast("cast_hwc_to_chw", Input::laid_out(kUInt8, {3, 720, 1280}, {1, 2, 0}), kFloat32);
  add_cast("cast_chw_to_hwc", Input::laid_out(kFloat32, {720, 1280, 3}, {2, 0, 1}), kUInt8);
  add_cast("cast_transposed", Input::laid_out(kFloat32, {1203, 1001}, {1, 0}), kFloat16);
});

}  // namespace
}  // namespace bench
