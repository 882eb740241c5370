#pragma once

#include <rapidcheck/Gen.h>
#include <rapidcheck/Random.h>

#include <cstdint>

#include "properties/generators/vocabulary.hpp"
#include "properties/recorder.hpp"

namespace stridecheck {

/// The source of program `index` of a seed, which depends on nothing else.
rc::Random random_for(uint64_t seed, int64_t index);

/// Appends a random program to `recorder`. Any step may use any earlier result, and about one in
/// eight raises. Programs grow with `size`, up to RapidCheck's nominal 100.
void write_program(Recorder& recorder, const Vocabulary& vocabulary, const rc::Random& random,
                   int size = rc::kNominalSize);

/// The same programs, shrinkable, for RapidCheck properties. Both arguments must outlive it.
rc::Gen<Program> programs(Recorder& recorder, const Vocabulary& vocabulary);

/// How RapidCheck shows a counterexample's steps.
void showValue(const Program& program, std::ostream& out);

}  // namespace stridecheck
