#include "properties/findings/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "oracle/program/elements.hpp"
#include "oracle/script/printer.hpp"
#include "properties/findings/assertions.hpp"
#include "properties/findings/sketch.hpp"

namespace stridecheck {
namespace {

constexpr int64_t kMostPatchedElements = 1 << 14;
constexpr size_t kMostOperandsDrawn = 2;

/// FNV-1a, because ids are stored and std::hash may differ from one build to the next.
uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001b3;
  return hash;
}

/// What every call of this row spells out. Rows that agree in it, such as `sum` and
/// `sum.dim_IntList`, can be one call in Python, and a finding must keep its id when its script is
/// read back.
std::string call_form(const Op& op) {
  std::string form(op.name);
  for (const Param& param : op.params) {
    if (!param.default_value) form += fmt::format(" {}:{}", param.name, param.type);
  }
  return form;
}

/// The line that gives a tensor's storage the oracle's contents.
std::string patch_line(const Program& program, TensorState tensor) {
  const int64_t cells = tensor.storage_bytes / element_size(tensor.dtype);
  if (cells == 0 || cells > kMostPatchedElements) return "";
  std::string target = variable_name(program, tensor.ref);
  if (!tensor.contiguity.row_major || tensor.numel() != cells) {
    target += fmt::format(".as_strided(({},), (1,), 0)", cells);
    std::tie(tensor.sizes, tensor.strides, tensor.offset) = std::tuple(Ints{cells}, Ints{1}, 0);
  }
  return fmt::format("{}.copy_(torch.tensor({}, dtype=torch.{}))\n", target,
                     python_lists({tensor.sizes, values_of(tensor)}), name_of(tensor.dtype));
}

/// Patches for the outputs whose values a plain run would not be sure to get.
std::string patch_lines(const Trace& trace, int32_t index, const Observation& actual) {
  const Step& step = trace.program[index];
  const Record& record = trace.records[index];
  const bool is_arbitrary =
      record.undefined == Undefined::kValues || step.op->value_rule == "uninitialised";
  std::string lines;
  for (const State& state : record.expected.tensors) {
    const TensorState* theirs = actual.find(state->ref);
    if (!record.patch || state->ref != target_of(step).value_or(Ref{index, state->ref.item}) ||
        !theirs)
      continue;
    if (is_arbitrary || (theirs->memory && !theirs->packed && *theirs->memory != *state->memory)) {
      lines += patch_line(trace.program, *state);
    }
  }
  return lines;
}

std::string step_lines(const Trace& trace, int32_t index) {
  const Outcome& outcome = trace.records[index].expected.outcome;
  const std::string line = print_step(trace.program, index);
  if (outcome.returned()) return line + '\n';
  return fmt::format("try:\n    {}\nexcept {} as e:\n    print(e)\n", line, outcome.error_type);
}

/// Whether the script draws random numbers before it sets a seed. Python starts from a fresh one.
bool needs_first_seed(std::span<const Step> steps) {
  const auto first = std::ranges::find_if(steps, &Op::is_random, &Step::op);
  return first != steps.end() && first->op->name != "manual_seed";
}

/// The script up to the step that diverged.
std::string lead_up(const Trace& trace, const std::vector<Observation>& observations,
                    const Divergence& divergence) {
  std::string script = "import torch\n\n";
  if (needs_first_seed(std::span(trace.program).first(divergence.step + 1))) {
    script += fmt::format("torch.manual_seed({})\n", kFirstSeed);
  }
  for (int32_t index = 0; index < divergence.step; ++index) {
    if (!trace.records[index].expected.ran) continue;
    script += step_lines(trace, index);
    if (divergence.facet == Facet::kValues && index < std::ssize(observations)) {
      script += patch_lines(trace, index, observations[index]);
    }
  }
  return script;
}

std::vector<TensorSketch> sketches(const Scene& scene, const StateTable& side) {
  const Ref focus = scene.divergence.tensor.value_or(Ref{scene.divergence.step, 0});
  Refs refs;
  for_each_operand(scene.step(), [&](Ref ref) {
    const bool is_new = ref != focus && std::ranges::count(refs, ref) == 0;
    if (is_new && refs.size() < kMostOperandsDrawn) refs.push_back(ref);
  });
  refs.push_back(focus);
  const Program& program = scene.trace.program;
  std::vector<TensorSketch> drawn;
  for (const Ref ref : refs) {
    if (const TensorState* tensor = side.find(ref)) {
      drawn.push_back(sketch_of(*tensor, variable_name(program, ref),
                                variable_name(program, tensor->storage_owner)));
    }
  }
  return drawn;
}

}  // namespace

Finding identify(const Op& op, const Divergence& divergence) {
  const uint64_t hash = stable_hash(
      fmt::format("{} {} {}", call_form(op), name_of(divergence.facet), divergence.signature));
  return {.id = fmt::format("{:012x}", (hash ^ hash >> 48) & 0xffffffffffff),
          .op = std::string(op.name),
          .overload = std::string(op.overload),
          .facet = divergence.facet,
          .first_step = divergence.step,
          .expected = divergence.expected,
          .actual = divergence.actual};
}

Finding write_up(const Trace& trace, const std::vector<Observation>& observations,
                 const Divergence& divergence) {
  Finding finding = identify(*trace.program[divergence.step].op, divergence);
  const Scene scene(trace, observations, divergence);
  const std::string start = lead_up(trace, observations, divergence);
  finding.program = start + step_lines(trace, divergence.step);
  finding.reproducer = start + asserted_step(scene);
  finding.expected_tensors = sketches(scene, scene.expected);
  finding.actual_tensors = sketches(scene, scene.actual);
  finding.steps = 1 + static_cast<int32_t>(std::count_if(
                          trace.records.begin(), trace.records.begin() + divergence.step,
                          [](const Record& record) { return record.expected.ran; }));
  return finding;
}

int64_t count_new_findings(const Report& report) {
  return std::ranges::count(report.findings, false, &Finding::known);
}

}  // namespace stridecheck
