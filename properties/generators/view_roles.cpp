#include <algorithm>
#include <utility>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"
#include "properties/generators/slices.hpp"

namespace stridecheck {
namespace {

using enum Role::Meaning;

void maybe_leave_one_out(Dice& dice, Ints& sizes) {
  if (!sizes.empty() && dice.percent(30)) sizes[dice.below(std::ssize(sizes))] = -1;
}

Value same_count(Draw& draw) {
  Ints sizes = draw_regrouped(draw.dice, draw.self().sizes);
  maybe_leave_one_out(draw.dice, sizes);
  return sizes;
}

Value factors(Draw& draw) {
  const int64_t rank = draw.dice.between(1, 3);
  Ints sizes = draw_factors(draw.dice, draw.size_along(), rank);
  maybe_leave_one_out(draw.dice, sizes);
  return sizes;
}

Value destinations(Draw& draw) {
  const int64_t rank = std::max<int64_t>(draw.self().rank(), 1);
  Ints dims = draw.dice.permutation(rank);
  dims.resize(draw.argument<Ints>("source")->size());
  for (int64_t& dim : dims) dim -= draw.dice.one_in(4) ? rank : 0;
  return dims;
}

Value window(Draw& draw) {
  const int64_t size = draw.size_along("dimension");
  return draw.dice.between(draw.dice.one_in(10) ? 0 : std::min<int64_t>(size, 1),
                           std::min<int64_t>(size, 20));
}

/// The size that a split cuts: along `dim`, or along the axis that hsplit and its kin imply.
int64_t size_to_cut(Draw& draw) {
  if (draw.op.find_param("dim")) return draw.size_along();
  const Ints& sizes = draw.self().sizes;
  return sizes[std::min(std::string_view("vhd").find(draw.op.name.front()), sizes.size() - 1)];
}

Value cuts(Draw& draw) {
  Ints positions(draw.dice.between(0, 3));
  for (int64_t& position : positions)
    position = draw_bound(draw.dice, size_to_cut(draw), draw.dice.one_in(2));
  return positions;
}

Value even_count(Draw& draw) {
  const int64_t count = draw_factors(draw.dice, size_to_cut(draw), 2).front();
  return count > 0 && count <= 16 ? count : 1;
}

Value permutation(Draw& draw) {
  const int64_t rank = draw.self().rank();
  Ints dims = draw.dice.permutation(rank);
  if ((rank == 4 || rank == 5) && draw.dice.one_in(3)) {
    // To or from channels-last.
    std::ranges::sort(dims);
    std::rotate(dims.begin() + 1, draw.dice.one_in(2) ? dims.begin() + 2 : dims.end() - 1,
                dims.end());
  }
  for (int64_t& dim : dims) dim -= draw.dice.one_in(6) ? rank : 0;
  return dims;
}

Value later_dim(Draw& draw) {
  const int64_t rank = std::max<int64_t>(draw.self().rank(), 1);
  const int64_t dim = draw.dice.between(draw.dim("start_dim"), rank - 1);
  return draw.dice.one_in(3) ? dim - rank : dim;
}

Value expanded_shape(Draw& draw) {
  Dice& dice = draw.dice;
  const auto repeats = [&] { return dice.weighted({1, 4, 8, 6, 2, 1}); };
  Ints sizes = draw.self().sizes;
  for (int64_t& size : sizes) {
    if (size == 1) size = repeats();
    if (dice.one_in(5)) size = -1;
  }
  for (int64_t added = dice.weighted({4, 5, 1}); added > 0; --added) {
    sizes.insert(sizes.begin(), repeats());
  }
  return sizes;
}

Value start(Draw& draw) {
  const int64_t size = draw.size_along();
  const int64_t first = draw.dice.between(0, draw.dice.one_in(6) ? size : size / 2);
  return first < size && draw.dice.one_in(3) ? first - size : first;
}

Value length(Draw& draw) {
  const int64_t first = *draw.argument<int64_t>("start");
  const int64_t left = first < 0 ? -first : draw.size_along() - first;
  return draw.dice.between(draw.dice.one_in(8) ? 0 : std::min<int64_t>(left, 1), left);
}

int64_t storage_cells(Draw& draw) {
  return draw.self().storage_bytes / element_size(draw.self().dtype);
}

Value fitting_shape(Draw& draw) {
  Ints sizes(draw.dice.weighted({1, 4, 8, 5, 2, 1}));
  for (int64_t& size : sizes) size = draw.dice.weighted({1, 6, 10, 8, 3, 1});
  return sizes;
}

/// Strides that use up the room after the offset, often to the very last cell.
Value fitting_strides(Draw& draw) {
  const Ints& sizes = *draw.argument<Ints>("size");
  const auto* offset = draw.argument<int64_t>("storage_offset");
  int64_t room = storage_cells(draw) - 1 - (offset ? *offset : draw.self().offset);
  Ints strides(sizes.size());
  for (const int64_t d : draw.dice.permutation(std::ssize(sizes))) {
    const int64_t most = sizes[d] > 1 ? std::max<int64_t>(room, 0) / (sizes[d] - 1) : 12;
    strides[d] = draw.dice.one_in(5) ? most : draw.dice.between(0, std::min<int64_t>(most, 12));
    room -= std::max<int64_t>(sizes[d] - 1, 0) * strides[d];
  }
  return strides;
}

Value piece_size(Draw& draw) {
  const int64_t size = draw.size_along();
  return draw.dice.between(size == 0 ? 0 : 1 + size / 8, size + 1);
}

Value piece_sizes(Draw& draw) {
  int64_t left = draw.size_along();
  Ints sizes(draw.dice.between(left == 0 ? 0 : 1, 4));
  for (int64_t& size : sizes) {
    size = &size == &sizes.back() ? left : draw.dice.between(0, left);
    left -= size;
  }
  return sizes;
}

}  // namespace

void add_view_roles(std::vector<Role>& roles) {
  roles.insert(roles.end(),
               {{"same-count", same_count},
                {"factors", factors},
                {"destinations", destinations, kDims},
                {"window", window},
                {"cuts", cuts},
                {"even-count", even_count},
                {"small-offset", [](Draw& draw) -> Value { return draw.dice.between(-3, 3); }},
                {"indexing", [](Draw& draw) -> Value { return draw.dice.one_in(2) ? "ij" : "xy"; }},
                {"permutation", permutation, kDims},
                {"later-dim", later_dim, kDims},
                {"expanded-shape", expanded_shape},
                {"start", start},
                {"length", length},
                {"position",
                 [](Draw& draw) -> Value { return draw_position(draw.dice, draw.size_along()); }},
                {"slice-start",
                 [](Draw& draw) -> Value {
                   return draw_bound(draw.dice, draw.size_along(), /*is_stop=*/false);
                 }},
                {"slice-stop",
                 [](Draw& draw) -> Value {
                   return draw_bound(draw.dice, draw.size_along(), /*is_stop=*/true);
                 }},
                {"step", [](Draw& draw) -> Value { return draw_step(draw.dice); }},
                {"fitting-shape", fitting_shape},
                {"fitting-strides", fitting_strides},
                {"fitting-offset",
                 [](Draw& draw) -> Value { return draw.dice.below(1 + storage_cells(draw) / 2); }},
                {"piece-size", piece_size},
                {"piece-sizes", piece_sizes},
                {"piece-count", [](Draw& draw) -> Value { return draw.dice.between(1, 5); }}});
}

}  // namespace stridecheck
