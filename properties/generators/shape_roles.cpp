// Arguments of the ops that copy into a new shape.
#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/program/elements.hpp"
#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

using enum Role::Meaning;

/// Operands above this size get few and thin companions, so that the result stays in budget.
constexpr int64_t kManyElements = 2000;

int64_t from_either_end(Dice& dice, int64_t dim, int64_t rank) {
  return dice.one_in(3) ? dim - rank : dim;
}

/// Often `first` itself, since a join keeps a format only if all operands have it.
Ref companion(Draw& draw, const TensorState& first, const Ints& sizes) {
  if (sizes == first.sizes && draw.dice.one_in(4)) return first.ref;
  return draw.maybe_flipped(draw.partner(first, sizes));
}

int64_t draw_companions(Dice& dice, const TensorState& first) {
  return first.numel() > 32 * kManyElements ? 1 : dice.weighted({2, 10, 5, 2, 1});
}

/// The dim along which hstack, vstack and dstack join; any for cat.
int64_t dim_to_join(Draw& draw, int64_t rank) {
  if (draw.op.name == "cat") return draw.dice.below(rank);
  if (draw.op.name == "hstack") return rank == 1 ? 0 : 1;
  return draw.op.name == "vstack" && rank > 1 ? 0 : 2;
}

Value parts(Draw& draw) {
  Dice& dice = draw.dice;
  const TensorState& first = draw.bench[draw.pick(draw.op.name == "cat" ? 1 : 0)];
  const int64_t dim = dim_to_join(draw, first.rank());
  Refs refs{first.ref};
  for (int64_t more = draw_companions(dice, first); more > 0; --more) {
    Ints sizes = first.sizes;
    if (dim < first.rank() && dice.percent(60)) {
      sizes[dim] = dice.between(0, first.numel() > kManyElements ? sizes[dim] : 4);
    }
    refs.push_back(companion(draw, first, dice.one_in(12) ? Ints{0} : sizes));
  }
  dice.shuffle(refs);
  return refs;
}

/// The dim in which the parts differ, if they do.
Value joining_dim(Draw& draw) {
  const Refs& refs = *draw.argument<Refs>("tensors");
  const auto rank_of = [&](Ref ref) { return draw.bench[ref].rank(); };
  const Ints& model = draw.bench[std::ranges::max(refs, {}, rank_of)].sizes;
  int64_t dim = draw.dice.below(std::ssize(model));
  for (const Ref ref : refs) {
    const Ints& sizes = draw.bench[ref].sizes;
    if (sizes.size() != model.size() || sizes == model) continue;
    dim = std::ranges::mismatch(model, sizes).in1 - model.begin();
  }
  return from_either_end(draw.dice, dim, std::ssize(model));
}

Value layers(Draw& draw) {
  const TensorState& first = draw.bench[draw.pick()];
  Refs refs{first.ref};
  for (int64_t more = draw_companions(draw.dice, first); more > 0; --more) {
    refs.push_back(companion(draw, first, first.sizes));
  }
  return refs;
}

Value stacking_dim(Draw& draw) {
  return draw_dim(draw.dice, draw.bench[draw.argument<Refs>("tensors")->front()].rank() + 1);
}

/// A dim may come twice.
Value roll_dims(Draw& draw) {
  Ints dims(draw.self().rank() == 0 ? 0 : draw.dice.weighted({0, 5, 4, 1}));
  for (int64_t& dim : dims) dim = draw_dim(draw.dice, draw.self().rank());
  return dims;
}

Value roll_shifts(Draw& draw) {
  Ints shifts(std::max<size_t>(draw.argument<Ints>("dims")->size(), 1));
  for (int64_t& shift : shifts) {
    shift = draw.dice.one_in(4) ? draw.dice.between(-70, 70) : draw.dice.between(-3, 3);
  }
  return shifts;
}

