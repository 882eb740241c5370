#include <algorithm>
#include <utility>

#include "properties/rules/accumulation.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

using enum UndefinedRule::Asked;

/// An operand's elements by their sizes, and which run of them goes into each result.
struct Factor {
  std::vector<double> sizes;
  Ints starts;
  int64_t step = 0;

  /// Sums run along `depth_dim`. The other dims are the result's last, but for the one at
  /// `absent`, counted from the end, which is the other operand's.
  Factor(const TensorState& operand, int64_t depth_dim, const Ints& result,
         std::optional<int64_t> absent) {
    for (const Number& value : values_of(operand)) sizes.push_back(finite_size(value));
    Ints strides;
    int64_t stride = 1;
    for (int64_t d = operand.rank() - 1; d >= 0; stride *= operand.sizes[d--]) {
      if (d == depth_dim) {
        step = stride;
      } else {
        strides.push_back(operand.sizes[d] == 1 ? 0 : stride);
      }
    }
    if (absent && *absent <= std::ssize(strides)) strides.insert(strides.begin() + *absent, 0);
    strides.resize(result.size());
    std::ranges::reverse(strides);
    starts = cells_of(result, strides, 0);
  }

  double term(int64_t position, int64_t k) const { return sizes[starts[position] + k * step]; }
};

const TensorState& argument(const Call& call, size_t position) {
  return call[std::get<Ref>(call.step.arguments[position])];
}

Tolerance dot_product_tolerance(const Call& call, int32_t /*item*/) {
  const TensorState& result = *call.output();
  const DType dtype = result.dtype;
  if (is_integral(dtype)) return nullptr;
  const TensorState& left = argument(call, 0);
  const TensorState& right = argument(call, 1);
  const int64_t depth = left.sizes.back();
  const bool has_columns = right.rank() > 1;
  const int64_t right_depth_dim = right.rank() - (has_columns && !call.operand("weight") ? 2 : 1);
  const Factor rows(left, left.rank() - 1, result.sizes,
                    has_columns ? std::optional(0) : std::nullopt);
  const Factor columns(right, right_depth_dim, result.sizes,
                       left.rank() > 1 ? std::optional(has_columns ? 1 : 0) : std::nullopt);
  std::vector<Number> biases;
  if (const TensorState* bias = call.operand("bias")) {
    Ints sizes = result.sizes;
    sizes.insert(sizes.begin(), std::max<int64_t>(bias->rank() - result.rank(), 0), 1);
    if (broadcasts_to(bias->sizes, sizes)) biases = values_of(*bias, sizes);
  }
  return [=](int64_t position, const Number& expected, const Number& actual) {
    const FloatFormat format(dtype);
    const FloatFormat wide = FloatFormat::of_accumulator(dtype);
    double reach = biases.empty() ? 0 : finite_size(biases[position]);
    const auto may_vanish = [&](double size) {
      return dtype == DType::kBFloat16 && size > 0 && size < format.least_normal;
    };
    double lost = 0;
    for (int64_t k = 0; k < depth; ++k) {
      const double a = rows.term(position, k);
      const double b = columns.term(position, k);
      reach += a * b;
      if (!may_vanish(a) && !may_vanish(b)) continue;
      lost += a * b;
      // Times an infinity, it then makes NaN.
      if (!is_finite(expected) && !is_finite(actual)) return true;
    }
    const auto roundings = static_cast<double>(depth + 1) * (is_complex(dtype) ? 2 : 1);
    if (dtype == DType::kBFloat16) lost += 2 * roundings * format.least_normal;
    const double bound = lost + roundings * wide.epsilon * (reach + wide.least_normal) +
                         2 * format.epsilon * (reach + format.least_normal);
    return totals_agree(expected, actual, dtype, bound, reach);
  };
}

/// LibTorch's own kernel takes a batch of products with fewer terms than this.
constexpr double kSmallProduct = 400;

bool vendor_kernel_words_it(const Call& call) {
  if (!call.after->outcome.message.starts_with("expected scalar type")) return false;
  const Ints& left = argument(call, 0).sizes;
  const Ints& right = argument(call, 1).sizes;
  const int64_t rows = left.size() > 1 ? left[left.size() - 2] : 1;
  const int64_t columns = right.size() > 1 ? (call.operand("weight") ? right[0] : right.back()) : 1;
  return static_cast<double>(rows) * static_cast<double>(left.back()) *
             static_cast<double>(columns) >=
         kSmallProduct;
}

}  // namespace

void add_matmul_rules(RuleBook& book) {
  book.values.push_back(
      {"dot-product",
       "Integers exactly; floats within (k + 3) eps sum(|a| |b|) for k terms (twice the terms if "
       "complex), with float32's eps and two more roundings for 16-bit floats, since LibTorch's "
       "kernel and so its order of adding follow the sizes, the layout and the CPU. Where a "
       "partial sum can overflow, a result need not be finite. A bfloat16 subnormal may count as "
       "0, as it does in AVX-512's bfloat16 instructions.",
       dot_product_tolerance});

  book.undefined.push_back(
      {"batched-dtype-wording",
       "For large batches of two dtypes, the message depends on whether the build has MKL and "
       "whether MKL takes the strides, and then names the dtypes the wrong way round.",
       {"matmul", "bmm", "linear"},
       Undefined::kWording,
       kAfter,
       vendor_kernel_words_it});
}

}  // namespace stridecheck
