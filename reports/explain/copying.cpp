#include "reports/explain/copying.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "oracle/program/trace.hpp"

namespace stridecheck {
namespace {

/// The elements that a call assigns `source` to, as a subscript of its target.
struct Assignment {
  Subscript place;
  Ref source;
};

std::optional<Assignment> assignment_of(const Step& step) {
  if (step.op->name == "copy_") return Assignment{{}, *step.find<Ref>("src")};
  if (const Ref* value = step.find<Ref>("value"); value && step.op->name == "setitem") {
    return Assignment{*step.find<Subscript>("indices"), *value};
  }
  if (step.op->name != "index_put_" || *step.find<bool>("accumulate")) return std::nullopt;
  const Refs& indices = *step.find<Refs>("indices");
  return Assignment{{indices.begin(), indices.end()}, *step.find<Ref>("values")};
}

bool is_same_place(const TensorInfo& first, const TensorInfo& second) {
  return first.storage_identity == second.storage_identity && first.offset == second.offset &&
         first.dtype == second.dtype && first.conj == second.conj && first.neg == second.neg &&
         std::ranges::equal(first.sizes, second.sizes) &&
         std::ranges::equal(first.strides, second.strides);
}

}  // namespace

bool moves_elements(const Op& op) {
  constexpr std::array<std::string_view, 4> kFamilies{"views", "copy", "shape", "indexing"};
  // These take only a shape or a dtype from their operand, or give positions.
  const bool leaves_them = op.name.ends_with("_like") || op.name.starts_with("new_") ||
                           op.name.starts_with("nonzero") ||
                           op.overload == "repeat_interleave.Tensor";
  // `x.float()` and its kin are listed with the elementwise ops.
  const bool is_cast = op.overload.starts_with("to.");
  return is_cast || (!leaves_them && std::ranges::count(kFamilies, op.family) > 0);
}

int64_t bytes_to_write(Backend& backend, int32_t index, const Step& step) {
  const auto bytes_like = [&](Ref shaped) -> int64_t {
    const auto sizes = backend.inspect(shaped).sizes;
    const int64_t count = TensorState{.sizes = {sizes.begin(), sizes.end()}}.numel();
    // No call can write so many, so this one is about to fail.
    if (count > INT64_MAX / 16) return 0;
    return count * element_size(backend.inspect(*target_of(step)).dtype);
  };
  if (step.op->overload == "index_copy_") return bytes_like(*step.find<Ref>("source"));
  if (step.op->overload == "scatter_.src") return bytes_like(*step.find<Ref>("index"));
  const std::optional<Assignment> assignment = assignment_of(step);
  if (!assignment) return 0;
  const Step read{&op_for("getitem"), {*target_of(step), assignment->place}};
  if (!backend.call(index, read).returned()) return 0;
  // `x[0] += 1` ends by assigning x[0] to itself, which PyTorch skips.
  const Ref place{index, 0};
  return is_same_place(backend.inspect(place), backend.inspect(assignment->source))
             ? 0
             : bytes_like(place);
}

}  // namespace stridecheck
