#pragma once

#include <string>

#include "tests/bench/both_libraries.hpp"

namespace bench {

/// `call` gets two dense square tensors of `dtype`: of 64 elements, and of a million.
template <class Call>
void add_dense(const std::string& name, ScalarType dtype, Call call) {
  const std::string full_name = name + '_' + python_name(dtype);
  const double tolerance =
      strided::isIntegralType(dtype, true) ? 0 : (elementSize(dtype) == 2 ? 1e-2 : 1e-5);
  for (const int64_t side : {8, 1000}) {
    const Case about = side == 8 ? Case{"elementwise_small", full_name, {1}, false, tolerance}
                                 : Case{"elementwise_dense", full_name, {1, 2}, false, tolerance};
    compare(about, [=](auto library) {
      const auto a = library.random({side, side}, dtype);
      return [call, a, b = library.random({side, side}, dtype)] { return call(a, b); };
    });
  }
}

inline void add_dense_elementwise() {
  using namespace strided;
#define ADD(name, expression, ...)                                                       \
  for (const ScalarType dtype : {__VA_ARGS__}) {                                         \
    add_dense(name, dtype,                                                               \
              [](const auto& a, [[maybe_unused]] const auto& b) { return expression; }); \
  }
  ADD("add", a + b, kFloat, kDouble, kHalf, kBFloat16, kByte, kLong, kComplexFloat)
  ADD("add_alpha", a.add(b, 3), kFloat)
  ADD("add_number", a + 2, kFloat, kBFloat16)
  ADD("mul", a * b, kFloat, kBool, kLong, kComplexFloat)
  ADD("div", a / b, kFloat, kComplexFloat)
  ADD("floor_divide", a.floor_divide(b), kFloat, kHalf, kLong)
  ADD("remainder", a % b, kFloat, kInt)
  ADD("pow", a.pow(b), kFloat, kDouble)
  ADD("square", a.pow(2), kFloat)
  ADD("neg", -a, kFloat, kHalf)
  ADD("abs", a.abs(), kFloat, kComplexFloat)
  ADD("sign", a.sign(), kFloat)
  ADD("floor", a.floor(), kFloat)
  ADD("sqrt", a.sqrt(), kFloat, kDouble)
  ADD("rsqrt", a.rsqrt(), kFloat)
  ADD("exp", a.exp(), kFloat, kDouble, kBFloat16, kComplexFloat)
  ADD("log", a.log(), kFloat, kDouble)
  ADD("sin", a.sin(), kFloat, kDouble)
  ADD("tanh", a.tanh(), kFloat, kDouble)
  ADD("sigmoid", a.sigmoid(), kFloat)
  ADD("relu", a.relu(), kFloat, kBFloat16)
  ADD("clamp", a.clamp(2, 7), kFloat, kByte)
  ADD("maximum", a.maximum(b), kFloat)
  ADD("lt", a < b, kFloat, kLong)
  ADD("logical_and", a.logical_and(b), kBool)
  ADD("bitwise_xor", a ^ b, kInt)
  ADD("isfinite", a.isfinite(), kFloat)
  ADD("where", where(a < b, a, b), kFloat)
#undef ADD
}

/// `make` is as for `compare`.
template <class Make>
void add_mixed(const char* name, Make make) {
  compare({"elementwise_mixed", name, {1, 2}}, make);
}

inline void add_mixed_elementwise() {
  using namespace strided;
  for (const int64_t side : {256, 2000}) {
    add_mixed(("add_transposed_" + std::to_string(side)).c_str(), [=](auto library) {
      const auto a = library.random({side, side});
      return [a, b = library.random({side, side}).t()] { return a + b; };
    });
  }
  add_mixed("mul_nchw_by_nhwc", [](auto library) {
    const auto a = library.random({8, 64, 28, 28});
    return [a, b = library.random({8, 28, 28, 64}).permute({0, 3, 1, 2})] { return a * b; };
  });
  add_mixed("sub_channel_mean_hwc", [](auto library) {
    const auto a = library.random({720, 1280, 3});
    return [a, b = library.random({3})] { return a - b; };
  });
  add_mixed("div_by_column", [](auto library) {
    const auto a = library.random({4096, 64});
    return [a, b = library.random({4096, 1})] { return a / b; };
  });
  add_mixed("add_bias_row", [](auto library) {
    const auto a = library.random({512, 768});
    return [a, b = library.random({768})] { return a + b; };
  });
  add_mixed("mul_even_by_odd", [](auto library) {
    return [x = library.random({8, 512, 128})] {
      return x.slice(2, 0, 128, 2) * x.slice(2, 1, 128, 2);
    };
  });
  add_mixed("mul_uint8_by_float", [](auto library) {
    const auto a = library.random({1000, 1000}, kByte);
    return [a, b = library.random({1000, 1000})] { return a * b; };
  });
  const auto add_cast = [](const char* name, ScalarType from, ScalarType to, Ints sizes,
                           Ints order) {
    add_mixed(name, [=](auto library) {
      const auto source = library.random(sizes, from).permute(order);
      return [source, target = library.empty(source.sizes().vec(), to)] {
        return target.copy_(source);
      };
    });
  };
  add_cast("cast_uint8_hwc_to_float_chw", kByte, kFloat, {720, 1280, 3}, {2, 0, 1});
  add_cast("cast_float_chw_to_uint8_hwc", kFloat, kByte, {3, 720, 1280}, {1, 2, 0});
  add_cast("cast_float_transposed_to_half", kFloat, kHalf, {1001, 1203}, {1, 0});
  add_cast("cast_float_to_bfloat16", kFloat, kBFloat16, {1000, 1000}, {0, 1});
  add_cast("cast_int64_to_float", kLong, kFloat, {1000, 1000}, {0, 1});
}

}  // namespace bench
