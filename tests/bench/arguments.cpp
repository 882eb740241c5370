#include "tests/bench/arguments.hpp"

#include <fmt/format.h>

#include <map>
#include <stdexcept>

namespace bench {
namespace {

using namespace stridecheck;
using enum Values::Kind;

class Maker : public Setting {
 public:
  Maker(const Op& op, const Setting& setting, Random& random)
      : Setting(setting), op(op), random_(random) {}

  const Op& op;
  const Param* param = nullptr;
  std::vector<Input> inputs;

  int64_t rank() const { return std::ssize(sizes); }
  int64_t count() const { return Input{.sizes = sizes}.numel(); }
  int64_t size() const { return sizes[dim]; }
  /// How many slices a subscript or a list of positions takes.
  int64_t half() const { return size() / 2; }
  Ints sizes_with(int64_t along_dim) const {
    Ints changed = sizes;
    changed[dim] = along_dim;
    return changed;
  }
  DType other_dtype() const { return dtype == DType::kFloat32 ? DType::kFloat64 : DType::kFloat32; }
  /// The first of these, unless the setting is drawn.
  template <class T>
  T among(std::initializer_list<T> choices) {
    const bool is_drawn = layouts == Layouts::kDrawn;
    return choices.begin()[is_drawn ? draw_below(random_, std::ssize(choices)) : 0];
  }

  Ref add(Input input) {
    inputs.push_back(std::move(input));
    return {static_cast<int32_t>(inputs.size() - 1)};
  }
  Ref dense(const Ints& shape, DType type, Values values = {}) {
    return filled(Input::dense(type, shape), values);
  }
  Ref tensor(const Ints& shape) { return tensor(shape, dtype); }
  Ref tensor(const Ints& shape, DType type, Values values = {}) {
    if (layouts == Layouts::kDrawn && random_() % 3 != 0) {
      return filled(draw_strided(random_, type, shape), values);
    }
    if (layouts != Layouts::kPermuted || !inputs.empty()) return dense(shape, type, values);
    Ints order(shape.size());
    for (size_t d = 0; d < order.size(); ++d)
      order[(d + 1) % order.size()] = static_cast<int64_t>(d);
    return filled(Input::laid_out(type, shape, order), values);
  }
  Ref positions() { return dense({half()}, DType::kInt64, {kDistinct, 0, size() - 1}); }
  Subscript at_dim(Index index) const {
    Subscript subscript(dim, Slice{});
    subscript.push_back(std::move(index));
    return subscript;
  }

 private:
  Ref filled(Input input, Values values) {
    input.values = values;
    input.seed = inputs.size();
    return add(std::move(input));
  }

