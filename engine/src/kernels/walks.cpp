#include "kernels/walks.hpp"

#include <cstring>
#include <type_traits>

#include "core/convert.hpp"
#include "kernels/math.hpp"
#include "kernels/units.hpp"

namespace strided::kernels {

/// The loops for one kind of element.
struct Walks {
  void (*rows)(const Block&, const Batch&);
  void (*elements)(const Block&, const Batch&);
  bool (*positions)(const Block&, Locator);
  bool (*cells)(const Block&, Locator, std::span<const Cell>);
};

namespace {

template <int64_t Bytes>
struct Move {
  static constexpr int64_t kUnit = Bytes;

  static void one(std::byte* target, const std::byte* source) {
    std::memcpy(target, source, kUnit);
  }
  /// For a row that is dense in the target.
  static bool try_row(std::byte* target, std::byte* source, const Axis& row) {
    constexpr int64_t kPiece = 16;
    const int64_t nbytes = row.size * kUnit;
    if (row.steps[kSource] != kUnit) {
      const bool is_long = row.size >= 64 && row.steps[kSource] == 0;
      if (is_long) move_rows({{target, source}, row, {1, {}}}, kUnit);
      return is_long;
    }
    if (nbytes < kPiece || nbytes > 8 * kPiece) {
      std::memcpy(target, source, nbytes);
      return true;
    }
    for (int64_t at = 0; at < nbytes - kPiece; at += kPiece) {
      std::memcpy(target + at, source + at, kPiece);
    }
    std::memcpy(target + nbytes - kPiece, source + nbytes - kPiece, kPiece);
    return true;
  }
};

template <class T>
struct Add {
  static constexpr int64_t kUnit = sizeof(T);

  static void one(std::byte* target, const std::byte* source) {
    if constexpr (kIsComplex<T>) {
      // As a std::complex, it would be put together in memory, and stall.
      using Parts [[gnu::vector_size(kUnit)]] = typename T::value_type;
      Parts sums;
      Parts terms;
      std::memcpy(&sums, target, kUnit);
      std::memcpy(&terms, source, kUnit);
      sums += terms;
      std::memcpy(target, &sums, kUnit);
    } else {
      const auto sum = static_cast<T>(load_element<T>(target) + load_element<T>(source));
      std::memcpy(target, &sum, kUnit);
    }
  }
  static bool try_row(std::byte* target, std::byte* source, const Axis& row) {
    if (row.steps[kSource] != kUnit || row.size < 4) return false;
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      if (row.size * kUnit <= 4 * kCacheLine) {
        add_short_row(target, source, row.size);
        return true;
      }
    }
    static const MathLoop add = math_loop(Math::kAdd, dtype());
    if (add) add.rows({{target, target, source}, {row.size, {kUnit, kUnit, kUnit}}, {1, {}}});
    return static_cast<bool>(add);
  }

  /// In pieces that every processor has vectors for, as a call would cost more.
  static void add_short_row(std::byte* target, const std::byte* source, int64_t count) {
    using Piece = std::array<T, 16 / kUnit>;
    int64_t at = 0;
    for (; at + 16 <= count * kUnit; at += 16) {
      auto sums = load_element<Piece>(target + at);
      const auto terms = load_element<Piece>(source + at);
      for (size_t i = 0; i < sums.size(); ++i) sums[i] += terms[i];
      std::memcpy(target + at, &sums, 16);
    }
    for (; at < count * kUnit; at += kUnit) one(target + at, source + at);
  }

  /// Integers are summed as unsigned, which wraps.
  static constexpr ScalarType dtype() {
    if constexpr (std::is_unsigned_v<T> && sizeof(T) > 1) {
      return kScalarTypeOf<std::make_signed_t<T>>;
    } else {
      return kScalarTypeOf<T>;
    }
  }
};

/// For a block with one position a row.
template <class Op, size_t kIndexed>
void walk_rows(const Block& block, const Batch& offsets) {
  constexpr int64_t kAhead = 8;
  const Axis inner = block.inner;
  const Axis outer = block.outer;
  std::array starts{block.data[kTarget], block.data[kSource]};
  for (int64_t row = 0; row < outer.size; ++row) {
    if (row + kAhead < outer.size) {
      __builtin_prefetch(starts[kIndexed] + kAhead * outer.steps[kIndexed] + offsets[row + kAhead]);
    }
    std::byte* target = starts[kTarget] + (kIndexed == kTarget ? offsets[row] : 0);
    std::byte* source = starts[kSource] + (kIndexed == kSource ? offsets[row] : 0);
    starts[kTarget] += outer.steps[kTarget];
    starts[kSource] += outer.steps[kSource];
    if (inner.steps[kTarget] == Op::kUnit && Op::try_row(target, source, inner)) continue;
#pragma GCC unroll 4
    for (int64_t i = 0; i < inner.size; ++i) {
      Op::one(target + i * inner.steps[kTarget], source + i * inner.steps[kSource]);
    }
  }
}

/// For a block whose rows have the same positions.
template <class Op, size_t kIndexed>
void walk_elements(const Block& block, const Batch& offsets) {
  const Axis inner = block.inner;
  const Axis outer = block.outer;
  const std::array starts{block.data[kTarget], block.data[kSource]};
  for (int64_t row = 0; row < outer.size; ++row) {
    std::byte* target = starts[kTarget] + row * outer.steps[kTarget];
    const std::byte* source = starts[kSource] + row * outer.steps[kSource];
#pragma GCC unroll 4
    for (int64_t i = 0; i < inner.size; ++i) {
      Op::one(target + (kIndexed == kTarget ? offsets[i] : 0),
              source + (kIndexed == kSource ? offsets[i] : 0));
      target += inner.steps[kTarget];
      source += inner.steps[kSource];
    }
  }
}

/// Does one element whose position is an int64.
template <class Op, size_t kIndexed>
[[gnu::always_inline]] inline bool step(const Locator& locator, std::byte* target,
                                        const std::byte* source, const std::byte* position) {
  auto from_start = load_element<uint64_t>(position);
  if (from_start >= locator.size) [[unlikely]] {
    from_start += locator.wrap;
    if (from_start >= locator.size) return false;
  }
  const auto offset = static_cast<int64_t>(from_start) * locator.step;
  Op::one(target + (kIndexed == kTarget ? offset : 0), source + (kIndexed == kSource ? offset : 0));
  return true;
}

template <class Op, size_t kIndexed>
[[gnu::always_inline]] inline bool walk_positions_by(const Block& block, const Locator locator,
                                                     const Cell steps) {
  const int64_t count = block.inner.size;
  for (int64_t row = 0; row < block.outer.size; ++row) {
    std::byte* target = block.at(kTarget, row);
    const std::byte* source = block.at(kSource, row);
    const std::byte* position = block.at(kPositions, row);
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      if (!step<Op, kIndexed>(locator, target, source, position)) return false;
      target += steps[kTarget];
      source += steps[kSource];
      position += steps[kPositions];
    }
  }
  return true;
}

