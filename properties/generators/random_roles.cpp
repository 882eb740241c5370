#include <algorithm>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"
#include "properties/rules/overflow.hpp"

namespace stridecheck {
namespace {

using enum Role::Meaning;

DType result_dtype(Draw& draw) {
  if (const auto* dtype = draw.argument<DType>("dtype")) return *dtype;
  return draw.op.find_param("self") ? draw.self().dtype : DType::kInt64;
}

/// Near a power of two, at which a dtype runs out of room or digits, or a second word is drawn.
int64_t draw_magnitude(Draw& draw) {
  const DType dtype = result_dtype(draw);
  if (dtype == DType::kBool) return draw.dice.between(0, 2);
  const int64_t bits =
      is_integral(dtype) || dtype == DType::kFloat16 ? 8 * element_size(dtype) : 64;
  if (draw.dice.one_in(3)) return draw.dice.between(0, 100);
  const int64_t power = bits > 28 && draw.dice.one_in(8) ? 28 : draw.dice.between(2, bits - 2);
  return (int64_t{1} << power) + draw.dice.between(-3, 3);
}

Value low(Draw& draw) {
  if (result_dtype(draw) == DType::kBool) return draw.dice.below(2);
  const int64_t magnitude = draw_magnitude(draw);
  return result_dtype(draw) != DType::kUInt8 && draw.dice.one_in(2) ? -magnitude : magnitude;
}

Value high(Draw& draw) {
  const auto* low = draw.argument<int64_t>("low");
  const Wide sum = Wide{low ? *low : 0} + std::max<int64_t>(draw_magnitude(draw), 1);
  return static_cast<int64_t>(std::min<Wide>(sum, kMaxInt));
}

Value seed(Draw& draw) {
  return draw.dice.one_in(2) ? draw.dice.between(0, 1000) : draw.dice.below(kMaxInt);
}

Value real_dtype(Draw& draw) {
  return draw.bench.dtype([](DType dtype) { return !is_integral(dtype); });
}

}  // namespace

void add_random_roles(std::vector<Role>& roles) {
  roles.insert(roles.end(), {{"seed", seed},
                             {"random-low", low},
                             {"random-high", high},
                             {"random-real-dtype", real_dtype, kOther, 25}});
}

}  // namespace stridecheck
