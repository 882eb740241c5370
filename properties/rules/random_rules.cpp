// A rule that makes a whole call undefined is asked before it, or else the oracle would draw
// numbers that the subject does not.
#include <algorithm>
#include <cmath>

#include "properties/rules/overflow.hpp"
#include "properties/rules/precision.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

using enum UndefinedRule::Asked;

Tolerance normal_tolerance(const Call& call, int32_t /*item*/) {
  const DType dtype = call.output()->dtype;
  const bool is_narrow = element_size(dtype) == 2;
  const double computed = 32 * epsilon_of(is_narrow ? DType::kFloat32 : dtype);
  const double rounded = is_narrow ? epsilon_of(dtype) : 0;
  return [=](int64_t, const Number& expected, const Number& actual) {
    return within(expected, actual, computed + rounded * std::abs(as_double(expected)));
  };
}

bool low_end_rounds_past_int64(const Call& call) {
  const auto* low = call.step.find<int64_t>("low");
  const auto* named = call.step.find<DType>("dtype");
  const TensorState* self = call.operand("self");
  const DType dtype = named ? *named : (self ? self->dtype : DType::kInt64);
  if (!low || *low >= *call.step.find<int64_t>("high")) return false;
  return is_floating(dtype) && dtype != DType::kFloat16 &&
         *low > kMaxInt - static_cast<int64_t>(0x1p62 * epsilon_of(dtype)) + 1;
}

bool permutation_rounds(const Call& call) {
  const auto* dtype = call.step.find<DType>("dtype");
  return dtype && *dtype == DType::kBFloat16 && *call.step.find<int64_t>("n") > 257;
}

}  // namespace

void add_random_rules(RuleBook& book) {
  book.values.push_back(
      {"normal-draw",
       "The same draws, within 32 eps (of float32 for the 16-bit floats, and then one rounding): "
       "LibTorch's angle differs in its last bit between processors, and is scaled by up to 8.6.",
       normal_tolerance});

  book.undefined.insert(
      book.undefined.end(),
      {{"randint-overflow",
        "In a float dtype, a low end above the last float below 2^63 wraps, and the numbers fall "
        "outside the range.",
        {"randint", "randint_like"},
        Undefined::kCall,
        kBefore,
        low_end_rounds_past_int64},
       {"randperm-rounds",
        "Past 257, bfloat16 rounds different numbers to one, so the result is no permutation.",
        {"randperm"},
        Undefined::kCall,
        kBefore,
        permutation_rounds}});
}

}  // namespace stridecheck
