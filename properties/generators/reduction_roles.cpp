// Operands for reductions and sorts. Ordinary inputs are all different and seldom zero, so they
// would never tie, would make `any` true and `all` false, and would overflow a product.
#include <algorithm>
#include <cmath>

#include "oracle/program/elements.hpp"
#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

using enum Role::Meaning;

/// Larger inputs keep their ordinary elements, as these would be listed in a reproducer.
constexpr int64_t kMostChosenElements = 6'000;
/// Lines of thousands make the kernels tile, halve, or change their algorithm.
constexpr int64_t kMostInLongLines = 65'536;

using Elements = std::vector<Number> (*)(Dice&, DType, int64_t count);

/// The number nearest to `real` that is of the dtype's kind.
Number of_kind(DType dtype, double real) {
  if (dtype == DType::kBool) return real != 0;
  if (!is_integral(dtype)) return real;
  return static_cast<int64_t>(std::round(dtype == DType::kUInt8 ? std::abs(real) : real));
}

/// A few values, each many times.
std::vector<Number> ties(Dice& dice, DType dtype, int64_t count) {
  std::vector<Number> values(dice.between(1, 6));
  for (Number& value : values) value = draw_element(dice, dtype);
  if (is_floating(dtype) && dice.one_in(5)) values.insert(values.end(), {0.0, -0.0});
  std::vector<Number> items(count);
  for (Number& item : items) item = dice.among(values);
  return items;
}

/// In no order, and now and then with the infinities of a mask.
std::vector<Number> scattered(Dice& dice, DType dtype, int64_t count) {
  const double unit = is_integral(dtype) ? 0.25 : dice.among({0.001, 0.013, 0.013, 0.25, 3.0});
  const bool is_masked = is_floating(dtype) && dice.one_in(5);
  std::vector<Number> items(count);
  for (Number& item : items) {
    item = of_kind(dtype, unit * static_cast<double>(dice.between(-500, 500)));
    if (is_masked && dice.one_in(3)) item = -HUGE_VAL;
  }
  return items;
}

/// All zero or none, but for a few.
std::vector<Number> nearly_uniform(Dice& dice, DType dtype, int64_t count) {
  const bool is_zero = dice.one_in(2);
  std::vector<Number> items(count, of_kind(dtype, is_zero ? 0 : 2));
  for (int64_t left = dice.between(0, 3); left > 0; --left) {
    const Number odd = is_zero ? draw_element(dice, dtype) : of_kind(dtype, 0);
    items[dice.below(count)] = odd;
  }
  return items;
}

/// Odd integers, whose product never wraps to 0, or floats of about size 1.
std::vector<Number> near_one(Dice& dice, DType dtype, int64_t count) {
  std::vector<Number> items(count);
  for (Number& item : items) {
    const double real = is_integral(dtype) ? dice.among({1.0, 1.0, -1.0, 3.0, 5.0})
                                           : dice.among({1.0, -1.0, 0.8, 1.25, -0.9, 1.1});
    item = is_complex(dtype) ? std::polar(std::abs(real), real * 2) : of_kind(dtype, real);
  }
  return items;
}

bool is_real(DType dtype) { return !is_complex(dtype); }
bool is_inexact(DType dtype) { return !is_integral(dtype); }

/// Mostly of a `wanted` dtype, and often new, with these elements.
Ref operand(Draw& draw, bool (*wanted)(DType), Elements elements) {
  if (draw.dice.one_in(12)) wanted = nullptr;
  if (draw.dice.percent(55)) return draw.maybe_flipped(draw.pick(0, 99, wanted), wanted);
  Dice& dice = draw.dice;
  const Ints sizes = dice.one_in(16) ? draw_large_shape(dice, dice.between(1, 3), kMostInLongLines)
                                     : draw_shape(dice, draw_rank(dice));
  const DType dtype = draw.bench.dtype(wanted);
  if (product_of(sizes) > kMostChosenElements) return draw.bench.make(sizes, dtype);
  return draw.bench.make(sizes, dtype, [&](int64_t count) { return elements(dice, dtype, count); });
}

