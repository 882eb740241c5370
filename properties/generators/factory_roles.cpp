#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/program/elements.hpp"
#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

Value data(Draw& draw) {
  Dice& dice = draw.dice;
  Ints sizes(dice.between(0, 3));
  for (int64_t& size : sizes) size = dice.between(1, 3);
  if (!sizes.empty() && dice.one_in(10)) sizes.back() = 0;
  const auto* dtype = draw.argument<DType>("dtype");
  std::vector<Number> items =
      draw_elements(dice, dtype ? *dtype : draw.bench.dtype(), product_of(sizes));
  // Numbers of mixed kinds decide the dtype, or are converted to it.
  if (!items.empty() && dice.one_in(3)) {
    const int64_t position = dice.below(std::ssize(items));
    items[position] = draw_number(dice);
  }
  return Data{std::move(sizes), std::move(items)};
}

/// Dense in some order, or with gaps, or overlapping; a size-1 dim gets any stride.
Value new_strides(Draw& draw) {
  Dice& dice = draw.dice;
  const Ints& sizes = *draw.argument<Ints>("size");
  Ints strides(sizes.size());
  const bool is_dense = dice.one_in(2) || product_of(sizes) > 1000 || sizes.size() > 8;
  int64_t next = 1;
  for (const int64_t d : dice.permutation(std::ssize(sizes))) {
    if (!is_dense) next += dice.between(0, 2);
    const bool is_odd = sizes[d] <= 1 ? dice.one_in(2) : !is_dense && dice.one_in(8);
    strides[d] = is_odd ? dice.among({0, 1, 2, 7, 99}) : next;
    next *= std::max<int64_t>(sizes[d], 1);
  }
  return strides;
}

Number small_term(Dice& dice, int64_t low, int64_t high) {
  const int64_t whole = dice.between(low, high);
  if (dice.percent(70)) return whole;
  return static_cast<double>(whole) + dice.among({0.0, 0.5, 0.1, 0.75});
}

Value range_step(Draw& draw) {
  const auto* dtype = draw.argument<DType>("dtype");
  if ((!dtype || !is_integral(*dtype)) && draw.dice.one_in(4)) {
    return Number(draw.dice.among({0.5, 0.1, -0.25, 1e-3}));
  }
  return draw.dice.one_in(3) ? small_term(draw.dice, -4, -2) : small_term(draw.dice, 1, 4);
}

Value range_end(Draw& draw) {
  const Number* start = draw.argument<Number>("start");
  const Number* step = draw.argument<Number>("step");
  const int64_t terms = draw_shape(draw.dice, 1)[0];
  const double end =
      (start ? as_double(*start) : 0) + (step ? as_double(*step) : 1) * static_cast<double>(terms);
  if (draw.dice.percent(70) && end == std::trunc(end)) return Number(static_cast<int64_t>(end));
  return Number(end + (terms > 0 ? draw.dice.among({0.0, 0.3}) : 0));
}

}  // namespace

void add_factory_roles(std::vector<Role>& roles) {
  roles.insert(roles.end(),
               {{"data", data},
                {"new-shape",
                 [](Draw& draw) -> Value { return draw_shape(draw.dice, draw_rank(draw.dice)); }},
                {"new-strides", new_strides},
                {"range-start", [](Draw& draw) -> Value { return small_term(draw.dice, -9, 300); }},
                {"range-end", range_end},
                {"range-step", range_step}});
}

}  // namespace stridecheck
