#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/bench/both_libraries.hpp"

namespace bench {

/// A dense tensor of `sizes`, taken at every `step` along `stepped_dim`, then permuted.
struct Source {
  std::string name;
  ScalarType dtype;
  Ints sizes;
  Ints order;
  int64_t stepped_dim = 0;
  int64_t step = 1;

  auto make(auto library) const {
    return library.random(sizes, dtype)
        .slice(stepped_dim, 0, sizes[stepped_dim], step)
        .permute(order);
  }
};

inline std::vector<Source> listed_sources() {
  using namespace strided;
  return {{"uint8_chw_to_hwc_1080p", kByte, {3, 1080, 1920}, {1, 2, 0}},
          {"uint8_hwc_to_chw_1080p", kByte, {1080, 1920, 3}, {2, 0, 1}},
          {"float64_rank6_reversal", kDouble, {10, 11, 12, 9, 10, 11}, {5, 4, 3, 2, 1, 0}},
          {"patches_16x16", kFloat, {8, 3, 14, 16, 14, 16}, {0, 2, 4, 3, 5, 1}},
          {"nhwc_to_nchw", kFloat, {8, 56, 56, 64}, {0, 3, 1, 2}},
          {"nchw_to_nhwc", kFloat, {8, 64, 56, 56}, {0, 2, 3, 1}},
          {"transpose_256", kFloat, {256, 256}, {1, 0}},
          {"transpose_4096", kFloat, {4096, 4096}, {1, 0}},
          {"float16_transpose_1001x1203", kHalf, {1001, 1203}, {1, 0}},
          {"complex128_transpose_500x300", kComplexDouble, {500, 300}, {1, 0}},
          {"attention_head_split", kFloat, {8, 256, 12, 64}, {0, 2, 1, 3}},
          {"every_second_column", kFloat, {1000, 2000}, {0, 1}, 1, 2}};
}

/// 100 KB to 100 MB, rank 2 to 6, some axes short, some powers of two; one in four is stepped.
inline Source random_source(std::mt19937_64& random) {
  using namespace strided;
  const auto fraction = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  Source source{.dtype = std::array{kByte, kHalf, kFloat, kDouble, kComplexDouble}[random() % 5]};
  const auto rank = static_cast<int64_t>(2 + random() % 5);
  double left = 1e5 * std::pow(1e3, fraction()) / static_cast<double>(elementSize(source.dtype));
  for (int64_t dims_left = rank; dims_left > 0; --dims_left) {
    double size = dims_left == 1 ? left : std::pow(left, (0.6 + 0.8 * fraction()) / dims_left);
    if (dims_left > 1 && random() % 5 == 0) size = static_cast<double>(2 + random() % 3);
    if (random() % 3 == 0) size = std::exp2(std::round(std::log2(size)));
    source.sizes.push_back(std::max<int64_t>(2, std::llround(size)));
    left /= static_cast<double>(source.sizes.back());
  }
  std::ranges::shuffle(source.sizes, random);
  source.order.resize(rank);
  std::iota(source.order.begin(), source.order.end(), 0);
  while (std::ranges::is_sorted(source.order)) std::ranges::shuffle(source.order, random);
  source.name = fmt::format("{}_{}_to_{}", python_name(source.dtype), fmt::join(source.sizes, "x"),
                            fmt::join(source.order, ""));
  if (random() % 4 == 0) {
    source.stepped_dim = static_cast<int64_t>(random() % rank);
    source.step = static_cast<int64_t>(2 + random() % 2);
    source.sizes[source.stepped_dim] *= source.step;
    source.name += fmt::format("_dim{}_step{}", source.stepped_dim, source.step);
  }
  return source;
}

inline void add_copy(const std::string& kind, const Source& source) {
  compare({"copy_" + kind, source.name, {1, 2}, true}, [=](auto library) {
    const auto from = source.make(library);
    return [from, to = library.empty(from.sizes().vec(), source.dtype)] { return to.copy_(from); };
  });
  compare({"contiguous_" + kind, source.name, {1, 2}, true}, [=](auto library) {
    return [from = source.make(library)] { return from.contiguous(); };
  });
}

inline void add_copies(uint64_t seed) {
  std::mt19937_64 random(seed);
  for (const Source& source : listed_sources()) add_copy("listed", source);
  for (size_t i = 0; i < listed_sources().size(); ++i) add_copy("random", random_source(random));
}

}  // namespace bench
