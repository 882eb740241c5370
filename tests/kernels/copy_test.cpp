#include "kernels/copy.hpp"

#include <cmath>

#include "core/convert.hpp"
#include "kernels/map.hpp"
#include "kernels/move.hpp"
#include "tests/kernels/buffers.hpp"

namespace strided::kernels {
namespace {

class Copy : public OnEveryTarget {};
INSTANTIATE_TEST_SUITE_P(Kernels, Copy, Copy::settings(), Copy::name);

/// Compares all of the target's bytes, so a write between its elements fails too.
testing::AssertionResult moves_bits(const Ints& sizes, Buffer target, Buffer source) {
  Buffer expected = target;
  in_row_major_order(sizes, [&](const Ints& index) {
    std::memcpy(expected.at(index), source.at(index), elementSize(source.dtype));
  });
  copy(sizes, target.elements(), source.elements());
  if (target.bytes == expected.bytes) return testing::AssertionSuccess();
  return testing::AssertionFailure() << describe(sizes, target, source);
}

using ConvertOne = void (*)(std::byte*, const std::byte*, Flips);

template <class To, class From>
void convert_one(std::byte* to, const std::byte* from, Flips flips) {
  To value = convert<To>(load_element<From>(from));
  if constexpr (kIsComplex<To>) value = flips.conj ? std::conj(value) : value;
  if constexpr (std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    value = flips.neg ? static_cast<To>(0 - static_cast<uint64_t>(value)) : value;
  } else if constexpr (!std::is_same_v<To, bool>) {
    value = flips.neg ? To(-value) : value;
  }
  std::memcpy(to, &value, sizeof value);
}

ConvertOne converter(ScalarType to, ScalarType from) {
  return dispatch(to, [&]<class To>(std::type_identity<To>) {
    return dispatch(from, []<class From>(std::type_identity<From>) -> ConvertOne {
      return convert_one<To, From>;
    });
  });
}

/// Gives every NaN the same bits.
std::vector<std::byte> comparable(Buffer buffer) {
  dispatch(toRealValueType(buffer.dtype), [&]<class T>(std::type_identity<T>) {
    if constexpr (!std::is_integral_v<T> && !kIsComplex<T>) {
      for (size_t at = 0; at < buffer.bytes.size(); at += sizeof(T)) {
        if (std::isnan(convert<double>(load_element<T>(&buffer.bytes[at])))) {
          std::memset(&buffer.bytes[at], 0xff, sizeof(T));
        }
      }
    }
  });
  return std::move(buffer.bytes);
}

/// Random bits make floats that are nearly all huge or tiny.
void make_moderate(Buffer& buffer, Draws& draws) {
  const ScalarType part = toRealValueType(buffer.dtype);
  const ConvertOne from_double = converter(part, kDouble);
  for (size_t at = 0; at < buffer.bytes.size(); at += elementSize(part)) {
    const double value = static_cast<double>(draws.below(5000) - 2500) / 8;
    from_double(&buffer.bytes[at], reinterpret_cast<const std::byte*>(&value), {});
  }
}

testing::AssertionResult converts(const Ints& sizes, Buffer target, Buffer source, Flips flips) {
  Buffer expected = target;
  const ConvertOne convert = converter(target.dtype, source.dtype);
  in_row_major_order(
      sizes, [&](const Ints& index) { convert(expected.at(index), source.at(index), flips); });
  copy(sizes, target.elements(), source.elements(), flips);
  if (comparable(target) == comparable(expected)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << describe(sizes, target, source);
}

TEST_P(Copy, MovesBitsBetweenRandomLayouts) {
  Draws draws(std::get<1>(GetParam()));
  for (int round = 0; round < 1500; ++round) {
    const Ints sizes = draws.sizes(round % 25 == 0 ? 300'000 : 6'000);
    const ScalarType dtype = draws.dtype();
    ASSERT_TRUE(moves_bits(sizes, draws.buffer(sizes, draws.strides(sizes, false), dtype),
                           draws.buffer(sizes, draws.strides(sizes, true), dtype)));
  }
}

TEST_P(Copy, TransposesEverySmallMatrix) {
  Draws draws(1);
  for (const ScalarType dtype : {kByte, kShort, kFloat, kDouble, kComplexDouble}) {
    for (int64_t rows = 1; rows <= 35; ++rows) {
      for (int64_t columns = 1; columns <= 35; ++columns) {
        const Ints sizes{rows, columns};
        ASSERT_TRUE(moves_bits(sizes, draws.buffer(sizes, {columns, 1}, dtype),
                               draws.buffer(sizes, {1, rows}, dtype)));
      }
    }
  }
}

TEST_P(Copy, TransposesAroundTheSizesOfStepsAndTiles) {
  Draws draws(std::get<1>(GetParam()));
  static constexpr std::array kSides{3, 16, 33, 47, 64, 65, 96, 97, 129, 520, 1030};
  for (int round = 0; round < 400; ++round) {
    const Ints sizes{kSides[draws.below(11)], kSides[draws.below(9)]};
    const int64_t step = draws.one_in(2) ? 1 : 2 + draws.below(4);
    // Some rows or columns are a large power of two apart.
    const auto pitch = [&](int64_t least) {
      return draws.one_in(4) ? (least + 1023) / 1024 * 1024 : least;
    };
    const size_t across = round % 2;
    Ints target(2, 1);
    Ints source(2, step);
    target[1 - across] = pitch(sizes[across]);
    source[across] = pitch(step * sizes[1 - across]);
    const ScalarType dtype = draws.dtype();
    ASSERT_TRUE(
        moves_bits(sizes, draws.buffer(sizes, target, dtype), draws.buffer(sizes, source, dtype)));
  }
}

TEST_P(Copy, PermutesManyShortAxes) {
  Draws draws(std::get<1>(GetParam()));
  for (int round = 0; round < 500; ++round) {
    Ints sizes(round % 50 == 0 ? 14 : 3 + draws.below(4));
    for (int64_t& size : sizes) size = sizes.size() > 6 ? 2 : 2 + draws.below(6);
    const ScalarType dtype = draws.dtype();
    ASSERT_TRUE(moves_bits(sizes, draws.buffer(sizes, draws.strides(sizes, false), dtype),
                           draws.buffer(sizes, draws.strides(sizes, true), dtype)));
  }
}

TEST_P(Copy, MovesTargetsThatOutgrowTheCache) {
  struct Case {
    ScalarType dtype;
    Ints sizes, target, source;
  };
  Draws draws(2);
  for (const Case& big : std::vector<Case>{
           {kByte, {2903, 2901}, {2901, 1}, {1, 2903}},
           {kDouble, {1030, 1024}, {1024, 1}, {1, 1030}},
           {kFloat, {7, 30, 101, 100}, {303'000, 10'100, 100, 1}, {2, 14, 420, 42'420}},
           {kFloat, {460, 2048}, {2048, 1}, {2, 920}},
           {kDouble, {26'300, 7, 5}, {35, 5, 1}, {35, 1, 7}},
           {kFloat, {500, 450, 10}, {4500, 10, 1}, {10, 5000, 1}}}) {
    // Only a target that starts on a cache line is streamed.
    Buffer target = draws.buffer(big.sizes, big.target, big.dtype);
    target.bytes.resize(target.bytes.size() + kCacheLine);
    target.offset =
        -reinterpret_cast<uintptr_t>(target.bytes.data()) % kCacheLine / elementSize(big.dtype);
    ASSERT_TRUE(
        moves_bits(big.sizes, std::move(target), draws.buffer(big.sizes, big.source, big.dtype)));
  }
}

TEST_P(Copy, ConvertsEveryPairOfDTypes) {
  Draws draws(std::get<1>(GetParam()));
  for (int round = 0; round < 144 * 6; ++round) {
    const auto to = static_cast<ScalarType>(round % 12);
    const auto from = static_cast<ScalarType>(round / 12 % 12);
    const bool is_dense = round < 144 * 2;
    const Ints sizes = is_dense ? Ints{333} : draws.sizes(round % 31 == 0 ? 200'000 : 6'000);
    const auto layout = [&](bool may_repeat) {
      return is_dense ? Ints{1} : draws.strides(sizes, may_repeat);
    };
    Buffer source = draws.buffer(sizes, layout(true), from);
    if (round / 144 % 2 == 1 || (to == kBool && from == kBool)) make_moderate(source, draws);
    ASSERT_TRUE(converts(sizes, draws.buffer(sizes, layout(false), to), source,
                         {draws.one_in(4), draws.one_in(4)}));
  }
}

TEST_P(Copy, LeavesTheLastInRowMajorOrderInASharedCell) {
  Draws draws(3);
  for (int round = 0; round < 300; ++round) {
    const Ints sizes = draws.sizes(round % 30 == 0 ? 200'000 : 3'000);
    Ints strides(sizes.size());
    for (int64_t& stride : strides) stride = draws.below(5);
    const Buffer source = draws.buffer(sizes, draws.strides(sizes, true), kInt);
    ASSERT_TRUE(moves_bits(sizes, draws.buffer(sizes, strides, kInt), source));
    ASSERT_TRUE(converts(sizes, draws.buffer(sizes, strides, kLong), source, {}));
  }
}

TEST_P(Copy, FillsRandomLayouts) {
  Draws draws(4);
  for (int round = 0; round < 600; ++round) {
    const Ints sizes = draws.sizes(round % 20 == 0 ? 300'000 : 6'000);
    Buffer target = draws.buffer(sizes, draws.strides(sizes, true), draws.dtype());
    Buffer value = draws.buffer({}, {}, target.dtype);
    if (draws.one_in(3)) std::ranges::fill(value.bytes, std::byte{0});
    Buffer expected = target;
    in_row_major_order(sizes, [&](const Ints& index) {
      std::memcpy(expected.at(index), value.at({}), elementSize(target.dtype));
    });
    fill(sizes, target.elements(), value.at({}));
    ASSERT_TRUE(target.bytes == expected.bytes) << describe(sizes, target, value);
  }
}

TEST_P(Copy, MapsOperandsOfMixedLayoutsAndDTypes) {
  Draws draws(5);
  for (int round = 0; round < 400; ++round) {
    const Ints sizes = draws.sizes(round % 20 == 0 ? 200'000 : 8'000);
    const auto draw = [&](bool is_input) {
      const ScalarType dtype =
          draws.one_in(2) ? kFloat : std::array{kShort, kHalf, kDouble}[draws.below(3)];
      Buffer buffer = draws.buffer(sizes, draws.strides(sizes, is_input), dtype);
      make_moderate(buffer, draws);
      return buffer;
    };
    Buffer out = draw(false);
    Buffer right = draw(true);
    const bool in_place = draws.one_in(3);
    Buffer left = in_place ? out : draw(true);
    const ScalarType via = draws.one_in(2) ? kFloat : kBFloat16;
    const Flips flips{.neg = draws.one_in(4)};

    const auto through = [&](std::byte* to, ScalarType as, const std::byte* from,
                             ScalarType dtype) {
      std::array<std::byte, 8> middle;
      converter(via, dtype)(middle.data(), from, {});
      converter(as, via)(to, middle.data(), {});
    };
    Buffer expected = out;
    in_row_major_order(sizes, [&](const Ints& index) {
      std::array<float, 2> values;
      std::array<std::byte, 8> flipped;
      auto* bytes = reinterpret_cast<std::byte*>(values.data());
      converter(right.dtype, right.dtype)(flipped.data(), right.at(index), flips);
      through(bytes, kFloat, left.at(index), left.dtype);
      through(bytes + 4, kFloat, flipped.data(), right.dtype);
      values[0] -= values[1];
      through(expected.at(index), out.dtype, bytes, kFloat);
    });
    map(sizes,
        {{out.elements(), kFloat, via},
         {(in_place ? out : left).elements(), kFloat, via},
         {right.elements(), kFloat, via, flips}},
        [](const Pointers& runs, int64_t count) {
          const auto floats = [&](size_t k) { return reinterpret_cast<float*>(runs[k]); };
          for (int64_t i = 0; i < count; ++i) floats(0)[i] = floats(1)[i] - floats(2)[i];
        });
    ASSERT_TRUE(out.bytes == expected.bytes) << describe(sizes, out, right);
  }
}

TEST(Fill, WritesEachCellOfAnExpandedTensorOnce) {
  std::array<int32_t, 4> cells{};
  const int32_t value = 7;
  fill({int64_t{1} << 40, 3}, {reinterpret_cast<std::byte*>(cells.data()), {0, 1}, kInt}, &value);
  EXPECT_EQ(cells, (std::array{7, 7, 7, 0}));
}

}  // namespace
}  // namespace strided::kernels
