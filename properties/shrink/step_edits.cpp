#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "oracle/program/elements.hpp"
#include "properties/shrink/edits.hpp"

namespace stridecheck {
namespace {

constexpr int64_t kMostListedElements = 2048;
/// A program this short reads better as it is than through as_strided.
constexpr size_t kShortEnough = 4;

/// Drops the marked steps and those that need them.
void drop(Program& program, std::vector<bool> dropped) {
  std::vector<int32_t> new_index(program.size());
  Program kept;
  for (size_t index = 0; index < program.size(); ++index) {
    for_each_operand(program[index], [&](Ref& ref) {
      if (dropped[ref.step]) dropped[index] = true;
      ref.step = new_index[ref.step];
    });
    new_index[index] = static_cast<int32_t>(kept.size());
    if (!dropped[index]) kept.push_back(std::move(program[index]));
  }
  program = std::move(kept);
}

void drop_range(Program& program, size_t first, size_t end) {
  std::vector<bool> dropped(program.size());
  for (size_t index = first; index < end; ++index) dropped[index] = true;
  drop(program, std::move(dropped));
}

/// Drops what the last step does not need, not even for its effect if `keeps_effects`.
void drop_unused(Program& program, bool keeps_effects) {
  std::vector<bool> unused(program.size(), true);
  for (size_t index = program.size(); index-- > 0;) {
    if (index + 1 == program.size() || (keeps_effects && target_of(program[index])))
      unused[index] = false;
    if (!unused[index])
      for_each_operand(program[index], [&](Ref ref) { unused[ref.step] = false; });
  }
  drop(program, std::move(unused));
}

Edit rewire(Ref from, Ref to) {
  return [=](Program& program) {
    for (Step& step : program) {
      for_each_operand(step, [&](Ref& ref) { ref = ref == from ? to : ref; });
    }
    drop_unused(program, /*keeps_effects=*/true);
  };
}

Edit replace(Ref result, Step simpler) {
  return [result, simpler = std::move(simpler)](Program& program) {
    program[result.step] = simpler;
    rewire(result, {result.step, 0})(program);
  };
}

/// Puts `input`, and `view` of it, in place of the step that gave `result`.
Edit replace_by_view(Ref result, Step input, Step view) {
  view.arguments.insert(view.arguments.begin(), Ref{result.step});
  return [result, input = std::move(input), view = std::move(view)](Program& program) {
    for (Step& step : program) {
      for_each_operand(step, [&](Ref& ref) { ref.step += ref.step >= result.step; });
    }
    program.insert(program.begin() + result.step, input);
    replace({result.step + 1, result.item}, view)(program);
  };
}

/// The least tensors that are transposed, gapped and expanded. Most faults that need a layout need
/// no more than one of these, however the program came by it.
void add_plain_layouts(const Original& original, const TensorState& tensor, Edits& edits) {
  const std::array<std::pair<Ints, Step>, 3> layouts{
      {{{2, 2}, {&op_for("t")}},
       {{3}, {&op_for("getitem"), {Subscript{Slice{.step = 2}}}}},
       {{}, {&op_for("expand"), {Ints{2}}}}}};
  for (const auto& [sizes, view] : layouts) {
    Step input{&op_for("tensor"), {counting_data(sizes), tensor.dtype}};
    if (!original.vocabulary.has(*view.op) || !original.vocabulary.has(*input.op)) continue;
    edits.push_back(replace_by_view(tensor.ref, input, view));
    if (!original.vocabulary.has(op_for("zeros"))) continue;
    edits.push_back(replace_by_view(tensor.ref, {&op_for("zeros"), {sizes, tensor.dtype}}, view));
  }
}

void add_replacements(const Original& original, const TensorState& tensor, Edits& edits) {
  const auto offer = [&](std::string_view overload, std::vector<Value> arguments) {
    const Op& op = op_for(overload);
    if (original.vocabulary.has(op))
      edits.push_back(replace(tensor.ref, {&op, std::move(arguments)}));
  };
  offer("zeros", {tensor.sizes, tensor.dtype});
  if (tensor.numel() > 0 && tensor.numel() <= kMostListedElements) {
    offer("tensor", {counting_data(tensor.sizes), tensor.dtype});
    offer("tensor", {Data{tensor.sizes, values_of(tensor)}, tensor.dtype});
  }
  // The writes that made the tensor what it is may be needed for nothing else.
  if (original.program.size() > kShortEnough && original.vocabulary.has(op_for("zeros"))) {
    const Edit as_zeros = replace(tensor.ref, {&op_for("zeros"), {tensor.sizes, tensor.dtype}});
    edits.emplace_back([as_zeros](Program& program) {
      as_zeros(program);
      drop_unused(program, /*keeps_effects=*/false);
    });
  }
  for (const Ints& least : {Ints{}, Ints{2}, Ints{2, 2}}) offer("zeros", {least, tensor.dtype});
  if (!tensor.contiguity.row_major) add_plain_layouts(original, tensor, edits);
  const TensorState* base = original.results.find(tensor.storage_owner);
  if (original.program.size() > kShortEnough && base && base->ref.step < tensor.ref.step) {
    offer("as_strided", {base->ref, tensor.sizes, tensor.strides, tensor.offset});
  }
}

/// Later steps may need a changed tensor only as it ended up, which an input can be from the start.
void add_replacements_of_changed(const Original& original, int32_t index, Edits& edits) {
  const std::optional<Ref> target = target_of(original.program[index]);
  const TensorState* changed = original.results.find({index, 0});
  if (!target || !changed) return;
  Edits replacements;
  add_replacements(original, *changed, replacements);
  for (Edit& replacement : replacements) {
    edits.emplace_back([=, replacement = std::move(replacement)](Program& program) {
      for (Step& step : std::span(program).subspan(index + 1))
        for_each_operand(step, [&](Ref& ref) { ref = ref == *target ? Ref{index, 0} : ref; });
      replacement(program);
    });
  }
}

}  // namespace

void add_step_edits(const Original& original, Edits& edits) {
  const size_t count = original.program.size();
  edits.emplace_back([](Program& program) { drop_unused(program, /*keeps_effects=*/false); });
  edits.emplace_back([](Program& program) { drop_unused(program, /*keeps_effects=*/true); });
  for (size_t run = count / 2; run > 0; run /= 2) {
    for (size_t end = count; end >= run; end -= run) {
      edits.emplace_back([=](Program& program) { drop_range(program, end - run, end); });
    }
  }

  Refs used;
  for (const Step& step : original.program)
    for_each_operand(step, [&](Ref ref) { used.push_back(ref); });
  std::ranges::sort(used, std::greater());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (const Ref ref : used) {
    if (const TensorState* tensor = original.results.find(ref))
      add_replacements(original, *tensor, edits);
    for_each_operand(original.program[ref.step],
                     [&](Ref operand) { edits.push_back(rewire(ref, operand)); });
  }
  for (int32_t index = 0; count > kShortEnough && index < std::ssize(original.program); ++index)
    add_replacements_of_changed(original, index, edits);
  if (count > 2 * kShortEnough) return;
  for (const Ref ref : used) {
    for (const Ref earlier : used) {
      if (earlier < ref) edits.push_back(rewire(ref, earlier));
    }
  }
}

}  // namespace stridecheck
