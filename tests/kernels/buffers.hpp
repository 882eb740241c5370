#pragma once

#include <gtest/gtest.h>

#include "kernels/targets.hpp"
// After the list of targets.
#include <hwy/targets.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <strided/threads.hpp>
#include <string>
#include <vector>

#include "kernels/elements.hpp"

// Random strided buffers, and the plain loop that kernels are compared with.
namespace strided::kernels {

using Ints = std::vector<int64_t>;

/// Runs a test on each vector target that this machine has, with 1, 2 and 3 threads.
class OnEveryTarget : public testing::TestWithParam<std::tuple<int64_t, int>> {
 public:
  static auto settings() {
    return testing::Combine(testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                            testing::Values(1, 2, 3));
  }
  static std::string name(const testing::TestParamInfo<ParamType>& info) {
    return hwy::TargetName(std::get<0>(info.param)) +
           ("_threads" + std::to_string(std::get<1>(info.param)));
  }

 protected:
  void SetUp() override {
    // A better target has a lower bit. Kernels that lack this one take the next best. AVX-512 keeps
    // the extensions that one kernel needs.
    const int64_t target = std::get<0>(GetParam());
    if (target != HWY_AVX3)
      hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(target - 1));
    set_num_threads(std::get<1>(GetParam()));
  }
  void TearDown() override {
    hwy::SetSupportedTargetsForTest(0);
    set_num_threads(threads_before_);
  }

 private:
  int threads_before_ = get_num_threads();
};

/// Bytes that end where the last element does, so that a sanitizer sees any read past it.
struct Buffer {
  ScalarType dtype;
  Ints strides;
  int64_t offset;
  std::vector<std::byte> bytes;

  Strided elements() { return {bytes.data() + offset * elementSize(dtype), strides, dtype}; }
  std::byte* at(const Ints& index) {
    const int64_t cell = std::inner_product(index.begin(), index.end(), strides.begin(), offset);
    return bytes.data() + cell * elementSize(dtype);
  }
};

template <class Visitor>
void in_row_major_order(const Ints& sizes, Visitor visit) {
  Ints index(sizes.size());
  for (bool more = true; more;) {
    visit(index);
    more = false;
    for (size_t d = sizes.size(); d-- > 0 && !more;) {
      more = ++index[d] < sizes[d];
      if (!more) index[d] = 0;
    }
  }
}

class Draws {
 public:
  explicit Draws(uint64_t seed) : random_(seed) {}

  uint64_t bits() { return random_(); }
  int64_t below(int64_t bound) { return static_cast<int64_t>(random_() % bound); }
  bool one_in(int64_t count) { return below(count) == 0; }
  ScalarType dtype() { return static_cast<ScalarType>(below(12)); }

  /// Up to rank 7, with sizes around the widths of vectors and tiles.
  Ints sizes(int64_t most_elements) {
    static constexpr std::array kSizes{1,  2,  2,  3,  3,  4,  4,  5,   7,   8,   9,   15,  16,
                                       17, 31, 32, 33, 63, 64, 65, 100, 128, 257, 512, 600, 2048};
    Ints sizes;
    for (int64_t rank = below(8); rank > 0; --rank) {
      const int64_t size = kSizes[below(kSizes.size())];
      if (size > most_elements) continue;
      most_elements /= size;
      sizes.push_back(size);
    }
    return sizes;
  }

  /// Dense in some order; now and then with steps, gaps or, if `may_repeat`, strides of 0.
  Ints strides(const Ints& sizes, bool may_repeat) {
    std::vector<size_t> order(sizes.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (!one_in(3)) std::ranges::shuffle(order, random_);
    Ints strides(sizes.size());
    int64_t stride = one_in(5) ? 2 + below(4) : 1;
    for (const size_t d : order) {
      if (may_repeat && one_in(8)) continue;
      strides[d] = stride;
      stride *= sizes[d] + (one_in(8) ? 1 : 0);
    }
    return strides;
  }

  Buffer buffer(const Ints& sizes, Ints strides, ScalarType dtype) {
    const int64_t offset = one_in(2) ? 0 : below(20);
    int64_t cells = offset + 1;
    for (size_t d = 0; d < sizes.size(); ++d) cells += (sizes[d] - 1) * strides[d];
    std::vector<std::byte> bytes(cells * elementSize(dtype));
    for (size_t at = 0; at < bytes.size(); at += 8) {
      const uint64_t bits = random_();
      std::memcpy(&bytes[at], &bits, std::min<size_t>(8, bytes.size() - at));
    }
    return {dtype, std::move(strides), offset, std::move(bytes)};
  }

 private:
  std::mt19937_64 random_;
};

inline std::string describe(const Ints& sizes, const Buffer& target, const Buffer& source) {
  return testing::PrintToString(sizes) + ": " + python_name(source.dtype) +
         testing::PrintToString(source.strides) + " to " + python_name(target.dtype) +
         testing::PrintToString(target.strides);
}

}  // namespace strided::kernels
