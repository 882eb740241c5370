#include <algorithm>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"
#include "properties/generators/slices.hpp"

namespace stridecheck {
namespace {

/// A value for the part that the subscript picks. Reading that part tells its shape.
Value subscript_source(Draw& draw) {
  static const Op& getitem = op_for("getitem");
  const Ref self = draw.self().ref;
  const auto part = draw.bench.try_step(getitem, {self, *draw.argument<Subscript>("indices")});
  Ints sizes = part ? draw_broadcastable(draw.dice, draw.bench[*part].sizes) : Ints();
  if (draw.dice.one_in(8)) sizes.insert(sizes.begin(), draw.dice.between(1, 2), 1);
  return draw.partner(draw.bench[part.value_or(self)], sizes);
}

}  // namespace

Index draw_index(Dice& dice, int64_t size) {
  if (size > 0 && dice.percent(30)) return draw_position(dice, size);
  Slice slice;
  if (dice.percent(45)) slice.start = draw_bound(dice, size, /*is_stop=*/false);
  if (dice.percent(35)) slice.stop = draw_bound(dice, size, /*is_stop=*/true);
  if (dice.percent(30)) slice.step = draw_step(dice);
  return slice;
}

Subscript draw_basic_subscript(Dice& dice, const Ints& sizes) {
  const int64_t rank = std::ssize(sizes);
  const int64_t indexed =
      dice.one_in(12) ? 0 : dice.between(std::min<int64_t>(rank, 1), std::min<int64_t>(rank, 5));
  const bool has_ellipsis = dice.one_in(4);
  const int64_t leading = has_ellipsis ? dice.between(0, indexed) : indexed;
  Subscript subscript;
  for (int64_t d = 0; d < leading; ++d) subscript.push_back(draw_index(dice, sizes[d]));
  if (has_ellipsis) subscript.emplace_back(Ellipsis{});
  for (int64_t d = rank - (indexed - leading); d < rank; ++d) {
    subscript.push_back(draw_index(dice, sizes[d]));
  }
  while (dice.one_in(5)) {
    subscript.insert(subscript.begin() + dice.between(0, std::ssize(subscript)), None{});
  }
  return subscript;
}

void add_subscript_roles(std::vector<Role>& roles) {
  roles.insert(
      roles.end(),
      {{"subscript",
        [](Draw& draw) -> Value { return draw_basic_subscript(draw.dice, draw.self().sizes); }},
       {"subscript-source", subscript_source}});
}

}  // namespace stridecheck
