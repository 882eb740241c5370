#include "properties/search/minimise.hpp"

#include <algorithm>
#include <utility>

#include "properties/findings/finding.hpp"
#include "properties/findings/json.hpp"
#include "properties/shrink/shrink.hpp"

namespace stridecheck {
namespace {

/// Bounds in attempts, not in time, so that a finding shrinks alike on every machine.
constexpr int kMostAttempts = 20'000;
constexpr int kMostIsolatedAttempts = 1'000;
/// A step of a generated program takes milliseconds at most, and a hang is met again and again.
constexpr std::chrono::milliseconds kLongestHangWhileShrinking{300};

/// Tries programs for one cause.
class Trial {
 public:
  Trial(const Search& plan, const Hit& hit, Progress& progress)
      : plan_(plan),
        id_(hit.finding.id),
        progress_(progress),
        recorder_(plan.oracle, plan.budget) {}

  Recorder& recorder() { return recorder_; }

  /// The finding, if the program's last step shows it.
  std::optional<Finding> run(const Program& program, Progress& progress) {
    const Trace trace = recorder_.record(program, progress);
    if (trace.program.size() < program.size()) return std::nullopt;
    const std::vector<Observation> observations = plan_.subject.replay(trace, progress);
    const std::vector<Divergence> divergences = compare(trace, observations, plan_.ignored);
    if (divergences.empty() || !is_it(program, divergences.back())) return std::nullopt;
    return write_up(trace, observations, divergences.back());
  }

  std::optional<Finding> run_isolated(const Program& program) {
    Limits limits = plan_.limits;
    limits.time = std::min(limits.time / 2, kLongestHangWhileShrinking);
    std::optional<Finding> found;
    Pool pool(limits);
    pool.start({[&](Progress& progress, const Task::Send& send) {
                  if (const auto finding = run(program, progress)) send(to_json_text(*finding));
                },
                [&](std::string_view message) { found = finding_from_json(message); },
                [&](const std::optional<Death>& death) {
                  if (death && is_it(program, divergence_for(*death)))
                    found = write_up_death(program, *death);
                }});
    while (pool.running() > 0) {
      pool.wait();
      // This process is watched for hangs too.
      ++progress_.calls;
    }
    return found;
  }

  Finding write_up_death(const Program& program, const Death& death) {
    const bool of_oracle = death.side == Side::kOracle;
    const Trace trace =
        recorder_.record(program, progress_, of_oracle ? death.step : Recorder::kNoStep);
    Divergence divergence = divergence_for(death);
    if (!of_oracle) divergence.expected = describe(trace.records[death.step].expected.outcome);
    return write_up(trace, {}, divergence);
  }

 private:
  bool is_it(const Program& program, const Divergence& divergence) const {
    return divergence.step + 1 == std::ssize(program) &&
           identify(*program.back().op, divergence).id == id_;
  }

  const Search& plan_;
  std::string id_;
  Progress& progress_;
  Recorder recorder_;
};

}  // namespace

Divergence divergence_for(const Death& death) {
  const bool of_oracle = death.side == Side::kOracle;
  return {.step = death.step,
          .facet = Facet::kOutcome,
          .expected = of_oracle ? describe(death.outcome) : "returned or raised",
          .actual = of_oracle ? "not run" : describe(death.outcome),
          .signature = crash_signature(death.side, death.outcome.status)};
}

void minimise(const Search& plan, const Hit& hit, bool isolate, const std::atomic<bool>& stop,
              Progress& progress, const Task::Send& send) {
  Trial trial(plan, hit, progress);
  const Finding& first = hit.finding;
  const auto write = [&](Recorder& recorder) { plan.source(first.first_program, recorder); };
  const Trace trace = trial.recorder().record(write, progress, first.first_step);
  if (std::ssize(trace.program) <= first.first_step) return;

  // If it does not happen again, as after a stray write in an earlier program, this stands.
  Finding unshrunk = first;
  const Finding listed = hit.death ? trial.write_up_death(trace.program, *hit.death)
                                   : write_up(trial.recorder().record(trace.program, progress), {},
                                              {first.first_step});
  unshrunk.program = listed.program;
  unshrunk.steps = listed.steps;
  send(to_json_text(unshrunk));

  int attempts = isolate ? kMostIsolatedAttempts : kMostAttempts;
  const auto still_fails = [&](const Program& program) {
    if (stop || attempts-- <= 0) return false;
    const auto found = isolate ? trial.run_isolated(program) : trial.run(program, progress);
    if (found) send(to_json_text(*found));
    return found.has_value();
  };
  if (still_fails(trace.program))
    shrink(trace.program, trial.recorder(), plan.vocabulary, still_fails);
}

}  // namespace stridecheck
