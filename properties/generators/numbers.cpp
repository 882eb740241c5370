#include "properties/generators/numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "properties/rules/overflow.hpp"

namespace stridecheck {
namespace {

constexpr int64_t kTinyElements = 160;
constexpr int64_t kMediumElements = 6'000;
constexpr int64_t kLargeOneIn = 150;

int64_t draw_width(Dice& dice, int64_t highest_power) {
  const int64_t power = int64_t{1} << dice.between(3, highest_power);
  return dice.percent(80) ? power + dice.between(-1, 1) : dice.between(power / 2, power);
}

/// Halves sizes other than the `kept` one until the product, ignoring zeros, is at most `limit`.
void fit(Dice& dice, Ints& sizes, int64_t limit, int64_t kept) {
  while (product_overflows(sizes, kMaxInt / limit)) {
    const int64_t d = dice.below(std::ssize(sizes));
    if (d != kept) sizes[d] = (sizes[d] + 1) / 2;
  }
}

int64_t extreme_of(Dice& dice, DType dtype) {
  const int64_t highest = kMaxInt >> (64 - 8 * element_size(dtype));
  if (dtype == DType::kUInt8) return dice.among<int64_t>({0, 1, 127, 128, 255});
  return dice.among({highest, highest - 1, -highest, -highest - 1, int64_t{0}, int64_t{-1}});
}

}  // namespace

int64_t product_of(const Ints& sizes) {
  if (std::ranges::count(sizes, 0) > 0) return 0;
  if (product_overflows(sizes)) return kMaxInt;
  return std::reduce(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

int64_t draw_rank(Dice& dice) {
  const int64_t rank = dice.weighted({50, 130, 240, 210, 190, 90, 40, 18, 18, 13, 1});
  if (rank == 10) return dice.between(63, 66);
  return rank == 9 ? dice.between(9, 14) : rank;
}

Ints draw_shape(Dice& dice, int64_t rank) {
  Ints sizes(rank);
  if (rank == 0) return sizes;
  if (dice.one_in(kLargeOneIn)) return draw_large_shape(dice, rank);
  for (int64_t& size : sizes) size = dice.weighted({0, 18, 28, 26, 14, 7, 5, 1, 1});
  if (dice.percent(7)) sizes[dice.below(rank)] = 0;

  const int64_t scale = dice.weighted({820, 145, 31});
  int64_t kept = -1;
  if (scale > 0) {
    kept = dice.percent(50) ? rank - 1 : dice.below(rank);
    if (scale > 1) sizes[dice.below(rank)] = draw_width(dice, 7);
    sizes[kept] = draw_width(dice, 5 + scale);
  }
  fit(dice, sizes, std::array{kTinyElements, 2 * kTinyElements, kMediumElements}[scale], kept);
  return sizes;
}

Ints draw_large_shape(Dice& dice, int64_t rank, int64_t most) {
  // Each doubling is rarer, so that no size takes most of the time.
  most >>= dice.weighted({2, 2, 3, 5, 8, 12, 16, 16});
  Ints sizes(rank);
  for (int64_t& size : sizes) size = dice.between(1, 4);
  fit(dice, sizes, 64, -1);
  const Ints grown = dice.permutation(rank);
  const int64_t long_dims = std::min<int64_t>(rank, 1 + dice.weighted({2, 5, 2}));
  for (int64_t i = 0; i < long_dims; ++i) {
    int64_t& size = sizes[grown[i]] = 1;
    const int64_t room = most / product_of(sizes);
    const auto even_share =
        static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(room))) / (long_dims - i);
    size = i + 1 < long_dims ? std::min(draw_width(dice, even_share + 1), room)
                             : room - dice.below(dice.one_in(2) ? room / 2 : 1);
  }
  return sizes;
}

Ints draw_broadcastable(Dice& dice, const Ints& sizes) {
  if (dice.percent(60)) return sizes;
  Ints smaller(sizes.begin() + (dice.percent(50) ? 0 : dice.between(0, std::ssize(sizes))),
               sizes.end());
  for (int64_t& size : smaller) size = dice.one_in(3) ? 1 : size;
  return smaller;
}

Ints draw_factors(Dice& dice, int64_t count, int64_t rank) {
  Ints sizes(rank, 1);
  if (rank == 0) return sizes;
  if (count == 0) {
    for (int64_t& size : sizes) size = dice.between(0, 4);
  }
  for (int64_t prime = 2; prime < 32 && count > 1; ++prime) {
    for (; count % prime == 0; count /= prime) sizes[dice.below(rank)] *= prime;
  }
  sizes[dice.below(rank)] *= count;
  return sizes;
}

Ints draw_regrouped(Dice& dice, Ints sizes) {
  if (dice.one_in(4)) {
    const int64_t count = product_of(sizes);
    return draw_factors(dice, count, std::max<int64_t>(draw_rank(dice) % 16, count == 1 ? 0 : 1));
  }
  for (int64_t edits = dice.weighted({1, 6, 4, 2}); edits > 0; --edits) {
    const auto at = sizes.begin() + dice.below(std::ssize(sizes));
    const int64_t edit = sizes.empty() ? 0 : dice.weighted({2, 4, 4});
    if (edit == 0) {
      sizes.insert(sizes.begin() + dice.between(0, std::ssize(sizes)), 1);
    } else if (edit == 1) {
      const Ints parts = draw_factors(dice, *at, 2);
      *at = parts[1];
      sizes.insert(at, parts[0]);
    } else if (at + 1 != sizes.end()) {
      at[1] = product_of({at[0], at[1]});
      sizes.erase(at);
    } else if (*at == 1) {
      sizes.erase(at);
    }
  }
  return sizes;
}

int64_t draw_dim(Dice& dice, int64_t rank) {
  rank = std::max<int64_t>(rank, 1);
  const int64_t dim = dice.below(rank);
  return dice.one_in(3) ? dim - rank : dim;
}

int64_t draw_extreme_int(Dice& dice) {
  const int64_t near = dice.between(0, 3);
  const int64_t power = int64_t{1} << dice.among({31, 32, 40, 59, 60, 61, 62});
  return dice.among({kMaxInt, kMaxInt - near, kMinInt + near, power + near, power - near, -power});
}

double draw_extreme_float(Dice& dice) {
  using Double = std::numeric_limits<double>;
  const double magnitude = dice.among({0.0,
                                       0.0,
                                       Double::infinity(),
                                       Double::quiet_NaN(),
                                       0.5,
                                       1.0,
                                       2.5,
                                       255.5,
                                       65504.0,
                                       65520.0,
                                       6e-8,
                                       1 + 0x1p-8,
                                       1 + 0x1p-11 + 0x1p-30,
                                       0x1p24 + 1,
                                       0x1p31,
                                       0x1p63,
                                       3.4e38,
                                       1e-38,
                                       1e-45,
                                       1e39,
                                       Double::max(),
                                       Double::denorm_min()});
  return dice.one_in(2) && !std::isnan(magnitude) ? -magnitude : magnitude;
}

Number draw_extreme_element(Dice& dice, DType dtype) {
  if (dtype == DType::kBool) return dice.one_in(2);
  if (is_integral(dtype)) return extreme_of(dice, dtype);
  if (is_floating(dtype)) return draw_extreme_float(dice);
  return std::complex<double>{draw_extreme_float(dice), draw_extreme_float(dice)};
}

Number draw_element(Dice& dice, DType dtype) {
  if (dtype == DType::kBool || dice.one_in(12)) return draw_extreme_element(dice, dtype);
  const auto small = [&] { return dice.between(dtype == DType::kUInt8 ? 0 : -9, 9); };
  if (is_integral(dtype)) return small();
  const double unit = dice.among({1.0, 0.25, 0.1});
  const double real = unit * static_cast<double>(small());
  if (is_floating(dtype)) return real;
  return std::complex<double>(real, unit * static_cast<double>(small()));
}

Number draw_number(Dice& dice) {
  using enum DType;
  if (dice.one_in(16))
    return dice.among<int64_t>({127, 128, 255, 256, -128, -129, -255, -256, 70'000});
  return draw_element(dice, dice.among({kBool, kInt64, kInt64, kInt64, kInt32, kFloat64, kFloat64,
                                        kFloat64, kComplex128}));
}

std::vector<Number> draw_elements(Dice& dice, DType dtype, int64_t count) {
  std::vector<Number> items;
  items.reserve(count);
  const bool is_signed = dtype != DType::kUInt8 && dice.one_in(2);
  const int64_t first = dice.between(0, 3) - (is_signed ? std::min<int64_t>(count / 2, 100) : 0);
  const double unit = dice.among({1.0, 1.0, 0.5, 0.125, 0.1, 0.37});
  for (int64_t term = first; term < first + count; ++term) {
    const double real = unit * static_cast<double>(term);
    if (dtype == DType::kBool) {
      items.emplace_back(dice.one_in(2));
    } else if (dtype == DType::kInt8) {
      items.emplace_back(int64_t{static_cast<int8_t>(term)});
    } else if (is_integral(dtype)) {
      items.emplace_back(dtype == DType::kUInt8 ? term % 256 : term);
    } else if (is_floating(dtype)) {
      items.emplace_back(real);
    } else {
      items.emplace_back(std::complex<double>(real, 0.75 - real / 2));
    }
  }
  if (dice.one_in(3)) dice.shuffle(items);
  if (dtype != DType::kBool && count > 0 && dice.one_in(10)) {
    for (int64_t left = dice.between(1, 1 + count / 3); left > 0; --left) {
      const int64_t position = dice.below(count);
      items[position] = draw_extreme_element(dice, dtype);
    }
  }
  return items;
}

}  // namespace stridecheck
