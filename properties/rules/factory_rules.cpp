#include <algorithm>
#include <cmath>

#include "properties/rules/overflow.hpp"
#include "properties/rules/precision.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

using enum UndefinedRule::Asked;

struct Range {
  Number start;
  Number end;
  Number step;

  explicit Range(const Step& call)
      : start(argument(call, "start", 0)),
        end(argument(call, "end", 0)),
        step(argument(call, "step", 1)) {}

  static Number argument(const Step& call, std::string_view name, int64_t fallback) {
    const auto* given = call.find<Number>(name);
    if (const auto* flag = given ? std::get_if<bool>(given) : nullptr) return int64_t{*flag};
    return given ? *given : fallback;
  }
};

bool length_overflows(const Call& call) {
  const Range range(call.step);
  const auto* start = std::get_if<int64_t>(&range.start);
  const auto* end = std::get_if<int64_t>(&range.end);
  const auto* step = std::get_if<int64_t>(&range.step);
  const auto* dtype = call.step.find<DType>("dtype");
  if (!start || !end || !step || (dtype && *dtype != DType::kInt64)) return false;
  const Wide span = Wide{*end} - *start;
  return span * *step >= 0 && (overflows(span + *step) || span == kMinInt);
}

bool step_truncates_to_zero(const Call& call) {
  return call.returned() && is_integral(call.output()->dtype) && call.output()->numel() > 0 &&
         std::abs(as_double(Range(call.step).step)) < 1;
}

Tolerance range_tolerance(const Call& call, int32_t /*item*/) {
  const Range range(call.step);
  const double start = std::abs(as_double(range.start));
  const double step = std::abs(as_double(range.step));
  const double epsilon = epsilon_of(call.output()->dtype);
  // The step from the largest float16 to infinity is one more rounding.
  const double top = call.output()->dtype == DType::kFloat16 ? 0x1p16 : HUGE_VAL;
  return [=](int64_t position, const Number& expected, const Number& actual) {
    const auto clamped = [&](const Number& term) { return std::clamp(as_double(term), -top, top); };
    return epsilon > 0 && within(clamped(expected), clamped(actual),
                                 2 * epsilon * (start + step * static_cast<double>(position)));
  };
}

Tolerance any_value(const Call& /*call*/, int32_t /*item*/) {
  return [](int64_t, const Number&, const Number&) { return true; };
}

Tolerance any_value_past_old_end(const Call& call, int32_t /*item*/) {
  const int64_t old_cells = call.self().storage_bytes / element_size(call.self().dtype);
  return
      [old_cells, cells = cells_of(*call.output())](
          int64_t position, const Number&, const Number&) { return cells[position] >= old_cells; };
}

}  // namespace

void add_factory_rules(RuleBook& book) {
  book.values.insert(
      book.values.end(),
      {{"range",
        "Integers exactly; floats within 2 eps (|start| + i |step|), since LibTorch's vector loop "
        "rounds the first term of each vector and then adds to it.",
        range_tolerance},
       {"uninitialised", "Any value.", any_value},
       {"kept", "Bit for bit within the old storage; any value where it grew.",
        any_value_past_old_end}});

  book.undefined.insert(
      book.undefined.end(),
      {{"range-overflow",
        "The length of an int64 range wraps, or its division traps.",
        {"arange"},
        Undefined::kCall,
        kBefore,
        length_overflows},
       {"range-step-zero",
        "A fractional step becomes 0 in an integer dtype, so every term is equal.",
        {"arange"},
        Undefined::kCall,
        kAfter,
        step_truncates_to_zero}});
}

}  // namespace stridecheck
