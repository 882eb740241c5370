#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "properties/rules/accumulation.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

/// The elements of `self` that go into each total, in row-major order of both.
std::vector<std::vector<Number>> groups_of(const Call& call) {
  const TensorState& self = call.self();
  std::span<const int64_t> dims;
  if (const auto* one = call.step.find<int64_t>("dim")) dims = {one, 1};
  if (const auto* several = call.step.find<Ints>("dim")) dims = *several;
  Ints strides(self.rank());
  int64_t count = 1;
  for (int64_t d = self.rank() - 1; d >= 0 && !dims.empty(); --d) {
    const auto names_it = [&](int64_t dim) { return dim == d || dim == d - self.rank(); };
    if (std::ranges::none_of(dims, names_it))
      strides[d] = std::exchange(count, count * self.sizes[d]);
  }
  std::vector<std::vector<Number>> groups(count);
  const std::vector<Number> values = values_of(self);
  const Ints places = cells_of(self.sizes, strides, 0);
  for (size_t i = 0; i < values.size(); ++i) groups[places[i]].push_back(values[i]);
  return groups;
}

/// The lines along `dim` of a result that keeps that dim.
struct LinePlaces {
  int64_t length = 1;
  int64_t inner = 1;

  explicit LinePlaces(const Call& call) {
    const Ints& sizes = call.output()->sizes;
    if (sizes.empty()) return;
    const int64_t dim = (*call.step.find<int64_t>("dim") + std::ssize(sizes)) % std::ssize(sizes);
    length = sizes[dim];
    for (size_t d = dim + 1; d < sizes.size(); ++d) inner *= sizes[d];
  }

  /// Which of `groups_of` a row-major position lies in.
  int64_t line(int64_t position) const {
    return position / (length * inner) * inner + position % inner;
  }
};

Tolerance sum_tolerance(const Call& call, int32_t /*item*/) {
  const DType dtype = call.output()->dtype;
  if (is_integral(dtype)) return nullptr;
  const bool averages = call.step.op->name == "mean";
  return [=, groups = groups_of(call)](int64_t position, const Number& expected,
                                       const Number& actual) {
    const FloatFormat format(dtype);
    const auto count = static_cast<double>(groups[position].size());
    double reach = 0;
    for (const Number& term : groups[position]) reach += finite_size(term);
    const double scale = averages ? reach / std::max(count, 1.0) : reach;
    const double bound =
        (count * FloatFormat::of_accumulator(dtype).epsilon + format.epsilon) * scale +
        format.epsilon * format.least_normal;
    return totals_agree(expected, actual, dtype, bound, reach);
  };
}

Tolerance product_tolerance(const Call& call, int32_t /*item*/) {
  const DType dtype = call.output()->dtype;
  if (is_integral(dtype)) return nullptr;
  const bool drops_imaginary = !is_complex(dtype);
  return [=, groups = groups_of(call)](int64_t position, const Number& expected,
                                       const Number& actual) {
    const FloatFormat format(dtype);
    // The largest and the least that the product of some factors, zeros aside, can be.
    double most = 1;
    double least = 1;
    for (const Number& factor : groups[position]) {
      const double size =
          drops_imaginary ? std::abs(as_double(factor)) : std::abs(as_complex(factor));
      if (size != 0 && (std::isfinite(size) || is_finite(factor)))
        (size > 1 ? most : least) *= size;
    }
    const auto roundings = static_cast<double>(groups[position].size()) * (drops_imaginary ? 1 : 3);
    const double drift = std::expm1(roundings * format.epsilon);
    // A partial product that underflows is off by up to the least subnormal, which then grows.
    const bool may_underflow = least < format.least_normal * (1 + drift);
    const double lost = may_underflow ? roundings * format.epsilon * format.least_normal * most : 0;
    // An infinite factor makes NaN of a partial product that has become 0.
    if (may_underflow && !is_finite(expected) && !is_finite(actual)) return true;
    const double size = finite_size(expected);
    return totals_agree(expected, actual, dtype, (size > 0 ? drift * size : 0) + lost,
                        most * (1 + drift));
  };
}

bool equal_values(const Number& first, const Number& second) {
  return identical(first, second) || first == second;
}

