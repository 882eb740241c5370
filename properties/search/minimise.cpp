#include "properties/search/minimise.hpp"

#include <algorithm>
#include <utility>

#include "properties/findings/finding.hpp"
#include "properties/findings/json.hpp"
#include "properties/search/declared.hpp"
#include "properties/shrink/shrink.hpp"

namespace stridecheck {
namespace {

/// Bounds in attempts, not in time, so that a finding shrinks alike on every machine.
constexpr size_t kMostAttempts = 20'000;
constexpr size_t kMostIsolatedAttempts = 1'000;
/// A step of a generated program takes milliseconds at most, and a hang is met again and again.
constexpr std::chrono::milliseconds kLongestHangWhileShrinking{300};

/// A rough shrink ends here, if it has not come down to kFewSteps.
constexpr size_t kMostRoughAttempts = 300;

/// The first letter of a message says what the rest is.
constexpr char kBetterFinding = 'F';
constexpr char kVerdicts = 'V';
constexpr char kFinished = 'D';

/// Thrown through the shrinker, to leave it.
struct Pause {};

/// Tries programs for one cause.
class Trial {
 public:
  Trial(const Search& plan, const Hit& hit, Progress& progress)
      : plan_(plan),
        finding_(hit.finding),
        undeclared_(undeclared_facets(plan.subject.declaration())),
        progress_(progress),
        recorder_(plan.oracle, plan.budget) {}

  Recorder& recorder() { return recorder_; }

  /// The finding, if the program's last step shows it.
  std::optional<Finding> run(const Program& program, Progress& progress) {
    if (program.back().op->overload != finding_.overload) return std::nullopt;
    const Trace trace = recorder_.record(program, progress);
    if (trace.program.size() < program.size() || !may_show_it(trace.records.back()))
      return std::nullopt;
    const std::vector<Observation> observations = plan_.subject.replay(trace, progress);
    const std::vector<Divergence> divergences =
        compare(trace, observations, plan_.ignored, undeclared_);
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
  /// The oracle alone rules out most attempts, and the subject may be a thousand times slower.
  bool may_show_it(const Record& last) const {
    if (!last.expected.ran) return false;
    const bool id_holds_outcomes =
        finding_.facet == Facet::kErrorType || finding_.facet == Facet::kErrorMessage ||
        (finding_.facet == Facet::kOutcome && !describes_a_fault(finding_.actual));
    if (!id_holds_outcomes) return true;
    if (last.expected.outcome.returned()) return finding_.expected.starts_with("returned");
    return masked(describe(last.expected.outcome)) == masked(finding_.expected);
  }

  bool is_it(const Program& program, const Divergence& divergence) const {
    return divergence.step + 1 == std::ssize(program) &&
           identify(*program.back().op, divergence).id == finding_.id;
  }

  const Search& plan_;
  const Finding& finding_;
  FacetSet undeclared_;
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

void minimise(const Search& plan, const Hit& hit, Effort effort,
              std::chrono::steady_clock::time_point deadline, Progress& progress,
              const Task::Send& send) {
  Trial trial(plan, hit, progress);
  const Finding& first = hit.finding;
  const auto write = [&](Recorder& recorder) { plan.source(first.first_program, recorder); };
  const Trace trace = trial.recorder().record(write, progress, first.first_step);
  if (std::ssize(trace.program) <= first.first_step) return send({&kFinished, 1});

  if (effort == Effort::kList) {
    // If it does not happen again, as after a stray write in an earlier program, this stands.
    Finding unshrunk = first;
    const Finding listed = hit.death ? trial.write_up_death(trace.program, *hit.death)
                                     : write_up(trial.recorder().record(trace.program, progress),
                                                {}, {first.first_step});
    unshrunk.program = listed.program;
    unshrunk.steps = listed.steps;
    return send(kBetterFinding + to_json_text(unshrunk));
  }

  const size_t most_attempts = hit.isolate ? kMostIsolatedAttempts : kMostAttempts;
  std::string verdicts;
  size_t steps = trace.program.size();
  const auto should_pause = [&] {
    const bool is_rough_enough = steps <= kFewSteps || verdicts.size() >= kMostRoughAttempts;
    return (effort == Effort::kRough && is_rough_enough) ||
           std::chrono::steady_clock::now() > deadline;
  };
  const auto still_fails = [&](const Program& program) {
    if (verdicts.size() < hit.verdicts.size()) {
      verdicts += hit.verdicts[verdicts.size()];
    } else {
      if (verdicts.size() >= most_attempts) return false;
      if (verdicts.size() > hit.verdicts.size() && should_pause()) throw Pause();
      const auto found = hit.isolate ? trial.run_isolated(program) : trial.run(program, progress);
      verdicts += found ? '1' : '0';
      if (found) send(kBetterFinding + to_json_text(*found));
      if (found) send(kVerdicts + verdicts);
    }
    if (verdicts.back() == '1') steps = program.size();
    return verdicts.back() == '1';
  };
  try {
    // A long program is the dearest attempt, and is needed only if no other shows the finding.
    const bool is_short = hit.is_minimal || steps <= kFewSteps;
    if (!is_short || (still_fails(trace.program) && !hit.is_minimal))
      shrink(trace.program, trial.recorder(), plan.vocabulary, still_fails);
    if (!is_short && verdicts.find('1') == std::string::npos) still_fails(trace.program);
    send({&kFinished, 1});
  } catch (const Pause&) {  // NOLINT(bugprone-empty-catch): the verdicts say where to go on.
  }
  send(kVerdicts + verdicts);
}

void take_advance(Hit& hit, std::string_view message) {
  if (message.front() == kFinished) hit.is_finished = true;
  if (message.front() == kVerdicts) hit.verdicts = message.substr(1);
  if (message.front() != kBetterFinding) return;
  Finding better = finding_from_json(message.substr(1));
  better.count = hit.finding.count;
  better.first_program = hit.finding.first_program;
  better.first_step = hit.finding.first_step;
  hit.finding = std::move(better);
}

}  // namespace stridecheck
