// Roles that ops of many families share: operands, dims, dtypes, formats and numbers.
#include <algorithm>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

using enum Role::Meaning;

/// Mostly a tensor that can be written; now and then an expanded one, which mostly cannot.
Value target(Draw& draw) {
  if (draw.dice.one_in(8)) return draw.pick();
  if (const std::optional<Ref> large = draw.maybe_large()) return *large;
  const auto found = draw.find([](const TensorState& tensor) { return !is_expanded(tensor); });
  if (found) return draw.maybe_flipped(*found);
  const Ints sizes = draw_shape(draw.dice, draw_rank(draw.dice));
  return draw.bench.make_writable(sizes, draw.bench.dtype());
}

Value one_element(Draw& draw) {
  const auto found = draw.find([](const TensorState& tensor) { return tensor.numel() == 1; });
  if (found) return *found;
  const Ints sizes(draw.dice.between(0, 3), 1);
  return draw.bench.make(sizes, draw.bench.dtype());
}

/// Distinct dims, in any order and from either end.
Value dims(Draw& draw) {
  const int64_t rank = std::max<int64_t>(draw.self().rank(), 1);
  Ints chosen = draw.dice.permutation(rank);
  chosen.resize(draw.dice.one_in(12) ? 0 : draw.dice.between(1, std::min<int64_t>(rank, 4)));
  for (int64_t& dim : chosen) dim -= draw.dice.one_in(4) ? rank : 0;
  return chosen;
}

/// Mostly not the dim of the parameter before it.
Value other_dim(Draw& draw) {
  const int64_t rank = std::max<int64_t>(draw.self().rank(), 1);
  const int64_t first = draw.dim((&draw.param() - 1)->name);
  const int64_t dim = (first + draw.dice.between(draw.dice.one_in(12) ? 0 : 1, rank - 1)) % rank;
  return draw.dice.one_in(3) ? dim - rank : dim;
}

/// A format that suits the rank of the result.
Value format(Draw& draw) {
  const Ints* sizes = draw.argument<Ints>("size");
  const Ref* like = draw.argument<Ref>("the_template");
  const int64_t rank = sizes ? std::ssize(*sizes) : (like ? draw.bench[*like] : draw.self()).rank();
  if (rank == 4 && draw.dice.percent(60)) return MemoryFormat::kChannelsLast;
  if (rank == 5 && draw.dice.percent(70)) return MemoryFormat::kChannelsLast3d;
  return !sizes && draw.dice.one_in(3) ? MemoryFormat::kPreserve : MemoryFormat::kContiguous;
}

Value element(Draw& draw) {
  return draw.dice.one_in(4) ? draw_number(draw.dice) : draw_element(draw.dice, draw.self().dtype);
}

}  // namespace

void add_common_roles(std::vector<Role>& roles) {
  roles.insert(
      roles.end(),
      {{"tensor", [](Draw& draw) -> Value { return draw.pick(); }},
       {"rank-0-to-2", [](Draw& draw) -> Value { return draw.pick(0, 2); }},
       {"rank-1-up", [](Draw& draw) -> Value { return draw.pick(1); }},
       {"rank-2-up", [](Draw& draw) -> Value { return draw.pick(2); }},
       {"rank-3-up", [](Draw& draw) -> Value { return draw.pick(3); }},
       {"one-element", one_element},
       {"target", target},
       // It broadcasts to `self`.
       {"source",
        [](Draw& draw) -> Value {
          const TensorState& self = draw.self();
          return draw.maybe_flipped(draw.partner(self, draw_broadcastable(draw.dice, self.sizes)));
        }},
       {"zero-dim-source", [](Draw& draw) -> Value { return draw.partner(draw.self(), {}); }},

       {"dim", [](Draw& draw) -> Value { return draw_dim(draw.dice, draw.self().rank()); }, kDims},
       {"new-dim", [](Draw& draw) -> Value { return draw_dim(draw.dice, draw.self().rank() + 1); },
        kDims},
       {"other-dim", other_dim, kDims},
       {"dims", dims, kDims},

       {"dtype", [](Draw& draw) -> Value { return draw.bench.dtype(); }},
       {"format", format},
       {"number", [](Draw& draw) -> Value { return draw_number(draw.dice); }},
       // Mostly a number that `self` can hold.
       {"element", element},
       {"flag", [](Draw& draw) -> Value { return draw.dice.one_in(2); }, kOther, 0},
       {"rarely", [](Draw& draw) -> Value { return draw.dice.one_in(6); }},
       {"never", [](Draw& draw) { return *draw.param().default_value; }, kOther, 100}});
}

}  // namespace stridecheck
