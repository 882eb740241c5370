#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/bench/job.hpp"

// Shapes and layouts drawn from a seed, which nothing was tuned to.
namespace bench {

using Random = std::mt19937_64;

inline int64_t draw_below(Random& random, int64_t count) {
  return static_cast<int64_t>(random() % static_cast<uint64_t>(count));
}

inline double draw_fraction(Random& random) {
  return static_cast<double>(random() >> 11) * 0x1p-53;
}

/// Each order of magnitude is as likely as the next.
inline double draw_between(Random& random, double low, double high) {
  return low * std::pow(high / low, draw_fraction(random));
}

/// About `count` elements. Some axes are short, and some are powers of two.
inline Ints draw_sizes(Random& random, int64_t rank, double count) {
  Ints sizes;
  for (; rank > 0; --rank) {
    const double share = (0.6 + 0.8 * draw_fraction(random)) / static_cast<double>(rank);
    double size = rank == 1 ? count : std::pow(count, share);
    if (rank > 1 && random() % 5 == 0) size = static_cast<double>(2 + random() % 3);
    if (random() % 3 == 0) size = std::exp2(std::round(std::log2(size)));
    sizes.push_back(std::max<int64_t>(2, std::llround(size)));
    count /= static_cast<double>(sizes.back());
  }
  std::ranges::shuffle(sizes, random);
  return sizes;
}

/// Permuted if it has the dims for that. One in four, and every vector, has gaps.
inline Input draw_strided(Random& random, DType dtype, const Ints& sizes) {
  if (sizes.empty()) return Input::dense(dtype, sizes);
  Ints order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  while (order.size() > 1 && std::ranges::is_sorted(order)) std::ranges::shuffle(order, random);
  if (order.size() > 1 && random() % 4 != 0) return Input::laid_out(dtype, sizes, order);
  const int64_t stepped_dim = draw_below(random, std::ssize(sizes));
  return Input::laid_out(dtype, sizes, order, stepped_dim, 2 + draw_below(random, 2));
}

}  // namespace bench
