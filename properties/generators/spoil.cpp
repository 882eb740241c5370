#include "properties/generators/spoil.hpp"

#include <algorithm>

#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

/// Spoils a value of any type in place.
class Spoiler {
 public:
  Spoiler(Workbench& bench, const Op& op) : dice_(bench.dice), draw_(bench, op) {}

  void operator()(int64_t& value) {
    const int64_t kind = dice_.weighted({4, 3, 2, 1, 2});
    const int64_t shift = dice_.between(1, 6);
    // Unsigned, since a value may be spoilt twice.
    const auto moved = [&](int64_t by) {
      return static_cast<int64_t>(static_cast<uint64_t>(value) + by);
    };
    if (kind == 0) value = moved(value < 0 ? -shift : shift);
    if (kind == 1) value = dice_.one_in(2) ? -shift : ~moved(shift);
    if (kind == 2) value = dice_.among({0, -1});
    if (kind == 3) value = dice_.among({-100, 64, 100});
    if (kind == 4) value = draw_extreme_int(dice_);
  }

  void operator()(Ints& items) {
    const auto at = items.begin() + dice_.below(std::ssize(items));
    const int64_t kind = items.empty() ? 0 : dice_.weighted({2, 2, 1, 1, 7, 1});
    if (kind == 0) items.insert(at, dice_.between(-1, 3));
    if (kind == 1) items.erase(at);
    if (kind == 2) *at = dice_.among(items);
    if (kind == 3) items.assign(dice_.between(0, 2), -1);
    if (kind == 4) (*this)(*at);
    if (kind == 5) overflow_product(items);
  }

  void operator()(Subscript& subscript) {
    const auto at = subscript.begin() + dice_.below(std::ssize(subscript));
    const int64_t kind = subscript.empty() ? 0 : dice_.weighted({3, 1, 8});
    if (kind == 0)
      subscript.insert(at, dice_.between(1, 4), dice_.one_in(2) ? Index(int64_t{0}) : Slice{});
    if (kind == 1) subscript.insert(at, Ellipsis{});
    if (kind == 2) std::visit(*this, *at);
  }

  void operator()(Slice& slice) {
    std::optional<int64_t>& part =
        *dice_.among({&slice.start, &slice.stop, &slice.step, &slice.step});
    (*this)(part.emplace(part.value_or(1)));
  }

  void operator()(Refs& refs) {
    if (refs.empty() || dice_.one_in(6)) return refs.clear();
    (*this)(refs[dice_.below(std::ssize(refs))]);
  }

  void operator()(Number& number) {
    const int64_t kind = dice_.weighted({3, 3, 2});
    if (kind == 0) number = draw_extreme_int(dice_);
    if (kind == 1) number = draw_extreme_float(dice_);
    if (kind == 2) number = draw_number(dice_);
  }

  void operator()(Data& data) {
    if (!data.items.empty()) (*this)(data.items[dice_.below(std::ssize(data.items))]);
  }

  /// One that is wrong only in having no dims gets past the checks of its dtype.
  void operator()(Ref& ref) {
    Workbench& bench = draw_.bench;
    const DType dtype = bench[ref].dtype;
    ref = dice_.one_in(6) && bench.has(dtype) ? bench.make_dense({}, dtype) : draw_.pick();
  }

  void operator()(double& value) { value = draw_extreme_float(dice_); }
  void operator()(std::string& text) { text = "bogus"; }
  void operator()(DType& dtype) { dtype = draw_.bench.dtype(); }
  void operator()(MemoryFormat& format) { format = static_cast<MemoryFormat>(dice_.below(4)); }
  void operator()(bool& flag) { flag = !flag; }
  void operator()(None& /*none*/) {}
  void operator()(Ellipsis& /*ellipsis*/) {}

 private:
  /// Each item is possible alone. A 0 among them gets past the checks of a tensor's bytes.
  void overflow_product(Ints& items) {
    const Ints places = dice_.permutation(std::ssize(items));
    const Ints extremes{int64_t{1} << 32, int64_t{1} << dice_.between(31, 33), 0};
    for (size_t i = 0; i < std::min(places.size(), extremes.size()); ++i)
      items[places[i]] = extremes[i];
  }

  Dice& dice_;
  Draw draw_;
};

/// The first dim past either end, or one that is `dim` again for a library that wraps twice.
int64_t just_outside(Dice& dice, int64_t dim, int64_t rank) {
  const int64_t position = rank == 0 ? 0 : (dim % rank + rank) % rank;
  return dice.among({rank, -rank - 1, position + rank, position - 2 * rank, position - 2 * rank});
}

/// What to spoil where the argument is None.
Value in_place_of_none(const Param& param) {
  if (param.type == kTypeIndex<int64_t>) return int64_t{0};
  if (param.type == kTypeIndex<Ints>) return Ints{0};
  if (param.type == kTypeIndex<MemoryFormat>) return MemoryFormat::kContiguous;
  return None{};
}

}  // namespace

void spoil(Workbench& bench, Step& step) {
  if (step.arguments.empty()) return;
  size_t position = bench.dice.below(std::ssize(step.arguments));
  // Most checks are of the other arguments, so an operand, a flag or a dtype gets a second draw.
  const size_t type = step.op->params[position].type;
  if (type == kTypeIndex<Ref> || type == kTypeIndex<bool> || type == kTypeIndex<DType>) {
    position = bench.dice.below(std::ssize(step.arguments));
  }
  Value& argument = step.arguments[position];
  const bool names_a_dim = roles_of(*step.op)[position]->meaning == Role::Meaning::kDims &&
                           std::holds_alternative<int64_t>(argument);
  const Ref* self = step.find<Ref>("self");
  if (names_a_dim && self && bench.dice.percent(60)) {
    argument = just_outside(bench.dice, std::get<int64_t>(argument), bench[*self].rank());
    return;
  }
  if (std::holds_alternative<None>(argument))
    argument = in_place_of_none(step.op->params[position]);
  std::visit(Spoiler(bench, *step.op), argument);
}

}  // namespace stridecheck