/// Plain positions that are each used once cost less to check here than to turn into offsets first.
template <class Op, size_t kIndexed>
bool walk_positions(const Block& block, const Locator locator) {
  constexpr Cell kDense{kIndexed == kTarget ? 0 : Op::kUnit, kIndexed == kSource ? 0 : Op::kUnit,
                        sizeof(int64_t)};
  const Cell steps{block.inner.steps[kTarget], block.inner.steps[kSource],
                   block.inner.steps[kPositions]};
  if (steps != kDense || locator.step != Op::kUnit) {
    return walk_positions_by<Op, kIndexed>(block, locator, steps);
  }
  // As a constant, the step becomes part of the addresses.
  Locator dense = locator;
  dense.step = Op::kUnit;
  return walk_positions_by<Op, kIndexed>(block, dense, kDense);
}

template <class Op, size_t kIndexed>
bool walk_cells(const Block& block, const Locator locator, std::span<const Cell> cells) {
  for (int64_t row = 0; row < block.outer.size; ++row) {
    for (int64_t column = 0; column < block.inner.size; ++column) {
      std::byte* target = block.at(kTarget, row, column);
      const std::byte* source = block.at(kSource, row, column);
      const std::byte* positions = block.at(kPositions, row, column);
      for (const Cell& cell : cells) {
        if (!step<Op, kIndexed>(locator, target + cell[kTarget], source + cell[kSource],
                                positions + cell[kPositions])) {
          return false;
        }
      }
    }
  }
  return true;
}

template <class Op, size_t kIndexed>
constexpr Walks kWalks{walk_rows<Op, kIndexed>, walk_elements<Op, kIndexed>,
                       walk_positions<Op, kIndexed>, walk_cells<Op, kIndexed>};

const Walks* walks_for(ScalarType dtype, size_t indexed, Write write) {
  if (write == Write::Assign) {
    return dispatch_unit(dtype, [&](auto unit) {
      return indexed == kSource ? &kWalks<Move<unit()>, kSource> : &kWalks<Move<unit()>, kTarget>;
    });
  }
  return dispatch(dtype, []<class T>(std::type_identity<T>) {
    if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
      return &kWalks<Add<std::make_unsigned_t<T>>, kTarget>;
    } else {
      return &kWalks<Add<T>, kTarget>;
    }
  });
}

}  // namespace

Walker::Walker(const Locators& locators, ScalarType dtype, size_t indexed, Write write)
    : locators_(locators), walks_(*walks_for(dtype, indexed, write)) {}

bool Walker::locate(const Axis& axis, const Block& block, int64_t row) {
  const std::array<const std::byte*, 2> wanted{block.at(kPositions, row),
                                               block.at(kPositions + 1, row)};
  if (wanted[0] == located_[0] && wanted[1] == located_[1] && axis.size == located_count_) {
    return true;
  }
  located_ = wanted;
  located_count_ = axis.size;
  return locators_.locate_along(axis, block, row, offsets_.data());
}

bool Walker::walk(const Block& block) {
  if (!Locators::vary_along(block.inner)) {
    if (!locate(block.outer, block, 0)) return false;
    walks_.rows(block, offsets_);
    return true;
  }
  const bool rows_differ = Locators::vary_along(block.outer) || block.outer.size == 1;
  if (rows_differ && locators_.plain()) return walks_.positions(block, *locators_.plain());
  Block alike = block;
  if (rows_differ) alike.outer.size = 1;
  for (int64_t row = 0; row < block.outer.size; row += alike.outer.size) {
    if (!locate(block.inner, block, row)) return false;
    for (const size_t k : {kTarget, kSource}) alike.data[k] = block.at(k, row);
    walks_.elements(alike, offsets_);
  }
  return true;
}

bool Walker::walk_table(const Block& block, std::span<const Cell> cells) const {
  return walks_.cells(block, *locators_.plain(), cells);
}

}  // namespace strided::kernels