Tolerance either_zero(const Call& /*call*/, int32_t /*item*/) {
  return [](int64_t, const Number& expected, const Number& actual) { return expected == actual; };
}

Tolerance softmax_tolerance(const Call& call, int32_t /*item*/) {
  const LinePlaces places(call);
  const FloatFormat format(call.output()->dtype);
  const FloatFormat wide = FloatFormat::of_accumulator(call.output()->dtype);
  const double relative = static_cast<double>(places.length + 8) * wide.epsilon + format.epsilon;
  const double absolute = std::max(wide.least_normal, format.epsilon * format.least_normal);
  return [=](int64_t, const Number& expected, const Number& actual) {
    return within(expected, actual, relative * as_double(expected) + absolute);
  };
}

/// The `k` largest or smallest values of a line.
class TopSet {
 public:
  TopSet(const std::vector<Number>& line, int64_t k, bool largest)
      : left_(line.begin(), line.end()) {
    while (std::ssize(left_) > k) left_.erase(largest ? left_.begin() : std::prev(left_.end()));
  }

  /// Takes `value` out, if it is still there.
  bool take(const Number& value) { return !left_.extract(value).empty(); }

 private:
  /// NaN is the largest value.
  struct IsBelow {
    bool operator()(const Number& a, const Number& b) const {
      const auto is_nan = [](const Number& x) { return std::isnan(as_double(x)); };
      if (const auto* whole = std::get_if<int64_t>(&a)) return *whole < std::get<int64_t>(b);
      return !is_nan(a) && (is_nan(b) || as_double(a) < as_double(b));
    }
  };

  std::multiset<Number, IsBelow> left_;
};

Tolerance order_tolerance(const Call& call, int32_t item) {
  const auto is = [&](std::string_view name, bool value) {
    const auto* flag = call.step.find<bool>(name);
    return flag && *flag == value;
  };
  if (is("stable", true)) return nullptr;
  const bool are_indices = item == 1 || call.step.op->name == "argsort";
  const bool in_any_order = is("sorted", false);
  const bool largest = is("largest", true);
  return [=, places = LinePlaces(call), lines = groups_of(call),
          used = std::set<std::pair<int64_t, int64_t>>(), tops = std::map<int64_t, TopSet>()](
             int64_t position, const Number& expected, const Number& actual) mutable {
    const int64_t which = places.line(position);
    const std::vector<Number>& line = lines[which];
    if (are_indices) {
      const int64_t index = std::get<int64_t>(actual);
      if (index < 0 || index >= std::ssize(line) || !used.emplace(which, index).second)
        return false;
    }
    const auto value = [&](const Number& number) {
      return are_indices ? line[std::get<int64_t>(number)] : number;
    };
    if (!in_any_order) return equal_values(value(expected), value(actual));
    return tops.try_emplace(which, line, places.length, largest).first->second.take(value(actual));
  };
}

}  // namespace

void add_reduction_rules(RuleBook& book) {
  book.values.insert(
      book.values.end(),
      {{"sum",
        "Integers exactly; n floats within n eps sum(|x|), with float32's eps and one more "
        "rounding for 16-bit floats, since LibTorch's order of adding follows the layout and the "
        "CPU. Where "
        "a partial sum can overflow, a result need not be finite.",
        sum_tolerance},
       {"product",
        "Integers exactly; n floats within n eps of the product (3 n eps if complex), since "
        "LibTorch rounds each partial product, in an order that follows the layout and the CPU. "
        "Those may underflow or overflow where some order allows it.",
        product_tolerance},
       {"extreme", "Equal, as LibTorch's choice between 0 and -0 follows the layout.", either_zero},
       {"softmax",
        "Within (n + 8) eps for lines of n, and one more rounding for 16-bit floats, since "
        "LibTorch's exp and its order of adding follow the dim and the CPU. Subnormals may be 0.",
        softmax_tolerance},
       {"order",
        "With stable=True, bit for bit. Otherwise LibTorch orders ties as its algorithm happens "
        "to, so values must be equal, and indices distinct and pointing at equal values; with "
        "sorted=False, in any order.",
        order_tolerance}});
}

}  // namespace stridecheck
