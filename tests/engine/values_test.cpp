// The parts of the C++ API that programs of ops do not reach.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <strided/strided.hpp>

namespace strided {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Half, EveryValueSurvivesATripThroughFloatAndTiesGoToEven) {
  for (uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const float value = std::bit_cast<Half>(bits);
    ASSERT_EQ(Half(value).x, bits);
    ASSERT_EQ(Half(-value).x, bits | 0x8000);
    const float next =
        bits == 0x7bff ? 65536.0F : float{std::bit_cast<Half>(static_cast<uint16_t>(bits + 1))};
    const float tie = (value + next) / 2;
    ASSERT_EQ(Half(tie).x, bits + bits % 2);
    ASSERT_EQ(Half(std::nextafter(tie, 0.0F)).x, bits);
    ASSERT_EQ(Half(std::nextafter(tie, 1e9F)).x, bits + 1);
  }
  EXPECT_EQ(float{std::bit_cast<Half>(uint16_t{1})}, 0x1p-24F);
  EXPECT_TRUE(std::isnan(float{Half(NAN)}));
}

TEST(BFloat16, RoundsToEvenAndKeepsNaN) {
  EXPECT_EQ(float{BFloat16(1 + 0x1p-8F)}, 1);
  EXPECT_EQ(float{BFloat16(1 + 0x3p-8F)}, 1 + 0x1p-6F);
  EXPECT_TRUE(std::isnan(float{BFloat16(std::bit_cast<float>(0x7f800001))}));
}

TEST(DimVector, KeepsItsItemsPastTheInlineRank) {
  DimVector dims{1, 2, 3, 4, 5, 6};
  dims.insert_at(1, 9);
  DimVector copy = dims;
  DimVector moved = std::move(dims);
  moved.erase_at(0);
  EXPECT_THAT(copy, ElementsAre(1, 9, 2, 3, 4, 5, 6));
  EXPECT_THAT(moved, ElementsAre(9, 2, 3, 4, 5, 6));
  copy = DimVector{7};
  moved = copy;
  EXPECT_THAT(moved, ElementsAre(7));
}

TEST(Literal, NestedBracesGiveTheShapeAndPythonsDType) {
  const Tensor table = tensor({{1, 2, 3}, {4, 5, 6}});
  EXPECT_THAT(table.sizes(), ElementsAre(2, 3));
  EXPECT_EQ(table.scalar_type(), kLong);
  EXPECT_EQ(table[1][2].item<int>(), 6);
  EXPECT_EQ(tensor({1, 2.5}).scalar_type(), kFloat);
  EXPECT_EQ(tensor(true).dim(), 0);
  EXPECT_THAT(tensor({7}).sizes(), ElementsAre(1));
  EXPECT_THAT(tensor({{7}, {8}}).sizes(), ElementsAre(2, 1));
  EXPECT_THAT(tensor(std::vector<float>{1, 2}, kDouble).sizes(), ElementsAre(2));
  EXPECT_THROW(tensor({{1, 2}, {3}}), ValueError);
  EXPECT_THROW(Literal::shaped({2}, {1}), ValueError);
}

/// The result's dtype and bytes, or the error's text.
template <class Data>
std::string outcome_of_tensor(const Data& data, TensorOptions options) {
  try {
    const Tensor made = tensor(data, options);
    const std::string_view bytes(static_cast<const char*>(made.data_ptr()),
                                 made.numel() * made.element_size());
    return fmt::format("{} {}", python_name(made.scalar_type()), bytes);
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Literal, ATypedArrayGivesWhatItsNumbersDoOneByOne) {
  // The last rounds to another float through double than it does directly.
  const Tensor whole = tensor({0L, -1L, -129L, -256L, 255L, 70'000L, (1L << 60) + (1L << 36) + 1});
  const Tensor real = tensor({-0.5, 127.5, 0x1p31, 1e300, std::nan("")}, kDouble);
  for (int type = 0; type <= static_cast<int>(kComplexDouble); ++type) {
    dispatch(static_cast<ScalarType>(type), [&]<class T>(std::type_identity<T>) {
      for (const Tensor& odd :
           cat({whole.to(kScalarTypeOf<T>), real.to(kScalarTypeOf<T>)}).unbind()) {
        for (const size_t count : {0, 600}) {
          const Tensor all = ones({600}, kScalarTypeOf<T>);
          all[555] = odd;
          const ArrayRef<T> array(all.data_ptr<T>(), count);
          // Numbers of two kinds are converted one by one.
          std::vector<Scalar> items(array.begin(), array.end());
          if (count > 0) items[0] = true;
          const Literal mixed(items);
          EXPECT_EQ(outcome_of_tensor(array, {}), outcome_of_tensor(mixed, {}));
          for (int code = 0; code <= static_cast<int>(kComplexDouble); ++code) {
            const auto dtype = static_cast<ScalarType>(code);
            EXPECT_TRUE(outcome_of_tensor(array, dtype) == outcome_of_tensor(mixed, dtype))
                << odd << " to " << python_name(dtype);
          }
        }
      }
    });
  }
}

TEST(Tensor, ACopyOfTheHandleIsTheSameTensor) {
  const Tensor x = zeros({2, 3});
  const std::vector<Tensor> handles{x};
  handles[0].t_();
  EXPECT_THAT(x.sizes(), ElementsAre(3, 2));
}

TEST(Tensor, AViewKeepsItsStorageAlive) {
  const Tensor row = arange(1000).view({10, 100})[9];
  EXPECT_EQ(row[99].item<int64_t>(), 999);
}

TEST(Tensor, MisuseThrowsInsteadOfCrashing) {
  EXPECT_THAT([] { Tensor().dim(); }, ThrowsMessage<RuntimeError>(HasSubstr("undefined tensor")));
  EXPECT_THAT([] { zeros({1}).data_ptr<int>(); },
              ThrowsMessage<RuntimeError>(HasSubstr("Int but found Float")));
  EXPECT_THAT([] { tensor(300).item<uint8_t>(); },
              ThrowsMessage<RuntimeError>(HasSubstr("overflow")));
  EXPECT_THAT([] { empty({int64_t{1} << 50}); },
              ThrowsMessage<RuntimeError>(HasSubstr("can't allocate")));
  EXPECT_THROW(zeros({}).size(0), IndexError);
  EXPECT_THROW(zeros({2}).index({".."}), ValueError);
}

}  // namespace
}  // namespace strided
