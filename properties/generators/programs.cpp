#include "properties/generators/programs.hpp"

#include <ostream>
#include <utility>

#include "oracle/script/printer.hpp"
#include "properties/generators/draw.hpp"
#include "properties/generators/spoil.hpp"
#include "properties/shrink/shrink.hpp"

namespace stridecheck {
namespace {

constexpr int64_t kFewestSteps = 4;
constexpr int64_t kMostSteps = 28;
/// Not every spoilt step raises, some valid-looking ones do, and inputs never do.
constexpr int64_t kSpoiltPercent = 38;

}  // namespace

rc::Random random_for(uint64_t seed, int64_t index) {
  return rc::Random::Key{seed, static_cast<uint64_t>(index), 0, 0};
}

void write_program(Recorder& recorder, const Vocabulary& vocabulary, const rc::Random& random,
                   int size) {
  Dice dice(random);
  Workbench bench(dice, recorder, vocabulary);
  const int64_t length = dice.between(
      kFewestSteps, kFewestSteps + (kMostSteps - kFewestSteps) * std::min(size, rc::kNominalSize) /
                                       rc::kNominalSize);
  do {
    Step step = Draw(bench, *dice.among(vocabulary.lottery())).finish();
    // Two faults at once show in which order a library checks.
    for (bool again = dice.percent(kSpoiltPercent); again; again = dice.one_in(6))
      spoil(bench, step);
    bench.append(std::move(step));
  } while (std::ssize(recorder.trace().program) < length);
}

rc::Gen<Program> programs(Recorder& recorder, const Vocabulary& vocabulary) {
  return [&recorder, &vocabulary](const rc::Random& random, int size) {
    Progress unwatched;
    const auto write = [&](Recorder&) { write_program(recorder, vocabulary, random, size); };
    return shrinkable(recorder.record(write, unwatched).program, recorder, vocabulary);
  };
}

void showValue(const Program& program, std::ostream& out) {
  for (int32_t index = 0; index < std::ssize(program); ++index)
    out << '\n' << print_step(program, index);
}

}  // namespace stridecheck
