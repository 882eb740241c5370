// Operands, outputs and numbers for elementwise ops.
#include <algorithm>
#include <array>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

using Wanted = bool (*)(DType);

bool is_any(DType /*dtype*/) { return true; }
bool is_real(DType dtype) { return !is_complex(dtype); }
bool is_fractional(DType dtype) { return !is_integral(dtype); }
bool is_bool(DType dtype) { return dtype == DType::kBool; }
bool is_wide_float(DType dtype) { return dtype == DType::kFloat32 || dtype == DType::kFloat64; }

/// The operand that the others are fitted to.
const TensorState& lead(Draw& draw) {
  for (const Param& param : draw.op.params) {
    if (param.type == kTypeIndex<Ref> && param.name != "condition") return draw.operand(param.name);
  }
  return draw.self();
}

/// Values that repeat, with zeros and extremes among them: what comparisons and the edges of a
/// vector loop need, and counting does not give. Often they are nearly all extremes, since a
/// special case may need one of them together with one dtype and one other argument.
Ref make_mixed(Draw& draw, const Ints& sizes, DType dtype, bool without_zeros = false) {
  return draw.bench.make(sizes, dtype, [&](int64_t count) {
    const bool is_extreme = draw.dice.one_in(2);
    std::vector<Number> items;
    while (std::ssize(items) < count) {
      const Number item = is_extreme && !draw.dice.one_in(4)
                              ? draw_extreme_element(draw.dice, dtype)
                              : draw_element(draw.dice, dtype);
      const bool is_zero = std::visit([]<class T>(T value) { return value == T{}; }, item);
      if (!is_zero || !without_zeros) items.push_back(item);
    }
    return items;
  });
}

/// Values are literals in the program, so only small tensors get chosen ones.
bool is_small(const Ints& sizes) {
  return std::ranges::all_of(sizes, [](int64_t size) { return size <= 400; }) &&
         product_of(sizes) <= 400;
}

template <Wanted wanted>
Value first_operand(Draw& draw) {
  if (draw.dice.one_in(5)) {
    const Ints sizes = draw_shape(draw.dice, draw.dice.between(1, 3));
    if (is_small(sizes)) return make_mixed(draw, sizes, draw.bench.dtype(wanted));
  }
  const bool wants_parts = wanted(DType::kFloat32) && draw.dice.one_in(20);
  return draw.maybe_flipped(draw.pick(0, 99, wants_parts ? is_complex : wanted), wanted);
}

template <Wanted wanted>
Value target(Draw& draw) {
  if (draw.dice.one_in(5)) return first_operand<wanted>(draw);
  if (const std::optional<Ref> large = draw.maybe_large(0, 99, wanted)) return *large;
  const auto found = draw.find(
      [](const TensorState& tensor) { return !is_expanded(tensor) && wanted(tensor.dtype); });
  if (found) return draw.maybe_flipped(*found, wanted);
  const Ints sizes = draw_shape(draw.dice, draw_rank(draw.dice));
  return draw.bench.make_writable(sizes, draw.bench.dtype(wanted));
}

bool writes_first_operand(const Op& op) {
  return op.effect == Effect::kWrite && !op.find_param("out");
}

/// Unless the op is in place, the first operand may be the one that is broadcast.
Ints peer_sizes(Draw& draw) {
  if (draw.dice.one_in(10)) return {};
  Ints sizes = draw_broadcastable(draw.dice, lead(draw).sizes);
  if (!writes_first_operand(draw.op) && is_small(lead(draw).sizes) && draw.dice.one_in(5)) {
    const size_t added = lead(draw).sizes.size() - sizes.size();
    const size_t d = draw.dice.below(std::ssize(sizes));
    if (!sizes.empty() && lead(draw).sizes[added + d] == 1) {
      sizes[d] = draw.dice.among({0, 2, 3, 17});
    } else if (added == 0) {
      sizes.insert(sizes.begin(), draw.dice.between(1, 3));
    }
  }
  return sizes;
}

Value peer(Draw& draw) {
  const Ints sizes = peer_sizes(draw);
  const TensorState& first = lead(draw);
  if (is_small(sizes) && draw.dice.one_in(6)) return make_mixed(draw, sizes, first.dtype);
  return draw.maybe_flipped(draw.partner(first, sizes));
}

