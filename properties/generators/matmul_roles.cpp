// Operands whose shapes can be multiplied.
#include <algorithm>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

/// A right operand is kept to about this many elements, and a product to this many terms.
constexpr int64_t kMostElements = 20'000;
constexpr int64_t kMostTerms = 1'000'000;
/// But now and then a deep one has this many, and so is cut into panels or among threads.
constexpr int64_t kMostElementsIfWide = 300'000;
constexpr int64_t kLeastDeep = 120;

bool is_bool(DType dtype) { return dtype == DType::kBool; }
bool is_number(DType dtype) { return dtype != DType::kBool; }

template <int64_t kLowest, int64_t kHighest>
Value left_operand(Draw& draw) {
  const auto wanted = draw.dice.one_in(12) ? is_bool : is_number;
  if (!draw.dice.one_in(8)) return draw.maybe_flipped(draw.pick(kLowest, kHighest, wanted), wanted);
  // Deep enough for a kernel to work in several panels, or with no terms at all.
  Ints sizes(std::clamp<int64_t>(2, kLowest, kHighest), draw.dice.between(1, 5));
  sizes.back() = draw.dice.one_in(3) ? 0 : draw.dice.between(kLeastDeep, 1100);
  return draw.bench.make(sizes, draw.bench.dtype(wanted));
}

/// Mostly of `left`'s dtype, and now and then conjugated lazily, as after `mH`.
Ref factor_for(Draw& draw, const TensorState& left, const Ints& sizes) {
  const DType dtype = draw.dice.one_in(20) ? draw.bench.dtype() : left.dtype;
  return draw.maybe_flipped(draw.partner(left, sizes, dtype), is_complex);
}

int64_t depth_of(const TensorState& left) { return left.rank() > 0 ? left.sizes.back() : 1; }

/// Mostly small; often around the width of a vector or a panel.
int64_t draw_columns(Dice& dice, const TensorState& left, int64_t batch = 1) {
  const auto most = [&](int64_t elements) {
    return std::max<int64_t>(1, std::min(elements / std::max<int64_t>(batch * depth_of(left), 1),
                                         kMostTerms / std::max<int64_t>(left.numel(), 1)));
  };
  if (depth_of(left) >= kLeastDeep && dice.one_in(12)) return most(kMostElementsIfWide);
  const int64_t columns = dice.one_in(4) ? dice.among({7, 8, 9, 16, 17, 33, 40, 65, 130, 260})
                                         : dice.weighted({1, 6, 6, 6, 4, 3});
  return std::min(columns, most(kMostElements));
}

Ints batch_of(const TensorState& left) {
  return {left.sizes.begin(), left.sizes.end() - std::min<int64_t>(left.rank(), 2)};
}

Ref right_with_batch(Draw& draw, Ints sizes) {
  const TensorState& left = draw.self();
  const int64_t columns = draw_columns(draw.dice, left, product_of(sizes));
  sizes.insert(sizes.end(), {depth_of(left), columns});
  return factor_for(draw, left, sizes);
}

/// A vector, a matrix, or a batch that broadcasts with `self`'s in either direction.
Value right_matrices(Draw& draw) {
  const TensorState& left = draw.self();
  const int64_t kind = draw.dice.weighted({2, 2, 6});
  if (kind == 0) return factor_for(draw, left, {depth_of(left)});
  if (kind == 1) return right_with_batch(draw, {});
  Ints batch = draw_broadcastable(draw.dice, batch_of(left));
  if (left.numel() < 1000 && left.rank() < 6) {
    for (int64_t& size : batch) size = size == 1 && draw.dice.one_in(4) ? 2 : size;
    if (std::ssize(batch) >= left.rank() - 2 && draw.dice.one_in(left.rank() > 2 ? 5 : 1)) {
      batch.insert(batch.begin(), draw.dice.weighted({1, 3, 6, 6}));
    }
  }
  return right_with_batch(draw, batch);
}

Value weights(Draw& draw) {
  const TensorState& input = draw.operand("input");
  if (draw.dice.one_in(10)) return factor_for(draw, input, {depth_of(input)});
  return factor_for(draw, input, {draw_columns(draw.dice, input), depth_of(input)});
}

/// Mostly one for each output, or else any shape that broadcasts to the result.
Value biases(Draw& draw) {
  const TensorState& input = draw.operand("input");
  const TensorState& weight = draw.operand("weight");
  Ints sizes;
  if (input.rank() > 0 && input.numel() < 1000 && draw.dice.one_in(4)) {
    sizes.assign(input.sizes.begin(), input.sizes.end() - 1);
  }
  if (weight.rank() > 1) sizes.push_back(weight.sizes.front());
  return factor_for(draw, input,
                    draw.dice.one_in(3) ? draw_broadcastable(draw.dice, sizes) : sizes);
}

}  // namespace

void add_matmul_roles(std::vector<Role>& roles) {
  roles.insert(roles.end(),
               {{"matrices", left_operand<1, 99>},
                {"matrix", left_operand<2, 2>},
                {"matrix-batch", left_operand<3, 3>},
                {"vector", [](Draw& draw) -> Value { return draw.pick(1, 1); }},
                {"right-matrices", right_matrices},
                {"right-of-same-rank",
                 [](Draw& draw) -> Value { return right_with_batch(draw, batch_of(draw.self())); }},
                {"weights", weights},
                {"biases", biases}});
}

}  // namespace stridecheck
