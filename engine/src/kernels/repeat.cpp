#include "kernels/repeat.hpp"

#include <cstring>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/repeat.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

template <class T>
void repeat_lanes(const Block block) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d);
  const int64_t count = block.inner.size;
  for (int64_t row = 0; row < block.outer.size; ++row) {
    const auto value = hn::Set(d, load_element<T>(block.at(1, row)));
    std::byte* to = block.at(0, row);
    if (count < lanes) {
      hn::StoreN(value, d, reinterpret_cast<T*>(to), count);
      continue;
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < count - lanes; i += lanes) store(value, d, to + i * sizeof(T));
    store(value, d, to + (count - lanes) * sizeof(T));
  }
}

void repeat_pairs(const Block block) {
  for (int64_t row = 0; row < block.outer.size; ++row) {
    const auto first = element_at<uint64_t>(block.at(1, row), 0);
    const auto second = element_at<uint64_t>(block.at(1, row), 1);
    std::byte* to = block.at(0, row);
    each_index<uint64_t>(block.inner.size, [&](int64_t i) HWY_ATTR {
      store_element(first, to + 16 * i);
      store_element(second, to + 16 * i + 8);
    });
  }
}

void repeat_kernel(const Block& block, int64_t unit) {
  if (unit == 4) return repeat_lanes<uint32_t>(block);
  if (unit == 1) return repeat_lanes<uint8_t>(block);
  if (unit == 2) return repeat_lanes<uint16_t>(block);
  if (unit == 8) return repeat_lanes<uint64_t>(block);
  repeat_pairs(block);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(repeat_kernel);

void repeat_along_rows(const Block& block, int64_t unit) {
  HWY_DYNAMIC_DISPATCH(repeat_kernel)(block, unit);
}

}  // namespace strided::kernels
#endif
