#include <algorithm>
#include <cmath>
#include <numeric>

#include "properties/rules/overflow.hpp"
#include "properties/rules/picks.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

using enum UndefinedRule::Asked;

/// Most shapes whose product wraps are still refused, and rightly; this finds the rest.
bool wrapped_shape_passes(const Call& call) {
  Ints shape = std::get<Ints>(call.step.arguments.back());
  const int64_t count = call.size_along().value_or(call.self().numel());
  // unflatten() goes on to view the whole shape, and the other dims may be what makes it wrap.
  if (call.size_along() && count == 0 && std::ranges::count(shape, 0) > 0)
    shape.insert(shape.end(), call.self().sizes.begin(), call.self().sizes.end());
  if (!product_overflows(shape)) return false;
  uint64_t wrapped = 1;
  for (const int64_t size : shape) wrapped *= size == -1 ? 1 : static_cast<uint64_t>(size);
  const auto product = static_cast<int64_t>(wrapped);
  const bool infers = std::ranges::count(shape, -1) > 0;
  return product == count || (infers && (count == 0 || (product > 0 && count % product == 0)));
}

bool step_overflows(const TensorState& tensor, int64_t dim, int64_t step) {
  return step > 0 && dim >= 0 && dim < tensor.rank() &&
         (overflows(Wide{tensor.sizes[dim]} + step - 1) ||
          overflows(Wide{tensor.strides[dim]} * step));
}

bool argument_step_overflows(const Call& call) {
  const auto* named = call.step.find<int64_t>("dim");
  const int64_t dim = named ? *named : *call.step.find<int64_t>("dimension");
  const int64_t step = *call.step.find<int64_t>("step");
  const TensorState& self = call.self();
  // slice_scatter() slices a dense copy of such a tensor, whose strides may be larger.
  const bool is_packed_first =
      call.operand("src") && (self.conj || self.neg || std::ranges::count(self.strides, 0) > 0);
  return (is_packed_first && overflows(Wide{self.numel()} * step)) ||
         step_overflows(self, dim < 0 ? dim + self.rank() : dim, step);
}

/// Whether `holds(index, dim)` for an index other than `...`, and the dim of `self` that it meets.
template <class Predicate>
bool any_index(const Call& call, Predicate holds) {
  const Subscript& subscript = *call.step.find<Subscript>("indices");
  int64_t spare = call.self().rank();
  for (const Index& index : subscript) spare -= dims_under(index, call);
  int64_t dim = 0;
  return spare >= 0 && std::ranges::any_of(subscript, [&](const Index& index) {
           const bool is_ellipsis = std::holds_alternative<Ellipsis>(index);
           const bool found = !is_ellipsis && holds(index, dim);
           dim += is_ellipsis ? spare : dims_under(index, call);
           return found;
         });
}

bool slice_step_overflows(const Call& call) {
  if (!call.step.find<Subscript>("indices")) return argument_step_overflows(call);
  return any_index(call, [&](const Index& index, int64_t dim) {
    const auto* slice = std::get_if<Slice>(&index);
    if (!slice || !slice->step || dim >= call.self().rank()) return false;
    // Picking orders the result's dims by the view's strides in bytes.
    const int64_t unit = picks_elements(call.step) ? element_size(call.self().dtype) : 1;
    return step_overflows(call.self(), dim, *slice->step) ||
           (*slice->step > 0 && overflows(Wide{call.self().strides[dim]} * *slice->step * unit));
  });
}

bool ellipses_overrun(const Call& call) {
  return any_index(call, [&](const Index& index, int64_t dim) {
    return dim + dims_under(index, call) > call.self().rank();
  });
}

bool indexes_a_scalar(const Call& call) {
  const Subscript& subscript = *call.step.find<Subscript>("indices");
  const auto* index = subscript.size() == 1 ? std::get_if<int64_t>(&subscript.front()) : nullptr;
  return call.self().rank() == 0 && index && *index != 0;
}

bool reach_overflows(const Call& call) {
  const Ints& sizes = *call.step.find<Ints>("size");
  const Ints& strides = *call.step.find<Ints>("stride");
  const auto* offset = call.step.find<int64_t>("storage_offset");
  Wide reach = Wide{offset ? *offset : call.self().offset} + 1;
  for (size_t d = 0; d < std::min(sizes.size(), strides.size()) && !overflows(reach); ++d) {
    // A negative size counts as a huge one, as it does in as_strided().
    reach += Wide{sizes[d] < 0 ? kMaxInt : sizes[d] - 1} * strides[d];
  }
  return overflows(reach) || overflows(reach * element_size(call.self().dtype));
}

