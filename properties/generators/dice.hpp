#pragma once

#include <rapidcheck/Random.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <numeric>
#include <utility>

#include "oracle/program/value.hpp"

namespace stridecheck {

/// Small random choices. A RapidCheck source seeds them, and SplitMix64 makes them, as a word of
/// RapidCheck's own costs a quarter of a cipher block.
///
/// C++ leaves the order of a call's arguments and of an operator's operands open, so draw at most
/// once in an expression (or within braces): a seed must mean the same under every compiler.
class Dice {
 public:
  explicit Dice(rc::Random random) : state_(random.next()) {}

  /// From 0 up to but not including `count`; 0 if that is empty.
  int64_t below(int64_t count) {
    return count <= 1 ? 0 : static_cast<int64_t>(__uint128_t{next_word()} * count >> 64);
  }
  /// Both ends included.
  int64_t between(int64_t low, int64_t high) { return low + below(high - low + 1); }
  bool one_in(int64_t count) { return below(count) == 0; }
  bool percent(int64_t chance) { return below(100) < chance; }

  template <class Items>
  const auto& among(const Items& items) {
    return std::data(items)[below(std::ssize(items))];
  }
  template <class T>
  T among(std::initializer_list<T> items) {
    return items.begin()[below(std::ssize(items))];
  }

  /// The position of one of `weights`, in proportion to it.
  int64_t weighted(std::initializer_list<int> weights) {
    int64_t left = below(std::reduce(weights.begin(), weights.end()));
    const int* weight = weights.begin();
    while (left >= *weight) left -= *weight++;
    return weight - weights.begin();
  }

  template <class Items>
  void shuffle(Items& items) {
    for (int64_t i = std::ssize(items); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }
  Ints permutation(int64_t count) {
    Ints order(count);
    std::iota(order.begin(), order.end(), 0);
    shuffle(order);
    return order;
  }

 private:
  uint64_t next_word() {
    uint64_t word = state_ += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
  }

  uint64_t state_;
};

}  // namespace stridecheck
