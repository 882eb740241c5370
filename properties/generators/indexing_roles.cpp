// Positions, masks and the values that go with them.
#include <algorithm>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"
#include "properties/generators/slices.hpp"

namespace stridecheck {
namespace {

/// Positions and masks are literals in the program, so there are seldom more than this many.
constexpr int64_t kMostListed = 400;

bool is_listable(const Ints& sizes, int64_t most = kMostListed) {
  int64_t count = 1;
  return std::ranges::all_of(sizes, [&](int64_t size) {
    return size <= most && (count *= std::max<int64_t>(size, 1)) <= most;
  });
}

Ints shortened(Dice& dice, Ints sizes) {
  const int64_t most = dice.one_in(20) ? 16 * kMostListed : kMostListed;
  while (!is_listable(sizes, most)) {
    int64_t& size = sizes[dice.below(std::ssize(sizes))];
    size = (size + 1) / 2;
  }
  return sizes;
}

int64_t draw_count(Dice& dice) {
  if (dice.one_in(8)) return dice.among({15, 16, 17, 32, 33, 70});
  return dice.weighted({5, 20, 25, 25, 15, 10});
}

/// Positions along a dim of this size: all different as far as it has room, or with repeats.
/// `spoil` cannot reach into a tensor, so now and then one is outside.
Workbench::Filler positions(Dice& dice, int64_t size, bool from_end) {
  return [&dice, size, from_end](int64_t count) {
    const Ints distinct = size <= kMostListed && dice.one_in(2) ? dice.permutation(size) : Ints();
    std::vector<Number> items;
    for (int64_t i = 0; i < count; ++i) {
      const int64_t position = distinct.empty() ? dice.below(size) : distinct[i % size];
      items.emplace_back(from_end && dice.one_in(4) ? position - size : position);
    }
    for (bool strays = count > 0 && dice.percent(5); strays; strays = dice.one_in(5)) {
      const int64_t stray = dice.one_in(5) ? draw_extreme_int(dice)
                                           : dice.among<int64_t>({size, size + 3, -1, -size - 1});
      items[dice.below(count)] = stray;
    }
    return items;
  };
}

/// True everywhere, nowhere, seldom or at random.
Workbench::Filler flags(Dice& dice) {
  return [&dice](int64_t count) {
    const int64_t chance = dice.among({0, 5, 30, 50, 50, 50, 70, 95, 100});
    std::vector<Number> items;
    items.reserve(count);
    for (int64_t i = 0; i < count; ++i) items.emplace_back(dice.percent(chance));
    return items;
  };
}

/// `rare` now and then, if the subject has it.
DType mostly(Draw& draw, DType usual, DType rare, int64_t one_in) {
  const DType dtype = draw.dice.one_in(one_in) && draw.bench.has(rare) ? rare : usual;
  return draw.bench.has(dtype) ? dtype : draw.bench.dtype();
}

Ref make_positions(Draw& draw, const Ints& sizes, int64_t size, bool from_end,
                   bool takes_int32 = true) {
  const DType dtype = mostly(draw, DType::kInt64, DType::kInt32, takes_int32 ? 5 : 40);
  // The target's own cells, whose values may or may not be positions.
  if (draw.self().dtype == dtype && draw.dice.one_in(12)) {
    if (const auto alias = draw.bench.make_alias(draw.self().ref, sizes)) return *alias;
  }
  return draw.bench.make(sizes, dtype, positions(draw.dice, size, from_end));
}

Ref make_mask(Draw& draw, const Ints& sizes, int64_t uint8_one_in) {
  const DType dtype = mostly(draw, DType::kBool, DType::kUInt8, uint8_one_in);
  if (!is_listable(sizes, 4 * kMostListed) || draw.dice.one_in(5)) {
    return draw.partner(draw.self(), sizes, dtype);
  }
  return draw.bench.make(sizes, dtype, flags(draw.dice));
}

/// Not one of the masks and positions that earlier steps left behind, as a rule.
Value indexed(Draw& draw) {
  const bool is_written = draw.op.effect == Effect::kWrite && !draw.dice.one_in(12);
  const int64_t lowest = draw.dice.one_in(10) ? 0 : draw.dice.between(1, 2);
  std::optional<Ref> ref = draw.maybe_large(lowest);
  if (!ref && draw.dice.percent(70)) {
    const bool takes_any = draw.dice.one_in(4);
    ref = draw.find([&](const TensorState& tensor) {
      const bool is_index = tensor.dtype == DType::kBool || tensor.dtype == DType::kInt64;
      return tensor.rank() >= lowest && (takes_any || !is_index) &&
             !(is_written && is_expanded(tensor));
    });
  }
  if (!ref) {
    const Ints sizes = draw_shape(draw.dice, std::max(draw_rank(draw.dice), lowest));
    const DType dtype = draw.bench.dtype();
    ref = is_written ? draw.bench.make_writable(sizes, dtype) : draw.bench.make(sizes, dtype);
  }
  return draw.maybe_flipped(*ref);
}

Ref make_source(Draw& draw, const Ints& sizes) {
  if (!is_listable(sizes, draw.bench.budget().elements)) return draw.self().ref;
  const auto dtype = draw.dice.one_in(12) ? std::nullopt : std::optional(draw.self().dtype);
  return draw.maybe_flipped(draw.partner(draw.self(), sizes, dtype), is_complex);
}

Value slice_positions(Draw& draw) {
  const int64_t size = draw.size_along();
  Ints sizes{draw.self().rank() == 0 ? 1 : draw_count(draw.dice)};
  // Enough for a kernel to take them in several batches.
  if (draw.self().rank() > 0 && draw.dice.one_in(150)) sizes = {draw.dice.between(1025, 2100)};
  if (size == 0 && !draw.dice.one_in(4)) sizes = {0};
  if (sizes[0] == 1 && draw.dice.one_in(3)) sizes.clear();
  const bool fills = draw.op.name.starts_with("index_fill");
  return make_positions(draw, sizes, size, fills,
                        !fills && !draw.op.name.starts_with("index_copy"));
}

Value slice_source(Draw& draw) {
  Ints sizes = draw.self().sizes;
  if (!sizes.empty()) sizes[draw.dim()] = draw.operand("index").numel();
  return make_source(draw, sizes);
}

Value element_positions(Draw& draw) {
  Ints sizes = draw.self().sizes;
  for (int64_t& size : sizes) {
    if (size > 1 && draw.dice.one_in(5)) size = draw.dice.between(1, size);
  }
  if (!sizes.empty() && draw.size_along() > 0 && draw.dice.percent(70)) {
    sizes[draw.dim()] = draw_count(draw.dice);
  }
  // Rank 0 and one element at rank 1 stand in for each other.
  if (product_of(sizes) == 1 && sizes.size() <= 1 && draw.dice.one_in(3)) {
    sizes.assign(1 - sizes.size(), 1);
  }
  if (sizes.size() > 1 && draw.dice.one_in(6)) {
    // One position for a whole slice, as graph networks have it.
    static const Op& expand = op_for("expand");
    Ints line(sizes.size(), 1);
    line[draw.dim()] = std::min(sizes[draw.dim()], kMostListed);
    sizes[draw.dim()] = line[draw.dim()];
    const Ref index = make_positions(draw, line, draw.size_along(), /*from_end=*/false);
    return draw.bench.try_step(expand, {index, sizes}).value_or(index);
  }
  return make_positions(draw, shortened(draw.dice, sizes), draw.size_along(), /*from_end=*/false);
}

Value element_source(Draw& draw) {
  Ints sizes = draw.operand("index").sizes;
  if (!sizes.empty() && draw.dice.one_in(3)) ++sizes[draw.dice.below(std::ssize(sizes))];
  return make_source(draw, sizes);
}

Value flat_positions(Draw& draw) {
  const Ints sizes = shortened(draw.dice, draw_shape(draw.dice, draw.dice.between(0, 3)));
  return make_positions(draw, sizes, draw.self().numel(), /*from_end=*/true, /*takes_int32=*/false);
}

Value mask(Draw& draw) {
  Ints sizes = draw_broadcastable(draw.dice, draw.self().sizes);
  if (is_listable(draw.self().sizes) && draw.dice.one_in(10)) {
    sizes.insert(sizes.begin(), draw.self().sizes.size() + 1 - sizes.size(), 1);
    sizes[0] = draw.dice.between(1, 3);
  }
  return make_mask(draw, sizes, 30);
}

Value often_zero(Draw& draw) {
  if (draw.dice.one_in(2)) return indexed(draw);
  const Ints sizes = shortened(draw.dice, draw_shape(draw.dice, draw_rank(draw.dice)));
  return draw.bench.make(sizes, draw.bench.dtype(), flags(draw.dice));
}

/// Draws the indices that pick along some of a tensor's dims, so that they broadcast together.
class Picker {
 public:
  explicit Picker(Draw& draw) : draw_(draw), dice_(draw.dice), sizes_(draw.self().sizes) {
    for (int64_t rank = dice_.weighted({0, 6, 3, 1}); rank > 0; --rank) {
      shape_.push_back(draw_count(dice_));
    }
    shape_ = shortened(dice_, shape_);
  }