/// Often the values of `self` in another layout or dtype, with perhaps one changed a little.
Value near_copy(Draw& draw) {
  const TensorState& self = draw.self();
  if (self.numel() == 0 || self.numel() > kMostChosenElements || draw.dice.one_in(5)) {
    return draw.dice.one_in(2) ? self.ref
                               : draw.partner(self, draw_broadcastable(draw.dice, self.sizes));
  }
  std::vector<Number> items = values_of(self);
  if (draw.dice.one_in(2)) {
    Number& item = items[draw.dice.below(self.numel())];
    const double factor = draw.dice.among({1 + 1e-7, 1 + 1e-5, 1.001, 1.1, -1.0});
    item = is_floating(self.dtype) ? as_double(item) * factor : draw_element(draw.dice, self.dtype);
  }
  const Ref copy = draw.bench.make_dense(self.sizes, self.dtype, [&](int64_t) { return items; });
  if (draw.dice.percent(85)) return copy;
  static const Op& to = op_for("to.dtype");
  return draw.bench.try_step(to, {copy, draw.bench.dtype()}).value_or(copy);
}

Value dims_or_none(Draw& draw) {
  static const Role& dims = *roles_of(op_for("amax"))[1];
  return draw.dice.one_in(12) ? None{} : dims.draw(draw);
}

/// A dtype that the elements convert to in a defined way: a float need not fit an integer.
Value total_dtype(Draw& draw) {
  return draw.bench.dtype(is_integral(draw.self().dtype) || draw.dice.one_in(8) ? nullptr
                                                                                : is_inexact);
}

/// Often the longest, since a short line is sorted in one way only.
Value sorted_dim(Draw& draw) {
  const Ints& sizes = draw.self().sizes;
  if (draw.dice.one_in(2)) return draw_dim(draw.dice, std::ssize(sizes));
  return std::ranges::max_element(sizes) - sizes.begin();
}

Value how_many(Draw& draw) {
  const int64_t size = draw.size_along();
  const int64_t least = draw.dice.one_in(10) ? 0 : std::min<int64_t>(size, 1);
  const int64_t share = size > 1024 ? draw.dice.among({1, 8, 32, 32}) : draw.dice.among({1, 8});
  return draw.dice.between(least, (size + share - 1) / share);
}

}  // namespace

void add_reduction_roles(std::vector<Role>& roles) {
  roles.insert(
      roles.end(),
      {{"terms", [](Draw& draw) -> Value { return operand(draw, nullptr, draw_elements); }},
       {"float-terms",
        [](Draw& draw) -> Value { return operand(draw, is_inexact, draw_elements); }},
       {"product-terms", [](Draw& draw) -> Value { return operand(draw, nullptr, near_one); }},
       {"truths", [](Draw& draw) -> Value { return operand(draw, nullptr, nearly_uniform); }},
       {"logits", [](Draw& draw) -> Value { return operand(draw, is_floating, scattered); }},
       {"ordered",
        [](Draw& draw) -> Value {
          return operand(draw, is_real, draw.dice.one_in(2) ? ties : scattered);
        }},
       {"near-copy", near_copy},
       {"dims-or-none", dims_or_none, kDims},
       {"total-dtype", total_dtype, kOther, 75},
       {"float-dtype", [](Draw& draw) -> Value { return draw.bench.dtype(is_inexact); }, kOther,
        80},
       {"sorted-dim", sorted_dim, kDims},
       {"how-many", how_many},
       {"mostly", [](Draw& draw) -> Value { return !draw.dice.one_in(4); }},
       {"closeness",
        [](Draw& draw) -> Value { return draw.dice.among({0.0, 1e-7, 1e-5, 1e-3, 0.1, 1.0}); }}});
}

}  // namespace stridecheck