  Random& random_;
};

Ints prefixed(int64_t first, Ints sizes) {
  sizes.insert(sizes.begin(), first);
  return sizes;
}

Value any_tensor(Maker& m) {
  if (m.op.name == "type_as" && !m.inputs.empty()) return m.dense({1}, m.other_dtype());
  if (m.op.name == "diag_embed") {
    // The result has the setting's size, at most.
    Ints sizes = m.sizes;
    const int64_t side = std::llround(std::sqrt(sizes.back()));
    sizes.back() = side;
    return m.tensor(sizes);
  }
  // The order of equal elements is open.
  return m.tensor(m.sizes, m.dtype, {m.op.value_rule == "order" ? kDistinct : kOrdinary});
}

Value flipped(Maker& m) {
  const Ref ref = m.tensor(m.sizes, DType::kComplex64);
  m.inputs.back().flip = m.op.name == "resolve_neg" ? Input::Flip::kNeg : Input::Flip::kConj;
  return ref;
}

Value out(Maker& m) {
  const std::string_view name = m.op.name;
  const bool gives_bools = name.size() == 2 || name.starts_with("logical_");
  if (name != "polar") return m.dense(m.sizes, gives_bools ? DType::kBool : m.dtype);
  return m.dense(m.sizes, m.dtype == DType::kFloat64 ? DType::kComplex128 : DType::kComplex64);
}

Value inset(Maker& m) {
  if (m.op.name == "as_strided_scatter") return m.tensor({m.count() / 4, 2});
  if (m.op.name == "slice_scatter") return m.tensor(m.sizes_with(m.half()));
  const bool is_diagonal = m.op.name == "diagonal_scatter";
  Ints sizes;
  for (int64_t d = 0; d < m.rank(); ++d) {
    if (d != m.dim && (!is_diagonal || d != m.other_dim)) sizes.push_back(m.sizes[d]);
  }
  if (is_diagonal) sizes.push_back(std::min(m.size(), m.sizes[m.other_dim]));
  return m.tensor(sizes);
}

Value shuffled_image(Maker& m) {
  Ints sizes = m.sizes;
  for (int64_t& size : sizes) size += size % 2;
  if (m.op.name == "pixel_shuffle" && m.rank() >= 3) sizes.end()[-3] += sizes.end()[-3] % 4;
  return m.tensor(sizes);
}

Value right_matrices(Maker& m) {
  if (m.rank() == 1) return m.tensor(m.sizes);
  Ints sizes = m.sizes;
  std::swap(sizes.end()[-1], sizes.end()[-2]);
  sizes.back() = std::min<int64_t>(sizes.back(), 256);
  return m.tensor(sizes);
}

Value rotation(Maker& m) {
  Ints order;
  for (int64_t d = 1; d <= m.rank(); ++d) order.push_back(d % m.rank());
  return order;
}

Value tiling(Maker& m) {
  Ints counts(m.rank(), 1);
  counts[m.dim] = 2;
  return counts;
}

Value data(Maker& m) {
  Data list{{std::min<int64_t>(m.count(), 1 << 14)}};
  for (int64_t i = 0; i < list.sizes[0]; ++i) list.items.emplace_back(static_cast<double>(i % 100));
  return list;
}

Value whole(int64_t value) { return Number(value); }

using Make = Value (*)(Maker&);
#define ROLE(name, ...) {name, []([[maybe_unused]] Maker& m) -> Value { return __VA_ARGS__; }}

const std::map<std::string_view, Make> kRoles{
    // Operands
    ROLE("one-element", m.tensor({1})),
    ROLE("zero-dim-source", m.tensor({})),
    ROLE("mostly-complex", m.tensor(m.sizes, DType::kComplex64)),
    ROLE("pairs", m.dense({m.count() / 2, 2}, m.dtype)),
    ROLE("same-count-tensor", m.dense({m.count()}, m.dtype)),
    ROLE("wider-tensor", m.dense(prefixed(3, m.sizes), m.dtype)),
    ROLE("broadcastable-list", Refs{m.tensor(m.sizes), m.tensor({m.sizes.back()})}),
    ROLE("vectors", Refs{m.tensor({m.sizes.front()}), m.tensor({m.sizes.back()})}),
    ROLE("parts", Refs{m.tensor(m.sizes), m.tensor(m.sizes)}),
    ROLE("layers", Refs{m.tensor(m.sizes), m.tensor(m.sizes)}),
    ROLE("mask", m.tensor(m.sizes, DType::kBool)),
    ROLE("condition", m.tensor(m.sizes, DType::kBool)),
    ROLE("bools", m.tensor(m.sizes, DType::kBool)),
    ROLE("often-zero", m.tensor(m.sizes, m.dtype, {kWhole, 0, 1})),
    ROLE("product-terms", m.tensor(m.sizes, m.dtype, {kWhole, 1, 1})),
    // With these two, neither library can stop early.
    ROLE("truths",
         m.tensor(m.sizes, DType::kBool, {kWhole, m.op.name == "all", m.op.name == "all"})),
    ROLE("near-copy", m.add(m.inputs.front())),
    ROLE("repeat-counts", m.dense({m.size()}, DType::kInt64, {kWhole, 1, 3})),
    {"often-flipped", flipped},
    {"out", out},
    {"inset", inset},
    {"shuffled-image", shuffled_image},
    {"right-matrices", right_matrices},
    {"right-of-same-rank", right_matrices},
    ROLE("vector", m.tensor({static_cast<int64_t>(std::sqrt(m.count()))})),
    ROLE("weights", m.tensor({std::min<int64_t>(m.sizes.back(), 256), m.sizes.back()})),
    ROLE("biases", m.tensor({std::min<int64_t>(m.sizes.back(), 256)})),

    // Indices, and what is written at them
    ROLE("subscript", m.at_dim(Slice{1, {}, 2})),
    ROLE("picking-subscript", m.at_dim(m.positions())),
    ROLE("slice-positions", m.positions()),
    ROLE("index-list", Refs{m.positions()}),
    ROLE("element-positions", m.tensor(m.sizes, DType::kInt64, {kWhole, 0, m.size() - 1})),
    ROLE("flat-positions", m.tensor(m.sizes, DType::kInt64, {kWhole, 0, m.count() - 1})),
    ROLE("subscript-source", m.tensor(m.sizes_with(m.half()))),
    ROLE("picked-source", m.tensor(m.sizes_with(m.half()))),
    ROLE("slice-source", m.tensor(m.sizes_with(m.half()))),

    // Dims
    ROLE("dim", m.dim),
    ROLE("sorted-dim", m.dim),
    ROLE("new-dim", m.dim),
    ROLE("joining-dim", m.dim),
    ROLE("stacking-dim", m.dim),
    ROLE("other-dim", m.other_dim),
    ROLE("dims", Ints{m.dim}),
    ROLE("dims-or-none", Ints{m.dim}),
    ROLE("roll-dims", Ints{m.dim}),
    ROLE("destinations", Ints{m.other_dim}),
    ROLE("plane", Ints{m.dim, m.other_dim}),
    {"permutation", rotation},

    // Sizes and places
    ROLE("new-shape", m.sizes),
    ROLE("new-strides", Input::dense(m.dtype, m.sizes).strides),
    ROLE("new-length", m.count()),
    ROLE("matrix-side", static_cast<int64_t>(std::sqrt(m.count()))),
    ROLE("same-count", Ints{-1, m.sizes.back()}),
    ROLE("factors", Ints{2, -1}),
    ROLE("expanded-shape", prefixed(3, m.sizes)),
    ROLE("fitting-shape", Ints{m.count() / 4, 2}),
    ROLE("fitting-strides", Ints{4, 1}),
    ROLE("start", m.size() / 4),
    ROLE("length", m.half()),
    ROLE("position", m.half()),
    ROLE("slice-start", int64_t{1}),
    ROLE("step", int64_t{2}),
    ROLE("window", int64_t{2}),
    ROLE("piece-size", m.size() - m.half()),
    ROLE("piece-sizes", Ints{m.half(), m.size() - m.half()}),
    ROLE("piece-count", int64_t{2}),
    ROLE("even-count", int64_t{2}),
    ROLE("cuts", Ints{1}),
    ROLE("roll-shifts", Ints{m.size() / 3 + 1}),
    ROLE("pixel-factor", int64_t{2}),
    ROLE("repeat-count", int64_t{2}),
    ROLE("margins", m.rank() > 1 ? Ints{1, 2, 2, 1} : Ints{1, 2}),
    ROLE("how-many", std::min<int64_t>(m.half(), 10)),
    {"tiling", tiling},

    // Numbers and the rest
    ROLE("number", whole(3)),
    ROLE("element", whole(3)),
    ROLE("shift", whole(3)),
    ROLE("peer-number", whole(m.param->name == "max" ? 7 : 3)),
    ROLE("exponent", m.among<Number>({2.5, 0.5, int64_t{2}, int64_t{3}})),
    ROLE("rounding-mode", m.among<Value>({None{}, std::string("floor"), std::string("trunc")})),
    ROLE("decimals", int64_t{1}),
    ROLE("range-start", whole(0)),
    ROLE("range-end", whole(m.count())),
    ROLE("linspace-end", whole(m.param->name == "end" ? 10 : 0)),
    ROLE("random-low", int64_t{1}),
    ROLE("random-high", int64_t{100}),
    ROLE("seed", int64_t{7}),
    ROLE("flag", m.param->default_value.value_or(true)),
    ROLE("dtype", m.param->accepts_none ? m.dtype : m.other_dtype()),
    ROLE("random-real-dtype", m.dtype),
    {"data", data},
};
#undef ROLE

Value argument(Maker& maker) {
  const Param& param = *maker.param;
  if (const auto role = kRoles.find(param.role); role != kRoles.end()) return role->second(maker);
  if (param.type == kTypeIndex<Ref>) return any_tensor(maker);
  if (param.default_value) return *param.default_value;
  throw std::logic_error(fmt::format("tests/bench/arguments.cpp lacks the role {}", param.role));
}

}  // namespace

Job job_for(const Op& op, const Setting& setting, Random& random) {
  Maker maker(op, setting, random);
  // A list of indices starts at the first dim.
  if (std::ranges::count(op.params, "index-list", &Param::role) > 0) maker.dim = 0;
  Step step{&op};
  for (const Param& param : op.params) {
    maker.param = &param;
    step.arguments.push_back(argument(maker));
  }
  return {std::move(step), std::move(maker.inputs)};
}

}  // namespace bench