  /// The next index, for the dims from `dim` on, which it moves past them.
  Index next(int64_t& dim, bool takes_lists) {
    const bool is_list = takes_lists && dice_.one_in(3);
    if (dice_.percent(is_first_ ? 35 : 4)) return next_mask(dim, is_list);
    is_first_ = false;
    const int64_t size = sizes_[dim++];
    if (size == 0 && !dice_.one_in(4)) shape_.back() = 0;
    Ints sizes = draw_broadcastable(dice_, shape_);
    if (!is_list || sizes.empty() || !is_listable(sizes) ||
        std::count(sizes.begin(), sizes.end() - 1, 0) > 0) {
      return make_positions(draw_, sizes, size, /*from_end=*/true);
    }
    return Data{sizes, positions(dice_, size, /*from_end=*/true)(product_of(sizes))};
  }

 private:
  Index next_mask(int64_t& dim, bool is_list) {
    const int64_t most = std::ssize(sizes_) - dim;
    const int64_t rank = is_list && !dice_.one_in(8) ? 1 : dice_.between(1, most);
    const Ints sizes(sizes_.begin() + dim, sizes_.begin() + dim + rank);
    dim += rank;
    // How many it picks is left to chance, so those that follow must broadcast to any number.
    shape_.back() = 1;
    is_first_ = false;
    if (!is_list || !is_listable(sizes) || product_of(sizes) == 0)
      return make_mask(draw_, sizes, 8);
    return Data{sizes, flags(dice_)(product_of(sizes))};
  }

