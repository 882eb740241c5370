// Reductions, ops along a dim and matrix products against plain loops. The elements are small
// integers, so every order of adding gives the same total and results compare exactly.
#include <cmath>
#include <complex>
#include <limits>
#include <strided/strided.hpp>

#include "core/require.hpp"
#include "kernels/matrix.hpp"
#include "tests/kernels/buffers.hpp"

namespace strided::kernels {
namespace {

using Numbers = std::vector<double>;
using Complex = std::complex<double>;

constexpr std::array kRealDTypes{kChar, kShort, kInt, kLong, kHalf, kBFloat16, kFloat, kDouble};

/// The elements in row-major order.
template <class T = double>
std::vector<T> values(const Tensor& tensor) {
  const Tensor dense = tensor.to(kScalarTypeOf<T>).contiguous();
  return {dense.data_ptr<T>(), dense.data_ptr<T>() + dense.numel()};
}

/// The numbers as `dtype` rounds them.
template <class T>
std::vector<T> rounded(const std::vector<T>& numbers, ScalarType dtype) {
  const Tensor exact = empty({std::ssize(numbers)}, kScalarTypeOf<T>);
  std::ranges::copy(numbers, exact.data_ptr<T>());
  return values<T>(exact.to(dtype));
}

std::vector<Numbers> lines_of(const Tensor& tensor, int64_t dim) {
  const Numbers all = values(tensor.movedim(dim, -1));
  std::vector<Numbers> lines;
  for (auto at = all.begin(); at != all.end(); at += tensor.size(dim)) {
    lines.emplace_back(at, at + tensor.size(dim));
  }
  return lines;
}

class Reductions : public OnEveryTarget {
 protected:
  /// In a random layout, with parts from `-most` to `most`.
  Tensor input(const Ints& sizes, ScalarType dtype, int64_t most) {
    const Ints strides = draws.strides(sizes, /*may_repeat=*/true);
    int64_t cells = 1;
    for (size_t d = 0; d < sizes.size(); ++d) cells += (sizes[d] - 1) * strides[d];
    const Tensor parts = empty({cells, 2}, kDouble);
    std::generate_n(parts.data_ptr<double>(), 2 * cells,
                    [&] { return static_cast<double>(draws.below(2 * most + 1) - most); });
    const Tensor numbers = isComplexType(dtype) ? view_as_complex(parts) : parts.select(1, 0);
    return numbers.to(dtype).contiguous().as_strided(sizes, strides);
  }

  /// Calls `check(x, dim)` on many small inputs, and on some that are shared among threads.
  void on_inputs(ArrayRef<ScalarType> dtypes, int64_t most, const auto& check) {
    const std::vector<Ints> large{{140'001}, {3, 47'000}, {30, 70, 65}};
    for (size_t round = 0; round < 60 && !HasFailure(); ++round) {
      const bool is_large = round < large.size();
      Ints sizes = is_large ? large[round] : draws.sizes(3000);
      if (sizes.empty()) sizes = {1};
      const Tensor x =
          input(sizes, is_large ? kFloat : dtypes[draws.below(std::ssize(dtypes))], most);
      const int64_t dim = draws.below(x.dim());
      SCOPED_TRACE(fmt::format("{} {} {}, dim {}", x.scalar_type(), x.sizes(), x.strides(), dim));
      check(x, dim);
    }
  }

