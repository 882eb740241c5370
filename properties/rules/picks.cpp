#include "properties/rules/picks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/program/elements.hpp"
#include "oracle/program/subscript.hpp"

namespace stridecheck {
namespace {

Subscript subscript_of(const Call& call) {
  if (const auto* subscript = call.step.find<Subscript>("indices")) return *subscript;
  if (const auto* list = call.step.find<Refs>("indices")) return {list->begin(), list->end()};
  const int64_t dim = *call.step.find<int64_t>("dim");
  const int64_t rank = std::max<int64_t>(call.self().rank(), 1);
  if (dim < -rank || dim >= rank) return {};
  Subscript subscript(dim < 0 ? dim + rank : dim, Slice{});
  subscript.emplace_back(*call.step.find<Ref>("index"));
  return subscript;
}

int64_t as_position(const Number& number) {
  if (const auto* integer = std::get_if<int64_t>(&number)) return *integer;
  const double real = as_double(number);
  return std::abs(real) < 0x1p63 ? static_cast<int64_t>(real) : 0;
}

Ints row_major_strides(const Ints& sizes) {
  Ints strides(sizes.size(), 1);
  for (size_t d = sizes.size(); d-- > 1;) strides[d - 1] = strides[d] * sizes[d];
  return strides;
}

}  // namespace

bool picks_elements(const Step& step) {
  const auto* subscript = step.find<Subscript>("indices");
  return !subscript || std::ranges::any_of(*subscript, [](const Index& index) {
    return std::holds_alternative<Ref>(index) || std::holds_alternative<Data>(index) ||
           std::holds_alternative<bool>(index);
  });
}

int64_t dims_under(const Index& index, const Call& call) {
  return std::visit(
      Overloaded{[](int64_t) -> int64_t { return 1; }, [](const Slice&) -> int64_t { return 1; },
                 [](const Data& list) -> int64_t {
                   return index_dtype(list) == DType::kBool ? std::ssize(list.sizes) : 1;
                 },
                 [&](Ref ref) { return call[ref].dtype <= DType::kUInt8 ? call[ref].rank() : 1; },
                 [](const auto&) -> int64_t { return 0; }},
      index);
}

std::optional<Picks> Picks::of(const Call& call) {
  if (!picks_elements(call.step)) return std::nullopt;
  const Subscript subscript = subscript_of(call);
  Picks picks;
  picks.left_sizes_ = call.self().sizes;
  if (picks.left_sizes_.empty() && call.step.find<int64_t>("dim")) picks.left_sizes_ = {1};
  picks.left_strides_ = row_major_strides(picks.left_sizes_);
  std::ranges::reverse(picks.left_sizes_);
  std::ranges::reverse(picks.left_strides_);
  int64_t spare = std::ssize(picks.left_sizes_);
  for (const Index& index : subscript) spare -= dims_under(index, call);
  if (spare < 0) return std::nullopt;
  for (const Index& index : subscript) {
    if (!std::holds_alternative<Ellipsis>(index)) {
      if (!picks.take(index, call)) return std::nullopt;
    } else {
      for (; spare > 0; --spare) picks.take(Slice{}, call);
    }
  }
  for (; spare > 0; --spare) picks.take(Slice{}, call);
  if (picks.axes_.empty()) return std::nullopt;
  return picks;
}

bool Picks::take(const Index& index, const Call& call) {
  if (std::holds_alternative<None>(index)) {
    keep(1, 0);
    return true;
  }
  if (const auto* flag = std::get_if<bool>(&index)) return add_axis({1, 0, {*flag}, Ints(*flag)});
  if (const auto* list = std::get_if<Data>(&index)) {
    return take_positions(list->sizes, list->items, index_dtype(*list) == DType::kBool);
  }
  if (const auto* ref = std::get_if<Ref>(&index)) {
    const TensorState& tensor = call[*ref];
    const bool is_mask = tensor.dtype <= DType::kUInt8;
    const std::vector<Number> items = values_of(tensor);
    if (tensor.rank() > 0 || call.step.op->spelling != Spelling::kSubscript) {
      return take_positions(tensor.sizes, items, is_mask);
    }
    if (is_mask) return take(Index(as_double(items[0]) != 0), call);
    return take(Index(as_position(items[0])), call);
  }
  const int64_t size = left_sizes_.back();
  const int64_t stride = left_strides_.back();
  left_sizes_.pop_back();
  left_strides_.pop_back();
  const auto clamped = [&](int64_t at) {
    return std::clamp<int64_t>(at < 0 ? at + size : at, 0, size);
  };
  if (const auto* position = std::get_if<int64_t>(&index)) {
    offset_ += clamped(*position) * stride;
    return *position >= -size && *position < size;
  }
  const auto& slice = std::get<Slice>(index);
  const int64_t step = std::clamp<int64_t>(slice.step.value_or(1), 0, size + 1);
  if (step == 0) return false;
  const int64_t start = clamped(slice.start.value_or(0));
  offset_ += start * stride;
  keep((std::max(clamped(slice.stop.value_or(size)), start) - start + step - 1) / step,
       stride * step);
  return true;
}

bool Picks::take_positions(const Ints& shape, const std::vector<Number>& items, bool is_mask) {
  if (is_mask && shape.empty()) return true;
  // A mask's dims are contiguous here, and so act as one.
  Axis axis{1, 0, shape, {}};
  for (size_t d = 0; d < (is_mask ? shape.size() : 1); ++d) {
    if (is_mask && shape[d] != left_sizes_.back()) return false;
    axis.size *= left_sizes_.back();
    axis.stride = left_strides_.back();
    left_sizes_.pop_back();
    left_strides_.pop_back();
  }
  for (int64_t i = 0; i < std::ssize(items); ++i) {
    if (!is_mask || as_double(items[i]) != 0) {
      axis.positions.push_back(is_mask ? i : as_position(items[i]));
    }
  }
  if (is_mask) axis.shape = {std::ssize(axis.positions)};
  return add_axis(std::move(axis));
}

void Picks::keep(int64_t size, int64_t stride) {
  kept_sizes_.push_back(size);
  kept_strides_.push_back(stride);
}

bool Picks::add_axis(Axis axis) {
  if (!first_axis_at_) first_axis_at_ = kept_sizes_.size();
  are_adjacent_ &= first_axis_at_ == kept_sizes_.size();
  if (shape_.size() < axis.shape.size()) {
    shape_.insert(shape_.begin(), axis.shape.size() - shape_.size(), 1);
  }
  std::transform(axis.shape.rbegin(), axis.shape.rend(), shape_.rbegin(), shape_.rbegin(),
                 [](int64_t size, int64_t so_far) { return so_far == 1 ? size : so_far; });
  return broadcasts_to(axes_.emplace_back(std::move(axis)).shape, shape_);
}

Ints Picks::sizes() const {
  Ints sizes = kept_sizes_;
  sizes.insert(sizes.begin() + (are_adjacent_ ? *first_axis_at_ : 0), shape_.begin(), shape_.end());
  return sizes;
}

Ints Picks::targets() const {
  const Ints all = sizes();
  const size_t first = are_adjacent_ ? *first_axis_at_ : 0;
  Ints strides = kept_strides_;
  strides.insert(strides.begin() + first, shape_.size(), 0);
  Ints targets = cells_of(all, strides, offset_);
  for (const Axis& axis : axes_) {
    const Ints own = row_major_strides(axis.shape);
    std::ranges::fill(strides, 0);
    for (size_t d = 0; d < own.size(); ++d) {
      if (axis.shape[d] > 1) strides[first + shape_.size() - own.size() + d] = own[d];
    }
    const Ints entries = cells_of(all, strides, 0);
    for (size_t i = 0; i < targets.size(); ++i) {
      const int64_t position = axis.positions[entries[i]];
      targets[i] += (position < 0 ? position + axis.size : position) * axis.stride;
    }
  }
  return targets;
}

}  // namespace stridecheck
