#include "properties/generators/draw.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "properties/generators/numbers.hpp"
#include "properties/rules/overflow.hpp"

namespace stridecheck {

// Each is defined in the file of its name.
void add_common_roles(std::vector<Role>& roles);
void add_elementwise_roles(std::vector<Role>& roles);
void add_factory_roles(std::vector<Role>& roles);
void add_shape_roles(std::vector<Role>& roles);
void add_random_roles(std::vector<Role>& roles);
void add_indexing_roles(std::vector<Role>& roles);
void add_view_roles(std::vector<Role>& roles);
void add_view_operand_roles(std::vector<Role>& roles);
void add_subscript_roles(std::vector<Role>& roles);
void add_reduction_roles(std::vector<Role>& roles);
void add_matmul_roles(std::vector<Role>& roles);

namespace {

constexpr int64_t kLargeOneIn = 30;

const std::vector<Role>& all_roles() {
  static const std::vector<Role> all = [] {
    std::vector<Role> roles;
    add_common_roles(roles);
    add_elementwise_roles(roles);
    add_factory_roles(roles);
    add_shape_roles(roles);
    add_random_roles(roles);
    add_indexing_roles(roles);
    add_view_roles(roles);
    add_view_operand_roles(roles);
    add_subscript_roles(roles);
    add_reduction_roles(roles);
    add_matmul_roles(roles);
    return roles;
  }();
  return all;
}

const Role& role_named(std::string_view name) {
  const auto count = std::ranges::count(all_roles(), name, &Role::name);
  if (count != 1) throw std::logic_error(fmt::format("{} roles are named {}", count, name));
  return *std::ranges::find(all_roles(), name, &Role::name);
}

}  // namespace

std::span<const Role* const> roles_of(const Op& op) {
  static const auto by_op = [] {
    std::vector<std::vector<const Role*>> all;
    for (const Op& each : all_ops()) {
      all.emplace_back();
      for (const Param& param : each.params) all.back().push_back(&role_named(param.role));
    }
    return all;
  }();
  return by_op[op.index];
}

bool is_expanded(const TensorState& tensor) {
  for (size_t d = 0; d < tensor.sizes.size(); ++d) {
    if (tensor.sizes[d] > 1 && tensor.strides[d] == 0) return true;
  }
  return false;
}

const Value& Draw::argument_at(size_t position) {
  if ((drawn_ >> position & 1) == 0) {
    const size_t asking = std::exchange(current_, position);
    const Role& role = *roles_of(op)[position];
    const bool keeps_default = param().default_value && dice.percent(role.keeps_default);
    arguments_[position] = keeps_default ? *param().default_value : role.draw(*this);
    drawn_ |= 1U << position;
    current_ = asking;
  }
  return arguments_[position];
}

Step Draw::finish() && {
  for (size_t position = 0; position < arguments_.size(); ++position) argument_at(position);
  return {&op, std::move(arguments_)};
}

int64_t Draw::dim(std::string_view name) {
  const int64_t rank = std::max<int64_t>(self().rank(), 1);
  const auto* given = argument<int64_t>(name);
  return given ? (*given % rank + rank) % rank : 0;
}

int64_t Draw::size_along(std::string_view name) {
  const int64_t position = dim(name);
  return self().rank() == 0 ? 1 : self().sizes[position];
}

std::optional<Ref> Draw::find(const Workbench::Filter& wanted) {
  // Only a view can afford a huge operand, and few should, or most would soon be undefined.
  const bool takes_huge = op.effect == Effect::kView && dice.one_in(4);
  const int64_t headroom = takes_huge ? 64 : kMaxInt / bench.budget().elements;
  return bench.find([&](const TensorState& tensor) {
    const auto is_huge = [](int64_t value) { return value > int64_t{1} << 48; };
    return !product_overflows(tensor.sizes, headroom) &&
           (takes_huge ||
            (!is_huge(tensor.offset) && std::ranges::none_of(tensor.strides, is_huge))) &&
           wanted(tensor);
  });
}

std::optional<Ref> Draw::maybe_large(int64_t lowest, int64_t highest, bool (*wanted_dtype)(DType)) {
  // A view that must copy does so as `clone` does.
  const bool has_a_loop =
      op.effect != Effect::kView && op.effect != Effect::kRelayout && op.family != "views";
  if (!has_a_loop || !dice.one_in(kLargeOneIn)) return std::nullopt;
  const int64_t rank = std::clamp(1 + dice.weighted({2, 5, 4, 3, 1}), lowest, highest);
  const Ints sizes = draw_large_shape(dice, rank, bench.budget().elements);
  const DType dtype = bench.dtype(wanted_dtype);
  return op.effect == Effect::kWrite ? bench.make_writable(sizes, dtype) : bench.make(sizes, dtype);
}

Ref Draw::pick(int64_t lowest, int64_t highest, bool (*wanted_dtype)(DType)) {
  if (const std::optional<Ref> large = maybe_large(lowest, highest, wanted_dtype)) return *large;
  const auto suits = [&](const TensorState& tensor) {
    return tensor.rank() >= lowest && tensor.rank() <= highest &&
           (!wanted_dtype || wanted_dtype(tensor.dtype));
  };
  if (const std::optional<Ref> found = dice.percent(94) ? find(suits) : std::nullopt) return *found;
  const Ints sizes = draw_shape(dice, std::clamp(draw_rank(dice), lowest, highest));
  return bench.make(sizes, bench.dtype(wanted_dtype));
}

Ref Draw::flipped(Ref ref, bool as_part) {
  static const Op& conj = op_for("conj");
  static const Op& imag = op_for("imag");
  const Ref conjugate = bench.try_step(conj, {ref}).value_or(ref);
  return as_part ? bench.try_step(imag, {conjugate}).value_or(ref) : conjugate;
}

Ref Draw::maybe_flipped(Ref ref, bool (*wanted_dtype)(DType)) {
  const DType dtype = bench[ref].dtype;
  const bool may_stay = !wanted_dtype || wanted_dtype(dtype);
  const bool may_be_part = !wanted_dtype || wanted_dtype(DType::kFloat32);
  if (!is_complex(dtype) || (may_stay && !dice.one_in(3))) return ref;
  return flipped(ref, !may_stay || (may_be_part && dice.percent(40)));
}

Ref Draw::partner(const TensorState& near, const Ints& sizes, std::optional<DType> dtype) {
  std::optional<Ref> found;
  const int64_t source = dice.weighted({30, 10, 60});
  if (source == 0) {
    found = find([&](const TensorState& tensor) {
      return tensor.sizes == sizes && tensor.dtype == dtype.value_or(tensor.dtype);
    });
  } else if (source == 1 && dtype.value_or(near.dtype) == near.dtype) {
    found = bench.make_alias(near.ref, sizes);
  }
  if (found) return *found;
  if (!dtype) dtype = dice.percent(65) && bench.has(near.dtype) ? near.dtype : bench.dtype();
  return bench.make(sizes, *dtype);
}

}  // namespace stridecheck