bool piece_arithmetic_overflows(const Call& call) {
  const std::optional<int64_t> size = call.size_along();
  if (!size) return false;
  if (const auto* lengths = std::get_if<Ints>(&call.step.arguments[1])) {
    const Wide sum = std::accumulate(lengths->begin(), lengths->end(), Wide{0});
    return overflows(sum) && static_cast<int64_t>(sum) == *size;
  }
  const int64_t divisor = std::get<int64_t>(call.step.arguments[1]);
  // When the divisor is the longer, split() comes out right although the sum wraps.
  return overflows(Wide{*size} + divisor - 1) && (call.step.op->name == "chunk" || divisor < *size);
}

bool makes_too_many_pieces(const Call& call) {
  const std::string_view name = call.step.op->name;
  const int64_t size = call.size_along().value_or(0);
  const auto* given = std::get_if<int64_t>(&call.step.arguments[1]);
  if (!given) return false;
  int64_t pieces = *given;
  if (name == "unbind") pieces = size;
  if (name == "split") pieces = *given > 0 ? size / *given : 0;
  if (name == "chunk" && size > 0) pieces = std::min(*given, size);
  return pieces > call.budget.results;
}

bool expands_to_negative_size(const Call& call) {
  const Ints& sizes = *call.step.find<Ints>("size");
  const Ints& own = call.self().sizes;
  const int64_t added = std::ssize(sizes) - std::ssize(own);
  bool negative = false;
  for (int64_t d = 0; d < std::ssize(sizes) && added >= 0; ++d) {
    if (sizes[d] == -1 && !own.empty()) {
      if (d < added) return false;
    } else if (d >= added && own[d - added] != 1 && own[d - added] != sizes[d]) {
      return false;
    } else {
      negative = negative || sizes[d] < 0;
    }
  }
  return negative;
}

bool lists_no_position(const Call& call) {
  const auto is_no_position = [](const Number& item) {
    const double* real = std::get_if<double>(&item);
    return real ? !(std::abs(*real) < 0x1p63) : std::holds_alternative<std::complex<double>>(item);
  };
  return !call.returned() &&
         std::ranges::any_of(*call.step.find<Subscript>("indices"), [&](const Index& index) {
           const Data* list = std::get_if<Data>(&index);
           return list && std::ranges::any_of(list->items, is_no_position);
         });
}

}  // namespace

void add_view_rules(RuleBook& book) {
  book.undefined.insert(
      book.undefined.end(),
      {{"shape-overflow",
        "The product of the shape wraps to a count that passes for the right one.",
        {"view", "reshape", "unflatten"},
        Undefined::kCall,
        kBefore,
        [](const Call& call) {
          return std::holds_alternative<Ints>(call.step.arguments.back()) &&
                 wrapped_shape_passes(call);
        }},
       {"step-overflow",
        "A huge step wraps the length or the stride.",
        {"slice", "slice_scatter", "unfold", "getitem", "setitem"},
        Undefined::kCall,
        kBefore,
        slice_step_overflows},
       {"second-ellipsis",
        "After a second `...`, LibTorch reads past the end of the sizes.",
        {"getitem", "setitem"},
        Undefined::kCall,
        kBefore,
        ellipses_overrun},
       {"scalar-index",
        "For `x[i]` at rank 0 and `i` not 0, the message holds a size read past the end.",
        {"getitem", "setitem"},
        Undefined::kWording,
        kAfter,
        indexes_a_scalar},
       {"list-conversion",
        "A list in a subscript holds a number that no int64 does. C++ must make a tensor of it "
        "before the call, and so meets that error before others that Python meets first.",
        {"getitem", "setitem"},
        Undefined::kWording,
        kAfter,
        lists_no_position},
       {"reach-overflow",
        "Unlike as_strided(), as_strided_() lets the position of the last element wrap.",
        {"as_strided_"},
        Undefined::kCall,
        kBefore,
        reach_overflows},
       {"flipped-relayout",
        "On a tensor with the conj or neg bit, these ops run on a copy and write it back, which "
        "loses strides and overwrites other elements.",
        {"squeeze_", "resize_as_"},
        Undefined::kCall,
        kBefore,
        [](const Call& call) {
          return call.step.arguments.size() > 1 && (call.self().conj || call.self().neg);
        }},
       {"piece-overflow",
        "The sum or the rounded-up length of the pieces wraps.",
        {"split", "split_with_sizes", "chunk"},
        Undefined::kCall,
        kBefore,
        piece_arithmetic_overflows},
       {"too-many-pieces",
        "LibTorch makes as many pieces as it is asked for, until memory runs out.",
        {"split", "chunk", "tensor_split", "hsplit", "vsplit", "dsplit", "unbind"},
        Undefined::kCall,
        kBefore,
        makes_too_many_pieces},
       {"negative-expand",
        "A negative size is not checked, and is reported as an overflow.",
        {"expand", "broadcast_to"},
        Undefined::kWording,
        kAfter,
        expands_to_negative_size}});
}

}  // namespace stridecheck
