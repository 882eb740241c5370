#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>

#include "layout/arithmetic.hpp"
#include "strided/plan.hpp"

// What is known of the shape between two layers. Facts are only ever narrowed.
namespace strided::plan {

/// Wide enough for any sum of two products of int64s, so that results are checked afterwards.
using Wide = __int128;

/// The values that an extent may still have.
struct Range {
  int64_t least = 1;
  int64_t most = kInt64Max;

  static Range exactly(int64_t value) { return {value, value}; }
  bool is_known() const { return least == most; }
  bool is_bounded() const { return is_known() || most != kInt64Max; }

  /// Keeps the values that `other` has too. If there are none, returns false and changes nothing.
  bool narrow(Range other) {
    if (other.least > most || other.most < least) return false;
    *this = {std::max(least, other.least), std::min(most, other.most)};
    return true;
  }

  bool operator==(const Range&) const = default;
};

/// The shape, supposing that it has `axes` axes after the batch.
struct Candidate {
  size_t axes = 0;
  std::array<Range, kMostAxes> extents;
  /// The elements of an example, once a reshape has fixed them.
  std::optional<int64_t> count;

  static Candidate exactly(const Shape& shape);
  size_t unknown_axes() const;
  /// For one with no unknown axes.
  Shape shape() const;
  /// The product of the known extents, or more than kInt64Max if that is too large.
  Wide known_product() const;
  /// Loosens this so that it allows all that `other` does.
  void widen(const Candidate& other);

  bool operator==(const Candidate&) const = default;
};

/// Bit i stands for i + 1 axes after the batch, which is rank i + 2.
using Ranks = std::bitset<kMostAxes>;

/// A candidate for each rank that is still possible.
struct Facts {
  Ranks ranks = Ranks().set();
  std::array<Candidate, kMostAxes> candidates{{{1}, {2}, {3}, {4}}};

  static Facts exactly(const Shape& shape);
  const Candidate& lowest() const;
  const Candidate& highest() const;
  bool is_solved() const { return ranks.count() == 1 && lowest().unknown_axes() == 0; }

  bool operator==(const Facts&) const = default;
};

/// `8`, `7..8`, `3+` with no upper bound, or `?` with no bound at all.
std::string format_as(Range range);
/// `[B, 8, 7..8, ?]`.
std::string format_as(const Candidate& candidate);
/// `2, 3 or 4`.
std::string rank_list(Ranks ranks);

}  // namespace strided::plan
