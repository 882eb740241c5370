// The tensors that particular views need: complex ones, pairs of reals, and templates of a shape.
#include <algorithm>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

Ref pick_complex(Draw& draw) { return draw.pick(0, 99, is_complex); }

Value often_flipped(Draw& draw) {
  if (draw.dice.one_in(4)) return draw.pick();
  const Ref plain = pick_complex(draw);
  return draw.flipped(plain, draw.dice.one_in(2));
}

Value pairs(Draw& draw) {
  const auto found = draw.find([](const TensorState& tensor) {
    return is_floating(tensor.dtype) && tensor.rank() > 0 && tensor.sizes.back() == 2;
  });
  if (found) return *found;
  Ints sizes = draw_shape(draw.dice, draw.dice.between(0, 3));
  sizes.push_back(2);
  return draw.bench.make(sizes, draw.bench.dtype([](DType dtype) {
    return dtype == DType::kFloat32 || dtype == DType::kFloat64;
  }));
}

/// Only its shape matters, so if that is large, `self` has to do.
Ref template_of(Draw& draw, const Ints& sizes) {
  if (product_of(sizes) > 1000) return draw.self().ref;
  return draw.bench.make_dense(sizes, draw.bench.dtype());
}

Value wider_tensor(Draw& draw) {
  Ints sizes = draw.self().sizes;
  for (int64_t& size : sizes) size = size == 1 ? draw.dice.between(0, 3) : size;
  if (draw.dice.one_in(2)) sizes.insert(sizes.begin(), draw.dice.between(1, 3));
  return template_of(draw, sizes);
}

Value same_dtype(Draw& draw) {
  const DType dtype = draw.self().dtype;
  const auto found = draw.find([&](const TensorState& tensor) { return tensor.dtype == dtype; });
  return found.value_or(draw.self().ref);
}

Value broadcastable_list(Draw& draw) {
  Refs refs{draw.pick()};
  const TensorState& first = draw.bench[refs.front()];
  for (int64_t more = first.numel() > 1000 ? 0 : draw.dice.between(0, 2); more > 0; --more) {
    Ints sizes = draw_broadcastable(draw.dice, first.sizes);
    if (draw.dice.one_in(3)) sizes.insert(sizes.begin(), first.sizes.size() - sizes.size() + 1, 1);
    refs.push_back(draw.partner(first, sizes));
  }
  draw.dice.shuffle(refs);
  return refs;
}

Value vectors(Draw& draw) {
  Refs refs{draw.pick(0, 1)};
  const TensorState& first = draw.bench[refs.front()];
  for (int64_t more = draw.dice.between(0, 2); more > 0; --more) {
    const int64_t length = draw.dice.between(0, 4);
    refs.push_back(draw.partner(first, draw.dice.one_in(6) ? Ints() : Ints{length}, first.dtype));
  }
  return refs;
}

}  // namespace

void add_view_operand_roles(std::vector<Role>& roles) {
  roles.insert(
      roles.end(),
      {{"mostly-complex",
        [](Draw& draw) -> Value { return draw.dice.one_in(8) ? draw.pick() : pick_complex(draw); }},
       {"often-flipped", often_flipped},
       {"pairs", pairs},
       {"same-count-tensor",
        [](Draw& draw) -> Value {
          return template_of(draw, draw_regrouped(draw.dice, draw.self().sizes));
        }},
       {"wider-tensor", wider_tensor},
       {"same-dtype-tensor", same_dtype},
       {"broadcastable-list", broadcastable_list},
       {"vectors", vectors}});
}

}  // namespace stridecheck
