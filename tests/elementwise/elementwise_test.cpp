// What the conformance run cannot see: the vector targets that this machine does not choose, the
// engine's own accuracy, and the C++ spellings.
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <strided/strided.hpp>

#include "kernels/permute.hpp"
#include "tests/kernels/buffers.hpp"

namespace strided {
namespace {

using kernels::Draws;
using testing::ElementsAre;

class Loops : public kernels::OnEveryTarget {};
INSTANTIATE_TEST_SUITE_P(Elementwise, Loops,
                         testing::Combine(testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                                          testing::Values(2)),
                         Loops::name);

template <class T>
Tensor tensor_of(const std::vector<T>& values) {
  const Tensor result = empty({std::ssize(values)}, kScalarTypeOf<T>);
  std::ranges::copy(values, result.data_ptr<T>());
  return result;
}

template <class T>
std::vector<T> values_of(const Tensor& tensor) {
  const Tensor dense = tensor.contiguous();
  return std::vector<T>(dense.data_ptr<T>(), dense.data_ptr<T>() + dense.numel());
}

/// Edge cases, moderate values, values near multiples of pi / 2, and random bits, in an odd number.
template <class T>
std::vector<T> samples(uint64_t seed) {
  using Limits = std::numeric_limits<T>;
  Draws draws(seed);
  const std::array<T, 12> edges{0,
                                1,
                                2,
                                3,
                                static_cast<T>(-1),
                                static_cast<T>(0.5),
                                static_cast<T>(88.5),
                                Limits::max(),
                                Limits::min(),
                                Limits::denorm_min(),
                                Limits::infinity(),
                                Limits::quiet_NaN()};
  std::vector<T> values(20'011);
  for (T& value : values) {
    const int64_t kind = draws.below(8);
    const uint64_t bits = draws.bits();
    std::memcpy(&value, &bits, sizeof value);
    if (kind == 0) value = edges[draws.below(edges.size())];
    if constexpr (std::is_floating_point_v<T>) {
      if (kind == 1)
        value = static_cast<T>(std::numbers::pi / 2 * static_cast<double>(draws.below(30'000)));
      if (kind > 2)
        value = std::ldexp(static_cast<T>(bits >> 11), static_cast<int>(draws.below(16)) - 58);
      if (draws.one_in(2)) value = -value;
    } else if (kind > 3) {
      value = static_cast<T>(draws.below(140) - 70);
    }
  }
  return values;
}

/// The largest distance from the exact result, in units in its last place.
template <class T, class Exact>
double worst_error(const Tensor& result, Exact exact) {
  double worst = 0;
  const std::vector<T> found = values_of<T>(result);
  for (size_t i = 0; i < found.size(); ++i) {
    const long double wanted = exact(i);
    const auto nearest = static_cast<T>(wanted);
    if (found[i] == nearest && std::signbit(found[i]) == std::signbit(nearest)) continue;
    if (std::isnan(found[i]) && std::isnan(nearest)) continue;
    const long double unit = std::abs(nearest) - std::nextafter(std::abs(nearest), T{-1});
    const auto error = static_cast<double>(std::abs(found[i] - wanted) / unit);
    worst = std::max(worst, error > 0 ? error : std::numeric_limits<double>::infinity());
  }
  return worst;
}

template <class T>
void expect_accurate() {
  SCOPED_TRACE(python_name(kScalarTypeOf<T>));
  const std::vector<T> a = samples<T>(1);
  const std::vector<T> b = samples<T>(2);
  const Tensor x = tensor_of(a);
  const auto error = [&](const Tensor& result, long double (*exact)(long double)) {
    return worst_error<T>(result, [&](size_t i) { return exact(a[i]); });
  };
  EXPECT_LE(error(x.sqrt(), std::sqrt), 0.501);
  EXPECT_LE(error(x.exp(), std::exp), 2);
  EXPECT_LE(error(x.log(), std::log), 2);
  EXPECT_LE(error(x.sin(), std::sin), 3);
  EXPECT_LE(error(x.cos(), std::cos), 3);
  EXPECT_LE(error(x.tanh(), std::tanh), 3);
  EXPECT_LE(
      worst_error<T>(x.pow(tensor_of(b)),
                     [&](size_t i) { return std::pow<long double, long double>(a[i], b[i]); }),
      1);
}

TEST_P(Loops, KeepPowersOfDoublesWithinOneUnitAndWholeOnesExact) {
  Draws draws(9);
  const auto fraction = [&] { return std::ldexp(static_cast<double>(draws.bits() >> 11), -53); };
  std::vector<double> a(50'000);
  std::vector<double> b(a.size());
  for (size_t i = 0; i < a.size(); ++i) {
    // The logarithm's error counts most where the base is near 1 and the result far from it.
    a[i] = 0.5 + 1.5 * fraction();
    b[i] = (fraction() - 0.5) * 500 / std::log(a[i]);
  }
  const auto exact = [&](size_t i) { return std::pow<long double, long double>(a[i], b[i]); };
  EXPECT_LE(worst_error<double>(tensor_of(a).pow(tensor_of(b)), exact), 1);
  const Tensor bases = arange(-9, 10).view({-1, 1});
  EXPECT_TRUE(bases.to(kDouble).pow(arange(16)).equal(bases.pow(arange(16)).to(kDouble)));
}

TEST_P(Loops, AreAccurateInElementaryFunctions) {
  expect_accurate<float>();
  expect_accurate<double>();
}

template <class T>
void expect_exact_floats() {
  SCOPED_TRACE(python_name(kScalarTypeOf<T>));
  const std::vector<T> a = samples<T>(3);
  const std::vector<T> b = samples<T>(4);
  const Tensor x = tensor_of(a);
  const Tensor y = tensor_of(b);
#define EXPECT_EXACT(result, expression) \
  EXPECT_EQ(worst_error<T>(result, [&](size_t i) -> T { return expression; }), 0)
  EXPECT_EXACT(x + y, a[i] + b[i]);
  EXPECT_EXACT(x / y, a[i] / b[i]);
  EXPECT_EXACT(x.fmod(y), std::fmod(a[i], b[i]));
  EXPECT_EXACT(x.div(y, "trunc"), std::trunc(a[i] / b[i]));
  EXPECT_EXACT(x.floor(), std::floor(a[i]));
  EXPECT_EXACT(x.ceil(), std::ceil(a[i]));
  EXPECT_EXACT(x.round(), std::nearbyint(a[i]));
  EXPECT_EXACT(x.trunc(), std::trunc(a[i]));
  EXPECT_EXACT(x.abs(), std::abs(a[i]));
  EXPECT_EXACT(x.maximum(y), std::isnan(b[i]) ? b[i] : std::max(a[i], b[i]));
  EXPECT_EXACT(where(x <= y, x, y), a[i] <= b[i] ? a[i] : b[i]);
#undef EXPECT_EXACT
}

TEST_P(Loops, AreExactInFloatArithmetic) {
  expect_exact_floats<float>();
  expect_exact_floats<double>();
}

template <class T>
void expect_exact_integers() {
  SCOPED_TRACE(python_name(kScalarTypeOf<T>));
  const std::vector<T> a = samples<T>(5);
  std::vector<T> b = samples<T>(6);
  std::ranges::replace(b, 0, 1);
  const Tensor x = tensor_of(a);
  const Tensor y = tensor_of(b);
  __extension__ using Wide = __int128;
  const auto agrees = [&](const Tensor& result, Wide (*exact)(Wide, Wide)) {
    std::vector<T> wanted(a.size());
    for (size_t i = 0; i < a.size(); ++i) wanted[i] = static_cast<T>(exact(a[i], b[i]));
    return values_of<T>(result) == wanted;
  };
  EXPECT_TRUE(agrees(x * y, [](Wide p, Wide q) { return p * q; }));
  EXPECT_TRUE(agrees(x.div(y, "trunc"), [](Wide p, Wide q) { return p / q; }));
  EXPECT_TRUE(agrees(x.fmod(y), [](Wide p, Wide q) { return p % q; }));
  EXPECT_TRUE(agrees(x % y, [](Wide p, Wide q) { return (p % q + q) % q; }));
  EXPECT_TRUE(agrees(x.floor_divide(y), [](Wide p, Wide q) { return (p - (p % q + q) % q) / q; }));
  EXPECT_TRUE(
      agrees(x.bitwise_left_shift(y), [](Wide p, Wide q) { return q < 0 || q > 63 ? 0 : p << q; }));
  EXPECT_TRUE(agrees(x.clone().lt_(y), [](Wide p, Wide q) -> Wide { return p < q; }));
  EXPECT_TRUE(agrees(x.pow(y), [](Wide p, Wide q) -> Wide {
    if (q < 0) return p == 1 || p == -1 ? (q % 2 == 0 ? 1 : p) : 0;
    uint64_t power = 1;
    for (int bit = 63; bit >= 0; --bit)
      power *= power * ((q >> bit & 1) != 0 ? static_cast<uint64_t>(p) : 1);
    return power;
  }));
  EXPECT_TRUE(agrees(x.bitwise_right_shift(y),
                     [](Wide p, Wide q) { return p >> (q < 0 || q > 63 ? 64 : q); }));
}

TEST_P(Loops, AreExactInIntegerArithmetic) {
  expect_exact_integers<uint8_t>();
  expect_exact_integers<int8_t>();
  expect_exact_integers<int16_t>();
  expect_exact_integers<int32_t>();
  expect_exact_integers<int64_t>();
}

TEST_P(Loops, DivideInt64sExactlyOnBothSidesOfWhatDoublesHold) {
  Draws draws(8);
  std::vector<int64_t> a(4000);
  std::vector<int64_t> b(a.size());
  for (size_t i = 0; i < a.size(); ++i) {
    // Dividends at and next to a multiple of the divisor, in long stretches of one magnitude.
    const int bits = 48 + static_cast<int>(i / 500);
    b[i] = (1 + draws.below(int64_t{1} << draws.below(bits))) * (draws.one_in(2) ? 1 : -1);
    a[i] =
        (draws.below(int64_t{2} << bits) - (int64_t{1} << bits)) / b[i] * b[i] + draws.below(3) - 1;
  }
  const auto truncated = values_of<int64_t>(tensor_of(a).div(tensor_of(b), "trunc"));
  const auto floored = values_of<int64_t>(tensor_of(a).floor_divide(tensor_of(b)));
  const auto left = values_of<int64_t>(tensor_of(a) % tensor_of(b));
  for (size_t i = 0; i < a.size(); ++i) {
    ASSERT_EQ(truncated[i], a[i] / b[i]);
    ASSERT_EQ(left[i], (a[i] % b[i] + b[i]) % b[i]);
    ASSERT_EQ(floored[i], (a[i] - left[i]) / b[i]);
  }
}

/// Whether the two have the same bits, any NaN aside.
bool are_identical(const Tensor& a, const Tensor& b) {
  const auto bytes = [](const Tensor& t) {
    return values_of<uint8_t>(t.masked_fill(t.isnan(), 1).contiguous().view(kByte));
  };
  return a.scalar_type() == b.scalar_type() && a.isnan().equal(b.isnan()) && bytes(a) == bytes(b);
}

TEST_P(Loops, RoundNarrowFloatsOnceFromFloat32) {
  using Op = Tensor (*)(const Tensor&, const Tensor&);
  for (const ScalarType dtype : {kHalf, kBFloat16}) {
    const Tensor x = arange(1 << 16).to(kShort).view(dtype).slice(0, 1);
    const Tensor y = x.roll(12'345, 0);
    for (const Op op : std::initializer_list<Op>{
             [](const Tensor& a, const Tensor& b) { return a + b; },
             [](const Tensor& a, const Tensor& b) { return a / b; },
             [](const Tensor& a, const Tensor& /*b*/) { return a * 0.1; },
             [](const Tensor& a, const Tensor& /*b*/) { return a / 0.3; },
             [](const Tensor& a, const Tensor& /*b*/) { return a.floor(); },
             [](const Tensor& a, const Tensor& /*b*/) { return a.sqrt(); },
             [](const Tensor& a, const Tensor& b) { return a.minimum(b); },
             [](const Tensor& a, const Tensor& b) { return a.clone().le_(b); },
             [](const Tensor& a, const Tensor& b) { return a.clone().logical_xor_(b); }}) {
      EXPECT_TRUE(are_identical(op(x, y), op(x.to(kFloat), y.to(kFloat)).to(dtype)));
    }
  }
}

template <class T>
void expect_complex_arithmetic() {
  using Complex = std::complex<T>;
  std::vector<Complex> a;
  std::vector<Complex> b;
  for (int i = 0; i < 625; ++i) {
    a.emplace_back(i % 5 - 2, i / 5 % 5 - 2);
    b.emplace_back(i / 25 % 5 - 2, i / 125 - 2);
  }
  const Tensor x = tensor_of(a);
  const Tensor y = tensor_of(b);
  const auto products = values_of<Complex>(x * y);
  const auto quotients = values_of<Complex>(x / y);
  const auto sigmoids = values_of<Complex>(x.sigmoid());
  const auto equals = values_of<Complex>(x.clone().eq_(y));
  const auto chosen = values_of<Complex>(where(x.logical_and(y), x, y));
  const T slack = 16 * std::numeric_limits<T>::epsilon();
  for (size_t i = 0; i < a.size(); ++i) {
    ASSERT_EQ(products[i], a[i] * b[i]);
    ASSERT_TRUE(b[i] == T{0} ? std::isinf(quotients[i].real()) == (a[i].real() != 0)
                             : std::abs(quotients[i] - a[i] / b[i]) <= slack);
    ASSERT_LE(std::abs(sigmoids[i] - T{1} / (T{1} + std::exp(-a[i]))), slack);
    ASSERT_EQ(equals[i], Complex(a[i] == b[i]));
    ASSERT_EQ(chosen[i], a[i] != T{0} && b[i] != T{0} ? a[i] : b[i]);
  }
}

TEST_P(Loops, TakeComplexNumbersInParts) {
  expect_complex_arithmetic<float>();
  expect_complex_arithmetic<double>();
}

template <class T>
void expect_accurate_complex_roots() {
  const std::vector<T> real = samples<T>(1);
  const std::vector<T> imag = samples<T>(2);
  const Tensor roots = view_as_complex(stack({tensor_of(real), tensor_of(imag)}, 1)).sqrt();
  const auto exact = [&](size_t i) {
    return std::sqrt(std::complex<long double>(real[i], imag[i]));
  };
  const Tensor parts = view_as_real(roots);
  EXPECT_LE(worst_error<T>(parts.select(1, 0), [&](size_t i) { return exact(i).real(); }), 3);
  EXPECT_LE(worst_error<T>(parts.select(1, 1), [&](size_t i) { return exact(i).imag(); }), 3);
}

TEST(ComplexRoots, AreAccurateInEachPart) {
  expect_accurate_complex_roots<float>();
  expect_accurate_complex_roots<double>();
}

TEST(IntegerDivision, FindsOneZeroAnywhere) {
  for (const ScalarType dtype : {kByte, kShort, kInt, kLong}) {
    for (const int64_t place : {0, 15, 16, 299'999, 599'999}) {
      for (const int64_t step : {1, 2}) {
        const Tensor divisors = full({600'000 * step}, 128, dtype).slice(0, 0, std::nullopt, step);
        EXPECT_NO_THROW(divisors.floor_divide(divisors));
        divisors[place].zero_();
        EXPECT_THROW(divisors.floor_divide(divisors), RuntimeError);
      }
    }
  }
}

TEST_P(Loops, TakeSteppedRowsAndColumnsOfEveryLengthAndLeaveTheGaps) {
  for (const ScalarType dtype : {kByte, kHalf, kInt, kDouble, kComplexDouble}) {
    for (int64_t step = 1; step <= 5; ++step) {
      for (const int64_t length : {9, 15, 16, 17, 31, 33, 64, 65, 130, 2100}) {
        const int64_t pitch = length * step + 1;
        std::vector<int64_t> cells(11 * pitch);
        for (size_t i = 0; i < cells.size(); ++i) cells[i] = static_cast<int64_t>(i * 7 % 61);
        const Tensor whole = tensor_of(cells).to(dtype);
        const Tensor rows = whole.as_strided({11, length}, {pitch, step});
        rows.add_(rows.clone(MemoryFormat::Contiguous)).add_(arange(11).to(dtype).view({11, 1}));
        for (int64_t row = 0; row < 11; ++row) {
          for (int64_t i = 0; i < length; ++i) (cells[row * pitch + i * step] *= 2) += row;
        }
        ASSERT_EQ(values_of<int64_t>(whole.to(kLong)), cells)
            << python_name(dtype) << ", " << length << " by " << step;
      }
    }
  }
}

TEST_P(Loops, GiveForWideOperandsWithGapsWhatTheyGiveForDenseOnes) {
  using Op = Tensor (*)(const Tensor&, const Tensor&);
  for (const ScalarType dtype : {kLong, kDouble}) {
    const auto cells = [&](int64_t period) { return (arange(60'000) % period - 3).to(dtype); };
    for (const int64_t length : {16, 17, 18, 19, 131}) {
      const auto rows_of = [&](const Tensor& all) {
        return all.as_strided({140, length}, {3 * length + 1, 3});
      };
      for (const Op op : std::initializer_list<Op>{
               [](const Tensor& a, const Tensor& b) { return a * b; },
               [](const Tensor& a, const Tensor& b) { return a > b; },
               [](const Tensor& a, const Tensor& b) { return a.sub_(b); },
               [](const Tensor& a, const Tensor& b) { return a.add_(b, 3); },
               [](const Tensor& a, const Tensor& b) { return a.logical_xor_(b); },
               [](const Tensor& a, const Tensor& /*b*/) { return a.logical_not_(); }}) {
        for (const Tensor& b :
             {rows_of(cells(11)), cells(11).as_strided({140, length}, {2, 281})}) {
          const Tensor whole = cells(7);
          const Tensor dense = rows_of(whole).contiguous();
          ASSERT_TRUE(op(rows_of(whole), b).equal(op(dense, b.contiguous()))) << length;
          const Tensor expected = cells(7);
          rows_of(expected).copy_(dense);
          ASSERT_TRUE(whole.equal(expected)) << length;
        }
      }
    }
  }
}

TEST_P(Loops, WriteShortRowsInPlaceBesideRowsWithGaps) {
  for (const ScalarType dtype : {kByte, kLong, kComplexFloat}) {
    for (int64_t length = 7; length <= 35; ++length) {
      const Tensor a = (arange(600 * length) % 50).to(dtype).view({100, 2, 3, length});
      const Tensor b = a.flip(0).repeat({1, 1, 2, 2}).slice(2, 0, 3).slice(3, 1, length + 1);
      const Tensor expected = a + b.contiguous();
      ASSERT_TRUE(a.add_(b).equal(expected)) << python_name(dtype) << ", " << length;
    }
  }
}

TEST_P(Loops, ServeOperandsThatEachLieInAnotherOrder) {
  const auto counting = [](IntArrayRef sizes) {
    return arange(6 * 7 * 9 * 10 * 11, kInt).view(sizes);
  };
  const Tensor a = counting({11, 10, 9, 7, 6}).permute({4, 3, 2, 1, 0});
  const Tensor b = counting({9, 6, 11, 10, 7}).permute({1, 4, 0, 3, 2}).to(kShort);
  const Tensor whole = zeros({7, 9, 11, 6, 20}, kInt);
  const Tensor out = whole.slice(4, 0, 20, 2).permute({3, 0, 1, 4, 2});
  sub_out(out, a, b);
  const Tensor expected = a.contiguous() - b.contiguous();
  EXPECT_TRUE(values_of<int32_t>(out) == values_of<int32_t>(expected));
  EXPECT_FALSE(whole.slice(4, 1, 20, 2).any().item<bool>());
  EXPECT_TRUE(values_of<int32_t>(out.add_(b)) == values_of<int32_t>(a));
}

TEST_P(Loops, GiveOneResultWhereverAnElementLies) {
  const Tensor x = tensor_of(samples<float>(7)).slice(0, 0, 20'000).view({100, 200});
  const Tensor turned = x.t().contiguous().t();
  const auto bits = [](const Tensor& t) {
    return values_of<int32_t>(where(t.isnan(), 0, t).view(kInt));
  };
  EXPECT_EQ(bits(x.sigmoid().slice(1, 3, 40)), bits(turned.slice(1, 3, 40).sigmoid()));
  EXPECT_EQ(bits(x.add(x, 0.3).slice(1, 3, 40)),
            bits(x.slice(1, 3, 40).add(turned.slice(1, 3, 40), 0.3)));
}

TEST_P(Loops, FetchAheadAcrossLargeTransposedOperands) {
  const int64_t rows = kernels::kHugeBytes / 4 / 1001 + 1;
  const Tensor a = arange(rows * 1001, kInt).view({rows, 1001});
  const Tensor b = a.view({1001, rows}).t();
  EXPECT_TRUE(values_of<int32_t>(a - b) == values_of<int32_t>(a - b.contiguous()));
}

TEST(Operators, GivePythonsAnswerWithANumberOnTheLeft) {
  const Tensor x = tensor({2, 4});
  EXPECT_THAT(values_of<float>(2.5 - x), ElementsAre(0.5, -1.5));
  EXPECT_THAT(values_of<float>(5 / x), ElementsAre(2.5, 1.25));
  EXPECT_THAT(values_of<int64_t>(-7 % x), ElementsAre(1, 1));
  EXPECT_THAT(values_of<bool>(3 < x), ElementsAre(false, true));
  EXPECT_THAT(values_of<bool>(2 >= x), ElementsAre(true, false));
  EXPECT_THAT(values_of<int64_t>(~(6 ^ -x)), ElementsAre(7, 5));
}

TEST(Operators, AssignThroughAView) {
  const Tensor x = ones({2, 2});
  x.select(1, 0) += tensor({1.0, 2.0});
  x *= 2;
  EXPECT_THAT(values_of<float>(x), ElementsAre(4, 2, 6, 2));
}

TEST(OutForms, TakeTheOutputFirstAndResizeIt) {
  const Tensor x = tensor({1.0, 4.0});
  const Tensor out = empty({0});
  EXPECT_THAT(values_of<float>(sub_out(out, x, 1, 2)), ElementsAre(-1, 2));
  EXPECT_THAT(values_of<float>(sqrt_out(out, x)), ElementsAre(1, 2));
  EXPECT_THAT(values_of<float>(div_out(out, x, 3, "floor")), ElementsAre(0, 1));
  EXPECT_THAT(values_of<float>(pow_out(out, 2, x)), ElementsAre(2, 16));
  EXPECT_THAT(values_of<float>(clamp_out(out, x, 2, 3)), ElementsAre(2, 3));
  EXPECT_THAT(values_of<float>(where_out(out, x > 2, x, -x)), ElementsAre(-1, 4));
}

TEST(Overlap, IsSeenBetweenStoragesOnOneBuffer) {
  std::array<float, 100> buffer{};
  buffer.fill(1);
  from_blob(buffer.data() + 1, {99}).add_(from_blob(buffer.data(), {99}));
  EXPECT_EQ(std::ranges::count(buffer, 2.0F), 99);
}

TEST(Promotion, RefusesComplex32) {
  EXPECT_THROW(ones({2}, kHalf) * std::complex<double>(0, 1), NotImplementedError);
  EXPECT_EQ(result_type(ones({2}, kHalf), ones({2}, kComplexFloat)), kComplexFloat);
}

}  // namespace
}  // namespace strided