Value plane(Draw& draw) {
  const int64_t rank = draw.self().rank();
  Ints dims = draw.dice.permutation(rank);
  dims.resize(2);
  for (int64_t& dim : dims) dim = from_either_end(draw.dice, dim, rank);
  return dims;
}

Value shuffled_image(Draw& draw) {
  const int64_t factor = *draw.argument<int64_t>(draw.op.params.back().name);
  const Ints multiples =
      draw.op.name == "pixel_shuffle" ? Ints{factor * factor, 1, 1} : Ints{1, factor, factor};
  const auto found = draw.find([&](const TensorState& tensor) {
    return tensor.rank() >= 3 &&
           std::equal(multiples.begin(), multiples.end(), tensor.sizes.end() - 3,
                      [](int64_t multiple, int64_t size) { return size % multiple == 0; });
  });
  if (found && draw.dice.one_in(2)) return *found;
  Ints sizes = draw_shape(draw.dice, draw.dice.among({3, 4, 4, 4, 5}));
  const bool is_large = product_of(sizes) > 4 * kManyElements;
  for (size_t d = 0; d < 3; ++d) {
    int64_t& size = sizes[sizes.size() - 3 + d];
    size = (is_large ? (size + multiples[d] - 1) / multiples[d] : size) * multiples[d];
  }
  return draw.maybe_flipped(draw.bench.make(sizes, draw.bench.dtype()));
}

int64_t draw_count(Dice& dice, int64_t elements) {
  if (elements < 40 && dice.one_in(12)) return dice.between(15, 33);
  return dice.weighted({1, 8, 8, 4, 1});
}

Value tiling(Draw& draw) {
  const int64_t rank = draw.self().rank();
  const bool is_short = draw.op.name == "tile" && draw.dice.one_in(2);
  Ints repeats(is_short ? draw.dice.between(0, rank) : rank + draw.dice.weighted({6, 3, 1}), 1);
  int64_t elements = std::max<int64_t>(draw.self().numel(), 1);
  const int64_t limit = std::max(2 * elements - 1, kManyElements);
  for (const int64_t d : draw.dice.permutation(std::ssize(repeats))) {
    if (elements > limit) break;
    repeats[d] = draw_count(draw.dice, elements);
    elements *= std::max<int64_t>(repeats[d], 1);
  }
  return repeats;
}

int64_t slices_to_repeat(Draw& draw) {
  return draw.argument<int64_t>("dim") ? draw.size_along() : draw.self().numel();
}

Value repeat_counts(Draw& draw) {
  Dice& dice = draw.dice;
  Ints sizes{draw.op.find_param("self") ? slices_to_repeat(draw) : draw_shape(dice, 1).front()};
  if (draw.op.find_param("self") && (sizes[0] > kManyElements || dice.one_in(5))) {
    sizes.assign(dice.below(2), 1);
  }
  const bool is_spoilt = dice.one_in(12);
  const DType dtype = dice.one_in(2)
                          ? DType::kInt64
                          : dice.among({DType::kUInt8, DType::kInt8, DType::kInt16, DType::kInt32});
  return draw.bench.make(sizes, dtype, [&](int64_t count) {
    std::vector<Number> counts(count);
    for (Number& each : counts) each = dice.weighted({3, 4, 4, 2, 1});
    if (is_spoilt && dtype != DType::kUInt8) counts[dice.below(count)] = -dice.between(1, 2);
    return counts;
  });
}

Value repeated_size(Draw& draw) {
  if (const auto* count = draw.argument<int64_t>("repeats")) return *count * slices_to_repeat(draw);
  const TensorState& counts = draw.operand("repeats");
  int64_t total = 0;
  for (const Number& count : values_of(counts)) total += std::llround(as_double(count));
  return counts.numel() == 1 && draw.op.find_param("self") ? total * slices_to_repeat(draw) : total;
}

Value diagonal(Draw& draw) {
  const int64_t reach = draw.dice.one_in(4) ? 20 : 3;
  return draw.dice.between(-reach, reach);
}