  Draw& draw_;
  Dice& dice_;
  const Ints& sizes_;
  Ints shape_;
  bool is_first_ = true;
};

Value picking_subscript(Draw& draw) {
  Dice& dice = draw.dice;
  const Ints& sizes = draw.self().sizes;
  const int64_t rank = std::ssize(sizes);
  const int64_t span = std::min<int64_t>(rank, 5);
  const bool from_back = dice.one_in(5);
  const int64_t end = from_back ? rank : dice.between(std::min<int64_t>(rank, 1), span);
  const int64_t begin = from_back ? rank - dice.between(std::min<int64_t>(rank, 1), span) : 0;
  const int64_t surely_picked = dice.one_in(12) ? -1 : dice.between(begin, end - 1);
  Picker picker(draw);
  Subscript subscript;
  if (from_back) subscript.emplace_back(Ellipsis{});
  for (int64_t dim = begin; dim < end;) {
    if (dim == surely_picked || dice.percent(30)) {
      subscript.push_back(picker.next(dim, /*takes_lists=*/true));
    } else {
      subscript.push_back(draw_index(dice, sizes[dim++]));
    }
  }
  const auto insert = [&](const Index& index) {
    subscript.insert(subscript.begin() + dice.between(0, std::ssize(subscript)), index);
  };
  if (rank == 0 || surely_picked < 0 || dice.one_in(20)) {
    insert(dice.one_in(3) ? Index(make_mask(draw, {}, 4)) : Index(!dice.one_in(4)));
  }
  while (dice.one_in(7)) insert(None{});
  // On its own, Python would read a list of lists as a tuple of lists.
  const auto* lone_list = subscript.size() == 1 ? std::get_if<Data>(&subscript[0]) : nullptr;
  if (lone_list && lone_list->sizes.size() > 1) subscript.emplace_back(Ellipsis{});
  return subscript;
}

Value index_list(Draw& draw) {
  const int64_t rank = draw.self().rank();
  if (rank == 0) return Refs{make_mask(draw, {}, 4)};
  Picker picker(draw);
  Refs indices;
  const int64_t end = draw.dice.between(1, std::min<int64_t>(rank, 4));
  for (int64_t dim = 0; dim < end;) {
    indices.push_back(std::get<Ref>(picker.next(dim, /*takes_lists=*/false)));
  }
  return indices;
}

/// A value for the elements that are picked. Reading them tells its shape.
Value picked_source(Draw& draw) {
  static const Op& getitem = op_for("getitem.picks");
  const Refs* list = draw.argument<Refs>("indices");
  const Subscript subscript =
      list ? Subscript(list->begin(), list->end()) : *draw.argument<Subscript>("indices");
  const auto part = draw.bench.try_step(getitem, {draw.self().ref, subscript});
  Ints sizes = part ? draw_broadcastable(draw.dice, draw.bench[*part].sizes) : Ints();
  if (draw.dice.one_in(10)) sizes.insert(sizes.begin(), draw.dice.between(1, 2), 1);
  return make_source(draw, sizes);
}

}  // namespace

void add_indexing_roles(std::vector<Role>& roles) {
  roles.insert(roles.end(), {{"indexed", indexed},
                             {"slice-positions", slice_positions},
                             {"slice-source", slice_source},
                             {"element-positions", element_positions},
                             {"element-source", element_source},
                             {"flat-positions", flat_positions},
                             {"mask", mask},
                             {"often-zero", often_zero},
                             {"picking-subscript", picking_subscript},
                             {"index-list", index_list},
                             {"picked-source", picked_source}});
}

}  // namespace stridecheck
