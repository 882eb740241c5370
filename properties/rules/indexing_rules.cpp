#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "oracle/program/elements.hpp"
#include "properties/rules/accumulation.hpp"
#include "properties/rules/overflow.hpp"
#include "properties/rules/picks.hpp"

namespace stridecheck {
namespace {

using enum UndefinedRule::Asked;

/// With one such dim, every loop meets the positions in the same order.
bool has_several_long_dims(const Ints& shape) {
  return std::ranges::count_if(shape, [](int64_t size) { return size > 1; }) > 1;
}

/// For each element of `self` that is written, by its row-major position, the values sent to it.
using Writes = std::map<int64_t, std::vector<Number>>;

Writes writes_of(const Call& call, const Picks& picks) {
  const Ints sizes = picks.sizes();
  const Ints targets = picks.targets();
  TensorState source = *call.source();
  while (source.sizes.size() > sizes.size() && source.sizes[0] == 1) {
    source.sizes.erase(source.sizes.begin());
    source.strides.erase(source.strides.begin());
  }
  const std::vector<Number> values =
      source.numel() == std::ssize(targets) ? values_of(source) : values_of(source, sizes);
  Writes writes;
  for (size_t i = 0; i < targets.size(); ++i) writes[targets[i]].push_back(values[i]);
  return writes;
}

/// What rounding each term and each partial sum can do to an element with `fewest` terms or more.
Tolerance sum_bound(const Call& call, Writes writes, double scale, size_t fewest) {
  const DType dtype = call.self().dtype;
  if (is_integral(dtype)) return nullptr;
  return [=, writes = std::move(writes), before = values_of(call.self())](
             int64_t position, const Number& expected, const Number& actual) {
    const auto terms = writes.find(position);
    if (terms == writes.end() || terms->second.size() < fewest) return false;
    // An infinite real term gives the same sum in any order; a complex one spoils both parts.
    const auto weight = [&](const Number& term) {
      const double size = std::abs(as_complex(term));
      return std::isfinite(size) || is_complex(dtype) ? size : 0;
    };
    double total = weight(before[position]);
    for (const Number& term : terms->second) total += scale * weight(term);
    const FloatFormat format(dtype);
    const auto roundings = static_cast<double>(terms->second.size() + 2);
    const double bound = roundings * format.epsilon * (total + format.least_normal);
    return std::isnan(total) || totals_agree(expected, actual, dtype, bound, total);
  };
}

Tolerance any_duplicate(const Call& call, int32_t /*item*/) {
  const std::optional<Picks> picks = call.returned() ? Picks::of(call) : std::nullopt;
  if (!picks || !has_several_long_dims(picks->shape())) return nullptr;
  Writes writes = writes_of(call, *picks);
  const bool* accumulates = call.step.find<bool>("accumulate");
  if (accumulates && *accumulates) return sum_bound(call, std::move(writes), 1, 2);
  return
      [writes = std::move(writes)](int64_t position, const Number& expected, const Number& actual) {
        const auto candidates = writes.find(position);
        const auto is_candidate = [&](const Number& value) {
          return std::ranges::any_of(candidates->second,
                                     [&](const Number& sent) { return identical(sent, value); });
        };
        return candidates != writes.end() && is_candidate(expected) && is_candidate(actual);
      };
}

Tolerance index_sum(const Call& call, int32_t /*item*/) {
  const std::complex<double> alpha = as_complex(*call.step.find<Number>("alpha"));
  if (!call.returned() || (alpha == 1.0 && !is_complex(call.self().dtype))) return nullptr;
  return sum_bound(call, writes_of(call, *Picks::of(call)), std::abs(alpha), 1);
}

bool picks_too_many(const Call& call) {
  if (!picks_elements(call.step)) return false;
  // The general rule passes over getitem's first row, which scripts use for any subscript.
  const int64_t headroom = kMaxInt / call.budget.elements;
  bool is_large = false;
  for_each_operand(call.step,
                   [&](Ref ref) { is_large |= product_overflows(call[ref].sizes, headroom); });
  if (is_large) return true;
  const std::optional<Picks> picks = Picks::of(call);
  return picks && product_overflows(picks->sizes(), headroom);
}

bool has_several_strays(const Call& call) {
  if (call.after->outcome.message.find("is out of bounds for dimension") == std::string::npos) {
    return false;
  }
  std::set<std::pair<const void*, int64_t>> strays;
  const auto note = [&](const Picks::Axis& axis, int64_t lowest) {
    for (const int64_t position : axis.positions) {
      if (position < lowest || position >= axis.size) strays.emplace(&axis, position);
    }
  };
  if (const TensorState* index = call.operand("index")) {
    if (!has_several_long_dims(index->sizes)) return false;
    Picks::Axis axis{*call.size_along()};
    for (const Number& item : values_of(*index)) axis.positions.push_back(std::get<int64_t>(item));
    note(axis, 0);
    return strays.size() > 1;
  }
  const std::optional<Picks> picks = Picks::of(call);
  if (!picks || !has_several_long_dims(picks->shape())) return false;
  for (const Picks::Axis& axis : picks->axes()) note(axis, -axis.size);
  return strays.size() > 1;
}

bool wrote_among_strays(const Call& call) {
  const TensorState* target = call.after->find(call.self().ref);
  return target && target->memory != call.self().memory && has_several_strays(call);
}

/// Whether LibTorch may take its path for an index that holds one position a row.
bool goes_by_rows(const Call& call) {
  const TensorState& index = *call.operand("index");
  const int64_t dim = *call.step.find<int64_t>("dim");
  if (!is_floating(call.self().dtype) || index.rank() < 2 || index.numel() == 0 ||
      index.strides[0] != 1 || (dim != 0 && dim != -call.self().rank())) {
    return false;
  }
  for (size_t d = 1; d < index.sizes.size(); ++d) {
    if (index.sizes[d] > 1 && index.strides[d] != 0) return false;
  }
  const TensorState* src = call.operand("src");
  const TensorState& source = src ? *src : call.self();
  const int64_t shortest_row = src ? 16 : 2;
  // A source with the neg bit is read from a copy.
  return index.numel() / index.sizes[0] >= shortest_row &&
         (source.contiguity.row_major || source.neg);
}

bool expands_int32_positions(const Call& call) {
  return call.operand("index")->dtype == DType::kInt32 && goes_by_rows(call);
}

bool adds_to_wider_rows(const Call& call) {
  return call.returned() && goes_by_rows(call) &&
         !std::ranges::equal(std::span(call.operand("index")->sizes).subspan(1),
                             std::span(call.self().sizes).subspan(1));
}

bool was_overwritten(const Call& call, const TensorState& input) {
  const TensorState* target = call.after->find(call.self().ref);
  if (call.step.op->effect != Effect::kWrite || !target || target->memory == input.memory ||
      target->storage_owner != input.storage_owner) {
    return false;
  }
  const int64_t size = element_size(input.dtype);
  return std::ranges::any_of(cells_of(input), [&](int64_t cell) {
    return !same_bytes(std::span(*input.memory).subspan(cell * size, size),
                       std::span(*target->memory).subspan(cell * size, size));
  });
}

/// The cell that each write of a call that returned went to.
Ints written_cells(const Call& call) {
  const TensorState& self = call.self();
  if (!call.operand("src")) {
    const std::optional<Picks> picks = Picks::of(call);
    const Ints cells = cells_of(self);
    Ints written;
    for (const int64_t target : picks ? picks->targets() : Ints()) {
      // With an empty target, LibTorch returns without checking the positions.
      if (target >= 0 && target < std::ssize(cells)) written.push_back(cells[target]);
    }
    return written;
  }
  const TensorState& index = *call.operand("index");
  if (index.numel() < 2) return {};
  Ints strides = self.rank() > 0 ? self.strides : Ints{0};
  const int64_t dim = *call.step.find<int64_t>("dim");
  const int64_t stride = std::exchange(strides[dim < 0 ? dim + index.rank() : dim], 0);
  Ints written = cells_of(index.sizes, strides, self.offset);
  const std::vector<Number> positions = values_of(index);
  for (size_t i = 0; i < written.size(); ++i)
    written[i] += std::get<int64_t>(positions[i]) * stride;
  return written;
}

/// How often the most written element of `input` was to be written, by the positions as they were.
int64_t most_writes_to(const Call& call, const TensorState& input) {
  if (call.step.op->effect != Effect::kWrite || !call.returned() ||
      input.storage_owner != call.self().storage_owner) {
    return 0;
  }
  std::map<int64_t, int64_t> writes;
  for (const int64_t cell : written_cells(call))
    ++writes[cell * element_size(call.self().dtype) / element_size(input.dtype)];
  int64_t most = 0;
  for (const int64_t cell : cells_of(input)) most = std::max(most, writes[cell]);
  return most;
}

bool overwrites_an_index(const Call& call) {
  const std::optional<size_t> param =
      call.step.op->find_param(call.step.op->find_param("index") ? "index" : "indices");
  bool found = false;
  if (param) {
    for_each_ref(call.step.arguments[*param], [&](Ref ref) {
      // The first write to it may send a second there, which puts back what the first changed.
      found = found || was_overwritten(call, call[ref]) || most_writes_to(call, call[ref]) > 0;
    });
  }
  return found;
}

bool overwrites_its_source(const Call& call) {
  const TensorState* source = call.source();
  if (!source) return false;
  // A second write may put back what the first changed, after it has been read.
  const auto was_written_twice = [&] { return most_writes_to(call, *source) > 1; };
  // The general rule on overlap sees a subscript's value that stays changed. One number is read
  // first.
  if (source == call.operand("value"))
    return source->rank() > 0 && picks_elements(call.step) && was_written_twice();
  return was_overwritten(call, *source) || was_written_twice();
}

/// Whether Python's count of the dims that are indexed, one for a list, changes what happens.
bool miscounts_a_mask_list(const Call& call) {
  int64_t dims = 0;
  bool has_nested_mask = false;
  bool has_ellipsis = false;
  bool follows_ellipsis = false;
  for (const Index& index : *call.step.find<Subscript>("indices")) {
    dims += dims_under(index, call);
    has_nested_mask |= std::holds_alternative<Data>(index) && dims_under(index, call) > 1;
    follows_ellipsis |= has_ellipsis;
    has_ellipsis |= std::holds_alternative<Ellipsis>(index);
  }
  return has_nested_mask && (follows_ellipsis || dims > call.self().rank());
}

bool has_no_index(const Call& call) { return call.step.find<Refs>("indices")->empty(); }

}  // namespace

void add_indexing_rules(RuleBook& book) {
  book.values.insert(
      book.values.end(),
      {{"any-duplicate",
        "Bit for bit, unless positions that span several dims repeat, which LibTorch visits in the "
        "order of memory. Then any one of the values sent to that element or, for a sum of n, "
        "within (n + 2) eps of the sum of their magnitudes; if that can overflow, a result need "
        "not be finite.",
        any_duplicate},
       {"index-sum",
        "Bit for bit if real with alpha 1. Otherwise a sum of n terms is within (n + 2) eps of the "
        "sum of their magnitudes, as only some of LibTorch's loops fuse the product; if that can "
        "overflow, a result need not be finite.",
        index_sum}});

  book.undefined.insert(
      book.undefined.end(),
      {{"too-many-picks",
        "LibTorch visits every element that the indices broadcast to, however many.",
        {"getitem", "setitem", "index_put", "index_put_", "index_fill", "index_fill_"},
        Undefined::kCall,
        kBefore,
        picks_too_many},
       {"nested-mask-list",
        "Python counts a nested list of bools as one dim, so the other indices meet the wrong dims "
        "or read past the end of the sizes.",
        {"getitem", "setitem"},
        Undefined::kCall,
        kBefore,
        miscounts_a_mask_list},
       {"overwritten-index",
        "A write changes its own index undetected, so where it writes, and whether it raises, "
        "shows "
        "the order of its loop.",
        {"indexing", "setitem"},
        Undefined::kCall,
        kAfter,
        overwrites_an_index},
       {"overwritten-source",
        "An indexed write changes its own source undetected, so the result shows the order of its "
        "loop.",
        {"indexing", "setitem"},
        Undefined::kValues,
        kAfter,
        overwrites_its_source},
       {"several-bad-positions",
        "Of several positions out of range, in an index of several dims, the one named depends on "
        "the layout.",
        {"getitem", "setitem", "index_put", "index_put_", "gather", "scatter", "scatter_",
         "scatter_add", "scatter_add_"},
        Undefined::kWording,
        kAfter,
        has_several_strays},
       {"wrote-among-bad-positions",
        "A write with several positions out of range has changed its target, and which position it "
        "names depends on the layout.",
        {"setitem", "index_put_", "scatter_", "scatter_add_"},
        Undefined::kCall,
        kAfter,
        wrote_among_strays},
       {"expanded-int32-index",
        "With an int32 index expanded along the rows of a float tensor, gather reads the wrong "
        "rows "
        "and scatter_add raises.",
        {"gather", "scatter_add", "scatter_add_"},
        Undefined::kCall,
        kBefore,
        expands_int32_positions},
       {"expanded-narrow-index",
        "With an index expanded along rows shorter than the target's, scatter_add adds to the "
        "wrong "
        "elements.",
        {"scatter_add", "scatter_add_"},
        Undefined::kValues,
        kAfter,
        adds_to_wider_rows},
       {"no-index",
        "With an empty list of indices, the message is about an undefined tensor inside LibTorch.",
        {"index_put", "index_put_"},
        Undefined::kWording,
        kAfter,
        [](const Call& call) { return !call.returned() && has_no_index(call); }}});
}

}  // namespace stridecheck
