#pragma once

#include <rapidcheck/Shrinkable.h>

#include <functional>

#include "properties/generators/vocabulary.hpp"
#include "properties/recorder.hpp"

namespace stridecheck {

/// `program`, and below it every simpler program that one edit makes, the boldest edits first.
/// The oracle runs all steps but the last, to show what shapes the edits have to keep.
rc::Shrinkable<Program> shrinkable(Program program, Recorder& recorder,
                                   const Vocabulary& vocabulary);

/// The simplest program reached, by edits after each of which `still_fails`.
Program shrink(Program program, Recorder& recorder, const Vocabulary& vocabulary,
               const std::function<bool(const Program&)>& still_fails);

}  // namespace stridecheck