  Draws draws{static_cast<uint64_t>(std::get<0>(GetParam()) + std::get<1>(GetParam()))};
};

TEST_P(Reductions, TotalsAndExtremes) {
  on_inputs(kRealDTypes, 9, [](const Tensor& x, int64_t dim) {
    Numbers sums;
    Numbers least;
    Numbers first_largest;
    Numbers all;
    for (const Numbers& line : lines_of(x, dim)) {
      sums.push_back(std::accumulate(line.begin(), line.end(), 0.0));
      least.push_back(std::ranges::min(line));
      first_largest.push_back(static_cast<double>(std::ranges::max_element(line) - line.begin()));
      all.push_back(std::ranges::count(line, 0.0) == 0 ? 1 : 0);
    }
    const ScalarType total = x.sum().scalar_type();
    EXPECT_EQ(values(x.sum(dim)), rounded(sums, total));
    EXPECT_EQ(values(x.sum()), rounded(Numbers{std::reduce(sums.begin(), sums.end())}, total));
    EXPECT_EQ(values(x.amin(dim)), least);
    EXPECT_EQ(values(x.argmax(dim)), first_largest);
    EXPECT_EQ(values(x.all(dim)), all);
  });
}

TEST_P(Reductions, RowsWithGapsGoIntoOneTotal) {
  for (const ScalarType dtype : {kChar, kLong, kHalf, kFloat, kDouble, kComplexFloat}) {
    for (const int64_t width : {3, 8, 11, 16, 37, 70, 150}) {
      SCOPED_TRACE(fmt::format("{} in rows of {}", dtype, width));
      const Tensor x = input({3, 130, 160}, dtype, 1).contiguous().narrow(2, 1, width);
      const Tensor dense = x.contiguous().view({3, -1});
      EXPECT_EQ(values<Complex>(x.sum()), values<Complex>(dense.sum()));
      EXPECT_EQ(values<Complex>(x.sum({1, 2})), values<Complex>(dense.sum(1)));
      if (x.is_complex()) continue;
      x.fill_(1)[-1][-1][-1].fill_(5);
      EXPECT_EQ(x.prod().item<double>(), 5);
      EXPECT_EQ(values(x.amax({1, 2})), Numbers({1, 1, 5}));
    }
  }
}

TEST_P(Reductions, ShortRowsThatFollowEachOtherAreReadAsOne) {
  for (const ScalarType dtype : {kByte, kLong, kBFloat16, kFloat, kComplexDouble}) {
    for (const Ints& sizes : {Ints{2, 9001, 3}, Ints{3, 1300, 31}}) {
      const Tensor x = input(sizes, dtype, 1).contiguous();
      const Tensor turned = x.mT().contiguous();
      EXPECT_EQ(values<Complex>(x.sum(1)), values<Complex>(turned.sum(2)));
      if (!x.is_complex()) {
        EXPECT_EQ(values(x.amin(1)), values(turned.amin(2)));
      }
    }
  }
}

// A sum is off by its last rounding alone, however long.
TEST_P(Reductions, LongFloatSumsDoNotDrift) {
  const Tensor x = (arange(1 << 20, kDouble).sin() + 1.5).to(kFloat).view({-1, 32});
  for (const Ints& dims : {Ints{0}, Ints{0, 1}}) {
    const Tensor errors = x.sum(dims).to(kDouble) / x.to(kDouble).sum(dims) - 1;
    EXPECT_LE(errors.abs().max().item<double>(), 1.001 * 0x1p-24);
  }
}

TEST_P(Reductions, NoPartialTotalOfFloatsOverflows) {
  for (const int64_t run : {1, 2, 4, 8, 16, 32, 64}) {
    const auto halves = [&](double first, double second) {
      return cat({full({run, 64}, first), full({run, 64}, second)});
    };
    for (const Tensor& x : {halves(3e38, -3e38), halves(3e38, -3e38).t().contiguous().t()}) {
      EXPECT_EQ(x.sum().item<double>(), 0) << run;
      EXPECT_TRUE(x.sum(0).eq(0).all().item<bool>()) << run;
    }
    if (run > 8) continue;
    EXPECT_TRUE(halves(0x1p100, 0x1p-100).prod(0).eq(1).all().item<bool>()) << run;
  }
}

TEST_P(Reductions, ComplexSumsAreTheSumsOfTheirParts) {
  on_inputs({kComplexFloat, kComplexDouble}, 9, [](const Tensor& x, int64_t dim) {
    if (!x.is_complex()) return;
    EXPECT_EQ(values(view_as_real(x.sum(dim))), values(view_as_real(x).sum(dim)));
  });
}

TEST_P(Reductions, ComplexProductsOfUnitsAreExact) {
  on_inputs({kDouble}, 1, [](const Tensor& turns, int64_t dim) {
    const auto power_of_i = [](const Tensor& n) {
      return tensor({Complex(1, 0), Complex(0, 1), Complex(-1, 0), Complex(0, -1)})
          .take(n.to(kLong) % 4);
    };
    for (const ScalarType dtype : {kComplexFloat, kComplexDouble}) {
      const Tensor x = empty_like(turns, dtype).copy_(power_of_i(turns));
      EXPECT_EQ(values<Complex>(x.prod(dim)), values<Complex>(power_of_i(turns.sum(dim))));
    }
  });
}

TEST_P(Reductions, OneNaNAnywhereIsTheExtreme) {
  for (int64_t place = 0; place < 150; ++place) {
    // Short lines are taken side by side.
    const Tensor x = zeros({place < 30 ? 30 : 150, 20});
    x[-1].fill_(std::numeric_limits<double>::quiet_NaN());
    x[place].fill_(std::numeric_limits<double>::quiet_NaN());
    for (const Tensor& laid_out : {x, x.t().contiguous().t()}) {
      ASSERT_TRUE(laid_out.amax(0).isnan().all().item<bool>());
      ASSERT_EQ(values(laid_out.argmin(0)), Numbers(20, static_cast<double>(place)));
    }
  }
}

TEST_P(Reductions, TheFirstExtremeOfALongVectorIsFoundInAnyPiece) {
  constexpr int64_t kLength = 70'001;
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  for (const int64_t place : {0, 2047, 2048, 40'000, 67'952, 67'953, 69'631, 69'632, 70'000}) {
    for (const double top : {7.0, kNaN}) {
      const Tensor x = zeros({1, 3 * kLength}).slice(1, 0, 3 * kLength, 3);
      x[0][-1].fill_(top);
      x[0][place].fill_(top);
      EXPECT_EQ(x.argmax().item<int64_t>(), place);
      const auto [least, index] = x.neg().min(1);
      EXPECT_EQ(values(index), Numbers{static_cast<double>(place)});
      EXPECT_TRUE(std::isnan(top) ? least.isnan().item<bool>() : least.item<double>() == -top);
    }
  }
}

TEST_P(Reductions, NarrowIntegersAreSummedInInt64) {
  for (const int64_t width : {5, 8, 17, 64, 300}) {
    const Tensor bytes = full({70, 301}, 255, kByte).narrow(1, 0, width);
    const Tensor ints = full({70, 301}, -2'000'000'000, kInt).narrow(1, 0, width);
    for (const auto& [x, each] : {std::pair(bytes, 255.0), std::pair(bytes.view(kBool), 1.0),
                                  std::pair(bytes.view(kChar), -1.0), std::pair(ints, -2e9)}) {
      const double row = each * static_cast<double>(width);
      EXPECT_EQ(values(x.sum()), Numbers{70 * row});
      EXPECT_EQ(values(x.sum(0)), Numbers(width, 70 * each));
      EXPECT_EQ(values(x.sum(1)), Numbers(70, row));
    }
  }
}

TEST_P(Reductions, ResultsThatCrossTheSourcesRowsLandInPlace) {
  for (const Ints& sizes : {Ints{70, 150, 3}, Ints{37, 5, 90, 2}}) {
    const Tensor dense = input(sizes, kFloat, 9).contiguous();
    const Tensor x = dense.transpose(0, -2).contiguous().transpose(0, -2);
    EXPECT_EQ(values(x.sum(-1)), values(dense.sum(-1)));
    EXPECT_EQ(values(x.argmax(-1)), values(dense.argmax(-1)));
    EXPECT_EQ(values(std::get<0>(x.min(-1))), values(dense.amin(-1)));
  }
}

TEST_P(Reductions, ThreadsCopyTheirOwnColumns) {
  const Tensor x = input({1400, 112}, kDouble, 9).contiguous().t();
  EXPECT_EQ(values(x.cumsum(0)), values(x.contiguous().cumsum(0)));
}

TEST_P(Reductions, TotalsDoNotDependOnTheNumberOfThreads) {
  const int threads = get_num_threads();
  const Tensor x = arange(600'000, kDouble).sin().view({-1, 3, 500});
  for (const Ints& dims : {Ints{0}, Ints{2}, Ints{0, 2}, Ints{0, 1, 2}}) {
    set_num_threads(1);
    const Numbers alone = values(x.sum(dims));
    set_num_threads(threads);
    EXPECT_EQ(values(x.sum(dims)), alone);
  }
  // Here threads cut the short rows themselves.
  const Tensor pixels = arange(3 * 8000 * 23, kDouble).sin().view({3, 8000, 23});
  set_num_threads(1);
  const Numbers alone = values(pixels.sum(1));
  set_num_threads(threads);
  EXPECT_EQ(values(pixels.sum(1)), alone);
}

TEST_P(Reductions, RunningSums) {
  on_inputs(kRealDTypes, 9, [](const Tensor& x, int64_t dim) {
    Numbers expected;
    for (const Numbers& line : lines_of(x, dim)) {
      std::partial_sum(line.begin(), line.end(), std::back_inserter(expected));
    }
    const Tensor sums = x.cumsum(dim);
    EXPECT_EQ(values(sums.movedim(dim, -1)), rounded(expected, sums.scalar_type()));
  });
}

TEST_P(Reductions, ALoneLongLineIsStagedInPieces) {
  const Tensor counts = arange(20'001, kInt);
  EXPECT_EQ(values(ones({40'002}, kInt).slice(0, 0, 40'002, 2).cumsum(0, kInt)),
            values(counts + 1));
}

TEST_P(Reductions, LongLinesWithGapsAreSummedWhereTheyLie) {
  const Tensor x = input({3, 4500}, kDouble, 9).contiguous().slice(1, 1, 4500, 3);
  EXPECT_EQ(values(x.cumsum(1)), values(x.contiguous().cumsum(1)));
}

TEST_P(Reductions, NarrowColumnsAreWidenedInTiles) {
  const Tensor x = input({2, 300, 530}, kHalf, 3);
  EXPECT_EQ(values(x.cumsum(1)), values(x.to(kFloat).cumsum(1).to(kHalf)));
  EXPECT_EQ(values(x.softmax(1)), values(x.to(kFloat).softmax(1).to(kHalf)));
}

TEST_P(Reductions, Softmax) {
  on_inputs({kFloat, kDouble}, 9, [](const Tensor& x, int64_t dim) {
    const Numbers actual = values(x.softmax(dim).movedim(dim, -1));
    auto next = actual.begin();
    double worst = 0;
    for (const Numbers& line : lines_of(x, dim)) {
      long double total = 0;
      for (const double item : line) total += std::exp(item);
      for (const double item : line) {
        const auto error = static_cast<double>(std::abs(*next++ * total / std::exp(item) - 1));
        if (!(error <= worst) && !std::isnan(worst)) worst = error;
      }
    }
    EXPECT_LT(worst, x.scalar_type() == kFloat ? 1e-6 : 1e-14);
  });
}

TEST_P(Reductions, SortAndTopkAreStable) {
  on_inputs(kRealDTypes, 100, [&](const Tensor& x, int64_t dim) {
    const bool descending = draws.one_in(2);
    const int64_t share = x.size(dim) > 10'000 ? 32 : 1 + draws.below(8);
    const int64_t k = 1 + draws.below(std::max<int64_t>(x.size(dim) / share, 1));
    Numbers expected;
    for (const Numbers& line : lines_of(x, dim)) {
      Ints order(line.size());
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
        return descending ? line[a] > line[b] : line[a] < line[b];
      });
      expected.insert(expected.end(), order.begin(), order.end());
    }
    const auto [sorted, indices] = x.sort(dim, descending);
    ASSERT_EQ(values(indices.movedim(dim, -1)), expected);
    EXPECT_EQ(values(sorted), values(x.gather(dim, indices)));
    EXPECT_EQ(values(std::get<1>(x.topk(k, dim, descending))), values(indices.narrow(dim, 0, k)));
  });
}

TEST_P(Reductions, WideKeysSortStablyHoweverTheyCluster) {
  for (const int64_t length : {17, 257, 3000, 50'000}) {
    for (const int64_t most_shift : {1, 40, 64}) {
      const Tensor x = empty({length}, kLong);
      auto* keys = x.data_ptr<int64_t>();
      for (int64_t i = 0; i < length; ++i) {
        keys[i] = i > 0 && draws.one_in(4)
                      ? keys[draws.below(std::min<int64_t>(i, 50))]
                      : static_cast<int64_t>(draws.bits()) >> draws.below(most_shift);
      }
      Ints order(length);
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(),
                       [&](int64_t a, int64_t b) { return keys[a] < keys[b]; });
      ASSERT_EQ(values<int64_t>(x.argsort(0)), order) << length << ", " << most_shift;
    }
  }
}

TEST_P(Reductions, EqualSeesOneDifferenceAnywhere) {
  on_inputs(kRealDTypes, 9, [&](const Tensor& x, int64_t /*dim*/) {
    const Tensor copy = x.clone(MemoryFormat::Contiguous);
    EXPECT_TRUE(x.equal(copy));
    copy.view({-1})[draws.below(x.numel())].add_(1);
    EXPECT_FALSE(x.equal(copy));
  });
}

std::vector<Complex> plain_product(const Tensor& left, const Tensor& right) {
  const std::vector<Complex> a = values<Complex>(left);
  const std::vector<Complex> b = values<Complex>(right);
  const int64_t rows = left.size(1);
  const int64_t depth = left.size(2);
  const int64_t columns = right.size(2);
  std::vector<Complex> product(left.size(0) * rows * columns);
  for (int64_t i = 0; i < std::ssize(product); ++i) {
    const Complex* row = &a[i / columns * depth];
    const Complex* column = &b[i / columns / rows * depth * columns + i % columns];
    for (int64_t k = 0; k < depth; ++k) product[i] += row[k] * column[k * columns];
  }
  return product;
}

TEST_P(Reductions, MatrixProductsWithAndWithoutACblas) {
  constexpr std::array kDTypes{kChar,     kShort, kInt,    kLong,         kHalf,
                               kBFloat16, kFloat, kDouble, kComplexFloat, kComplexDouble};
  constexpr std::array kSides{1, 1, 2, 3, 4, 5, 8, 9, 17, 33, 53, 70, 131, 261};
  for (int round = 0; round < 150; ++round) {
    const auto side = [&] { return int64_t{kSides[draws.below(kSides.size())]}; };
    // The first is large enough to share among threads.
    const auto [rows, depth, columns] =
        round == 0 ? ProductShape{70, 131, 70} : ProductShape{side(), side(), side()};
    if (round > 0 && rows * depth * columns > 80'000) continue;
    const int64_t batch = 1 + draws.below(3);
    const ScalarType dtype = round == 0 ? kInt : kDTypes[draws.below(kDTypes.size())];
    const Tensor left = input({batch, rows, depth}, dtype, 3);
    const Tensor right = input({batch, depth, columns}, dtype, 3);
    SCOPED_TRACE(fmt::format("{} {} {} by {} {}", dtype, left.sizes(), left.strides(),
                             right.sizes(), right.strides()));
    const std::vector<Complex> expected = plain_product(left, right);
    const Tensor product = left.matmul(right);
    ASSERT_EQ(values<Complex>(product), rounded(expected, dtype));
    if (dtype != product_dtype(dtype)) continue;

    // What a build with no CBLAS runs, here adding to the first product.
    const auto first_of = [](const Tensor& matrices) {
      return Matrix{static_cast<std::byte*>(matrices.data_ptr()), matrices.stride(1),
                    matrices.stride(2)};
    };
    const Tensor doubled = product[0] * 2;
    multiply_by_loops({dtype,
                       {rows, depth, columns},
                       first_of(product).data,
                       first_of(left),
                       first_of(right),
                       true});
    ASSERT_EQ(values<Complex>(product[0]), values<Complex>(doubled));
  }
}

TEST_P(Reductions, NarrowProductsAreMadeInPieces) {
  for (const auto& [batch, shape] :
       {std::pair(1, ProductShape{2, 9000, 3}), std::pair(1, ProductShape{1100, 2, 260}),
        std::pair(70, ProductShape{60, 3, 70}), std::pair(2, ProductShape{520, 2, 260})}) {
    const Tensor left = input({batch, shape.rows, shape.depth}, kShort, 3);
    const Tensor right = input({batch, shape.depth, shape.columns}, kShort, 3);
    const auto expected = rounded(plain_product(left, right), kShort);
    ASSERT_EQ(values<Complex>(left.matmul(right.squeeze(0))), expected);
    const Tensor bias = input({shape.columns}, kShort, 3);
    ASSERT_EQ(values(linear(left[0], right[0].t(), bias)), values(left[0].mm(right[0]) + bias));
  }
}

/// Multiplies each of the two matrices as it lies in rows, and in columns.
void expect_products_in_every_order(const Tensor& left, const Tensor& right) {
  SCOPED_TRACE(fmt::format("{} {} by {}", left.scalar_type(), left.sizes(), right.sizes()));
  const auto expected =
      rounded(plain_product(left.unsqueeze(0), right.unsqueeze(0)), left.scalar_type());
  for (const Tensor& a : {left.contiguous(), left.t().contiguous().t()}) {
    for (const Tensor& b : {right.contiguous(), right.t().contiguous().t()}) {
      EXPECT_EQ(values<Complex>(a.mm(b)), expected);
    }
  }
}

TEST_P(Reductions, ThinProductsReadNarrowElementsAsTheyLie) {
  for (const ScalarType dtype : {kChar, kShort, kInt, kHalf, kBFloat16}) {
    for (const auto [rows, depth, columns] :
         {ProductShape{1, 203, 1}, {3, 131, 4}, {1, 70, 37}, {37, 70, 1}, {1, 66, 8300}}) {
      if (columns > 1000 && dtype != kChar) continue;
      expect_products_in_every_order(input({rows, depth}, dtype, 3),
                                     input({depth, columns}, dtype, 3));
    }
  }
}

TEST_P(Reductions, OperandsWithGapsAreCopiedInPieces) {
  const auto stepped = [&](const Ints& sizes, ScalarType dtype) {
    Ints doubled = sizes;
    doubled.push_back(2);
    return input(doubled, dtype, 3).contiguous().select(-1, 0);
  };
  for (const ScalarType dtype : {kLong, kBFloat16, kFloat}) {
    for (const auto& [batch, shape] :
         {std::pair(1, ProductShape{1, 500, 40}), std::pair(1, ProductShape{2100, 70, 1}),
          std::pair(130, ProductShape{16, 66, 5}), std::pair(5, ProductShape{30, 9, 20})}) {
      const Tensor left = stepped({batch, shape.rows, shape.depth}, dtype);
      const Tensor right = stepped({batch, shape.depth, shape.columns}, dtype);
      EXPECT_EQ(values<Complex>(left.bmm(right)), rounded(plain_product(left, right), dtype));
    }
  }
}

TEST_P(Reductions, BFloat16ProductsAreRoundedOnce) {
  // Several blocks of rows, several panels, and both ways of sharing among threads.
  for (const auto [rows, depth, columns] :
       {ProductShape{7, 41, 19}, {490, 275, 9}, {5, 2100, 70}, {70, 64, 130}, {130, 64, 70}}) {
    const Tensor left = input({rows, depth}, kBFloat16, 9);
    const Tensor right = input({depth, columns}, kBFloat16, 9);
    expect_products_in_every_order(left, right);
    const Tensor bias = input({columns}, kBFloat16, 9);
    EXPECT_EQ(values(linear(left, right.t(), bias)),
              values((left.to(kFloat).mm(right.to(kFloat)) + bias).to(kBFloat16)));
  }
}

TEST_P(Reductions, BFloat16ProductsKeepSubnormals) {
  for (const int64_t step : {1, 2}) {
    const Tensor x = zeros({40, 40 * step}, kBFloat16).slice(1, 0, 40 * step, step);
    x[-1][-1].fill_(0x1p-90);
    const Tensor scale = eye(40, kBFloat16) * 0x1p-40;
    EXPECT_EQ(x.mm(scale)[-1][-1].item<double>(), 0x1p-130);
    EXPECT_EQ(scale.mm(x)[-1][-1].item<double>(), 0x1p-130);
    const Tensor bias = full({40}, 0x1p-130, kBFloat16);
    EXPECT_EQ(linear(zeros_like(x), scale, bias)[-1][-1].item<double>(), 0x1p-130);
  }
}

// OpenBLAS warns if it starts threads from within ours.
TEST(Threads, BatchesOfProductsPrintNothing) {
  set_num_threads(2);
  testing::internal::CaptureStderr();
  for (const ScalarType dtype : {kFloat, kDouble, kComplexFloat, kComplexDouble}) {
    for (const auto [rows, depth, columns] : {ProductShape{64, 64, 64},
                                              {32, 32, 32},
                                              {64, 63, 1},
                                              {96, 95, 1},
                                              {200, 200, 1},
                                              {1, 200, 200},
                                              {1, 20'000, 1}}) {
      const int64_t batch = (int64_t{1} << 20) / (rows * depth * columns);
      const Tensor product =
          ones({batch, rows, depth}, dtype).bmm(ones({batch, depth, columns}, dtype));
      EXPECT_TRUE(product.eq(depth).all().item<bool>());
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

INSTANTIATE_TEST_SUITE_P(, Reductions, OnEveryTarget::settings(), OnEveryTarget::name);

}  // namespace
}  // namespace strided::kernels
