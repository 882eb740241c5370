#include "properties/shrink/shrink.hpp"

#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>
#include <rapidcheck/shrinkable/Create.h>
#include <rapidcheck/shrinkable/Operations.h>

#include <memory>
#include <utility>

#include "properties/shrink/cost.hpp"
#include "properties/shrink/edits.hpp"

namespace stridecheck {
namespace {

StateTable first_states(const Program& program, Recorder& recorder) {
  // The last step may be one that kills the oracle.
  Progress unwatched;
  const Trace trace = recorder.record(program, unwatched, static_cast<int32_t>(program.size()) - 1);
  StateTable results;
  for (const Record& record : trace.records) {
    for (const State& state : record.expected.tensors) {
      if (!results.find(state->ref)) results.update(state);
    }
  }
  return results;
}

rc::Seq<Program> candidates(const Program& program, Recorder& recorder,
                            const Vocabulary& vocabulary) {
  const auto original =
      std::make_shared<const Original>(program, first_states(program, recorder), vocabulary);
  const auto edits_by = [original](void (*add)(const Original&, Edits&)) {
    Edits edits;
    add(*original, edits);
    return rc::seq::fromContainer(std::move(edits));
  };
  const auto apply = [original, cost = cost_of(program)](const Edit& edit) -> rc::Maybe<Program> {
    Program edited = original->program;
    edit(edited);
    if (edited.empty() || cost_of(edited) >= cost) return rc::Nothing;
    return edited;
  };
  return rc::seq::mapMaybe(
      rc::seq::mapcat(rc::seq::just(&add_step_edits, &add_shape_edits, &add_argument_edits),
                      edits_by),
      apply);
}

}  // namespace

rc::Shrinkable<Program> shrinkable(Program program, Recorder& recorder,
                                   const Vocabulary& vocabulary) {
  return rc::shrinkable::shrinkRecur(std::move(program),
                                     [&recorder, &vocabulary](const Program& each) {
                                       return candidates(each, recorder, vocabulary);
                                     });
}

Program shrink(Program program, Recorder& recorder, const Vocabulary& vocabulary,
               const std::function<bool(const Program&)>& still_fails) {
  return rc::shrinkable::findLocalMin(shrinkable(std::move(program), recorder, vocabulary),
                                      still_fails)
      .first;
}

}  // namespace stridecheck
