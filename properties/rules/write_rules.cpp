#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/program/elements.hpp"
#include "properties/rules/picks.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

using enum UndefinedRule::Asked;

bool holds_value_outside(const TensorState& source, DType integer) {
  if (is_integral(source.dtype) || !is_integral(integer) || integer == DType::kBool) return false;
  const double span = std::ldexp(1.0, static_cast<int>(8 * element_size(integer)));
  const double lowest = integer == DType::kUInt8 ? 0 : -span / 2;
  return std::ranges::any_of(cells_of(source), [&](int64_t cell) {
    const double whole = std::trunc(as_double(value_in(source, cell)));
    return std::isnan(whole) || whole < lowest || whole >= lowest + span;
  });
}

/// A cast has no source but its own operand.
const TensorState& copied_from(const Call& call) {
  return call.source() ? *call.source() : call.self();
}

bool casts_out_of_range(const Call& call) {
  if (!call.returned() || call.output()->numel() == 0) return false;
  return holds_value_outside(copied_from(call), call.output()->dtype);
}

bool half_copy_meets_neg_bit(const Call& call) {
  const TensorState& source = copied_from(call);
  const auto [narrow, wide] = std::minmax(source.dtype, call.self().dtype);
  return narrow == DType::kFloat16 && wide == DType::kFloat32 && (source.neg || call.self().neg);
}

bool complex_copy_meets_neg_bit(const Call& call) {
  // LibTorch's vector loop takes four elements at a time, or more.
  return call.returned() && copied_from(call).neg && is_complex(call.output()->dtype) &&
         call.output()->numel() >= 4;
}

/// The elements that a step writes, with the bytes of the storage that hold them.
class Footprint {
 public:
  explicit Footprint(const TensorState& target)
      : target_(target),
        size_(element_size(target.dtype)),
        writer_(target.storage_bytes / size_ + 1, kNobody) {
    const Ints cells = cells_of(target);
    for (int64_t position = 0; position < std::ssize(cells); ++position) {
      overlaps_itself_ |= std::exchange(writer_[cells[position]], position) != kNobody;
    }
  }

  bool overlaps_itself() const { return overlaps_itself_; }

  /// Whether the step changed an element of `source`, as it was before, other than in writing the
  /// very element that reads it. That exception needs the two to be `paired` element by element.
  bool changed(const TensorState& source, bool paired) const {
    paired = paired && broadcasts_to(source.sizes, target_.sizes);
    const Ints cells = cells_of(source, paired ? target_.sizes : source.sizes);
    const int64_t size = element_size(source.dtype);
    for (int64_t position = 0; position < std::ssize(cells); ++position) {
      for (int64_t at = cells[position] * size; at < (cells[position] + 1) * size; ++at) {
        // Under the conj or neg bit a cell is written and then flipped, perhaps back to what it
        // was.
        const bool is_written_twice =
            (target_.conj || target_.neg) && writer_[at / size_] != kNobody;
        if ((*source.memory)[at] == (*target_.memory)[at] && !is_written_twice) continue;
        if (!paired || size != size_ || writer_[at / size_] != position) return true;
      }
    }
    return false;
  }

 private:
  static constexpr int64_t kNobody = -1;

  const TensorState& target_;
  int64_t size_;
  Ints writer_;
  bool overlaps_itself_ = false;
};

/// Whether every element gets one value, which was read before the first write.
bool is_fill(const Call& call) {
  const std::string_view name = call.step.op->name;
  const TensorState* value = call.operand("value");
  // Under the conj or neg bit, LibTorch picks in a copy and then writes all of that back.
  if (name == "setitem" && (call.self().conj || call.self().neg) && picks_elements(call.step))
    return false;
  return name == "fill_" || name == "zero_" ||
         (name == "setitem" && (!value || value->rank() == 0));
}

bool has_undetected_overlap(const Call& call) {
  if (call.step.op->effect != Effect::kWrite || !call.returned() || is_fill(call)) return false;
  const TensorState& target = *call.output();
  const bool is_whole = call.step.op->spelling != Spelling::kSubscript;
  // The target is one of the operands; a second mention of it is a source.
  bool met_target = false;
  std::vector<const TensorState*> aliases;
  for_each_operand(call.step, [&](Ref ref) {
    if (ref == target.ref && !std::exchange(met_target, true)) return;
    if (call[ref].storage_owner == target.storage_owner) aliases.push_back(&call[ref]);
  });
  if (aliases.empty() && !may_overlap_itself(target)) return false;
  const Footprint footprint(target);
  return footprint.overlaps_itself() || std::ranges::any_of(aliases, [&](const TensorState* alias) {
           return footprint.changed(*alias, is_whole);
         });
}

}  // namespace

void add_write_rules(RuleBook& book) {
  book.undefined.insert(
      book.undefined.end(),
      {{"cast-out-of-range",
        "A float that the integer dtype cannot hold is cast as the processor happens to do it.",
        {"to", "type_as", "copy_", "fill_", "setitem", "byte", "char", "short", "int", "long",
         "slice_scatter", "select_scatter", "diagonal_scatter", "as_strided_scatter"},
        Undefined::kValues,
        kAfter,
        casts_out_of_range},
       {"half-copy-drops-neg",
        "A dense copy between float16 and float32 ignores the neg bit, and so has the wrong sign.",
        {"copy_", "setitem"},
        Undefined::kValues,
        kAfter,
        half_copy_meets_neg_bit},
       {"complex-copy-zero-sign",
        "A copy of a tensor with the neg bit into a complex one gives zeros a sign that depends on "
        "their position.",
        {"copy_", "setitem"},
        Undefined::kValues,
        kAfter,
        complex_copy_meets_neg_bit},
       {"undetected-overlap",
        "A write overlaps itself or a source in a way that LibTorch does not detect, so the result "
        "shows the order of its loop.",
        {},
        Undefined::kValues,
        kAfter,
        has_undetected_overlap}});
}

}  // namespace stridecheck