Value other_new_dim(Draw& draw) {
  const int64_t rank = draw.self().rank() + 1;
  const int64_t first = *draw.argument<int64_t>("dim1") + rank;
  return from_either_end(draw.dice, (first + draw.dice.between(1, rank - 1)) % rank, rank);
}

Value margins(Draw& draw) {
  Dice& dice = draw.dice;
  const Ints& sizes = draw.self().sizes;
  const int64_t most = std::min<int64_t>(std::ssize(sizes), 4);
  Ints amounts;
  for (int64_t d = 1, dims = dice.one_in(20) ? 0 : dice.between(1, most); d <= std::min(dims, most);
       ++d) {
    int64_t left = sizes[sizes.size() - d];
    for (int side = 0; side < 2; ++side) {
      const int64_t cut = dice.one_in(5) ? dice.between(0, std::min<int64_t>(left, 3)) : 0;
      amounts.push_back(cut > 0 ? -cut : dice.weighted({5, 5, 3, 1}));
      left -= cut;
    }
  }
  return amounts;
}

/// A tensor in the shape of the view that the op fills. The oracle makes that view to show it.
Value inset(Draw& draw) {
  constexpr std::string_view kSuffix = "_scatter";
  const Op& view = *ops_named(draw.op.name.substr(0, draw.op.name.size() - kSuffix.size())).front();
  const TensorState& self = draw.self();
  std::vector<Value> arguments{self.ref};
  for (const Param& param : std::span(view.params).subspan(1)) {
    const auto* number = draw.argument<int64_t>(param.name);
    const auto* list = draw.argument<Ints>(param.name);
    arguments.push_back(number ? Value(*number) : (list ? Value(*list) : Value(None{})));
  }
  const std::optional<Ref> window = draw.bench.try_step(view, std::move(arguments));
  if (!window) return draw.pick();
  return draw.maybe_flipped(draw.partner(self, draw.bench[*window].sizes));
}

Value linspace_end(Draw& draw) {
  const auto* dtype = draw.argument<DType>("dtype");
  if (draw.dice.one_in(3)) return Number(draw.dice.between(0, 100));
  return dtype ? draw_element(draw.dice, *dtype) : draw_number(draw.dice);
}

}  // namespace

void add_shape_roles(std::vector<Role>& roles) {
  roles.insert(
      roles.end(),
      {{"parts", parts},
       {"joining-dim", joining_dim, kDims, 5},
       {"layers", layers},
       {"stacking-dim", stacking_dim, kDims},
       {"roll-dims", roll_dims, kDims, 15},
       {"roll-shifts", roll_shifts},
       {"quarter-turns", [](Draw& draw) -> Value { return draw.dice.between(-5, 5); }},
       {"plane", plane, kDims},
       {"shuffled-image", shuffled_image},
       {"pixel-factor", [](Draw& draw) -> Value { return draw.dice.weighted({0, 2, 6, 3, 1}); }},
       {"tiling", tiling},
       {"repeat-count",
        [](Draw& draw) -> Value { return draw_count(draw.dice, draw.self().numel()); }},
       {"repeat-counts", repeat_counts},
       {"repeated-size", repeated_size, kOther, 70},
       {"diagonal", diagonal},
       {"vector-or-matrix", [](Draw& draw) -> Value { return draw.pick(1, 2); }},
       {"other-new-dim", other_new_dim, kDims},
       {"margins", margins},
       {"margin-value",
        [](Draw& draw) -> Value { return as_double(draw_element(draw.dice, draw.self().dtype)); }},
       {"inset", inset},
       {"matrix-side", [](Draw& draw) -> Value { return draw_shape(draw.dice, 2).front(); }},
       {"new-length", [](Draw& draw) -> Value { return draw_shape(draw.dice, 1).front(); }},
       {"linspace-end", linspace_end}});
}

}  // namespace stridecheck