/// Mostly without the 0 that would make an integer division raise.
Value divisor(Draw& draw) {
  if (draw.dice.one_in(3)) return peer(draw);
  Ints sizes = peer_sizes(draw);
  while (!is_small(sizes)) sizes.erase(sizes.begin());
  return make_mixed(draw, sizes, draw.dice.one_in(4) ? draw.bench.dtype() : lead(draw).dtype, true);
}

Value condition(Draw& draw) {
  const Ints sizes = draw_broadcastable(draw.dice, lead(draw).sizes);
  const bool is_bytes = draw.dice.one_in(12) && draw.bench.has(DType::kUInt8);
  return draw.partner(lead(draw), sizes, is_bytes ? DType::kUInt8 : draw.bench.dtype(is_bool));
}

/// The shape of the result, if the operands do broadcast.
Ints result_sizes(Draw& draw) {
  Ints sizes;
  for (const Param& param : draw.op.params) {
    if (param.name == "out" || !draw.argument<Ref>(param.name)) continue;
    Ints other = draw.operand(param.name).sizes;
    if (other.size() > sizes.size()) std::swap(other, sizes);
    std::transform(other.rbegin(), other.rend(), sizes.rbegin(), sizes.rbegin(),
                   [](int64_t size, int64_t so_far) { return so_far == 1 ? size : so_far; });
  }
  return sizes;
}

/// Mostly of the result's shape; otherwise an operand itself, or a tensor to be resized.
Value out(Draw& draw) {
  const TensorState& first = lead(draw);
  const int64_t kind = draw.dice.weighted({60, 12, 14, 14});
  if (kind == 1) return first.ref;
  const Ints sizes = kind == 0
                         ? result_sizes(draw)
                         : (kind == 2 ? Ints{0} : draw_shape(draw.dice, draw.dice.between(0, 2)));
  DType dtype = first.dtype;
  if (draw.op.name == "polar") {
    dtype = dtype == DType::kFloat64 ? DType::kComplex128 : DType::kComplex64;
  }
  if (draw.dice.one_in(3) || !draw.bench.has(dtype)) {
    dtype =
        draw.bench.dtype(draw.dice.among<Wanted>({is_any, is_fractional, is_fractional, is_bool}));
  }
  const Ref ref = draw.dice.one_in(2) ? draw.partner(first, sizes, dtype)
                                      : draw.bench.make_writable(sizes, dtype);
  return draw.maybe_flipped(ref);
}

Value peer_number(Draw& draw) {
  return draw.dice.one_in(3) ? draw_number(draw.dice) : draw_element(draw.dice, lead(draw).dtype);
}

/// Mostly one of those that libraries treat apart.
Value exponent(Draw& draw) {
  if (draw.dice.one_in(3)) return draw_number(draw.dice);
  if (draw.dice.one_in(2)) return Number(draw.dice.between(-2, 5));
  return Number(draw.dice.among({0.0, 0.5, 0.5, -0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 3.0, 1.7, 10.0}));
}

}  // namespace

void add_elementwise_roles(std::vector<Role>& roles) {
  using enum Role::Meaning;
  roles.insert(
      roles.end(),
      {{"operand", first_operand<is_any>},
       {"real", first_operand<is_real>},
       {"float", first_operand<is_floating>},
       {"bits", first_operand<is_integral>},
       {"bools", first_operand<is_bool>},
       {"radius", first_operand<is_wide_float>},
       {"any-target", target<is_any>},
       {"real-target", target<is_real>},
       {"float-target", target<is_fractional>},
       {"bits-target", target<is_integral>},
       {"peer", peer},
       {"divisor", divisor},
       {"condition", condition},
       {"angle",
        [](Draw& draw) -> Value {
          const Ints sizes = peer_sizes(draw);
          return draw.partner(lead(draw), sizes, lead(draw).dtype);
        }},
       {"out", out},

       {"peer-number", peer_number},
       {"alpha", peer_number, kOther, 60},
       {"exponent", exponent},
       {"shift",
        [](Draw& draw) -> Value {
          return Number(draw.dice.among<int64_t>({-1, 0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 63, 64}));
        }},
       {"decimals", [](Draw& draw) -> Value { return draw.dice.between(-2, 4); }},
       {"rounding-mode",
        [](Draw& draw) -> Value { return std::string(draw.dice.among({"trunc", "floor"})); },
        kOther, 45}});
}

}  // namespace stridecheck
