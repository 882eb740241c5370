#include "properties/search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include "properties/findings/finding.hpp"
#include "properties/findings/json.hpp"
#include "properties/generators/programs.hpp"
#include "properties/search/declared.hpp"
#include "properties/search/minimise.hpp"
#include "properties/search/scripts.hpp"
#include "properties/search/shrinking.hpp"
#include "properties/search/tally.hpp"

namespace stridecheck {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// What a timed run sets aside for shrinking one finding: this, or the time of so many programs.
constexpr Seconds kTimeToShrink{0.25};
constexpr double kProgramsToShrink = 100;
/// Where findings are too many for that, each must still get down to a few steps.
constexpr double kProgramsToShrinkRoughly = 3;
/// After an interrupt, how long a worker has to end its program, and then shrinking has.
constexpr Seconds kGrace{1.0};

/// The first letter of a worker's message says what the rest is.
constexpr char kHit = 'H';
constexpr char kErrorMessage = 'E';
constexpr char kNote = 'N';

struct Controls {
  /// Counts the shard's programs. The known findings' come before them, below 0.
  std::atomic<int64_t> next_ticket = 0;
  std::atomic<bool> stop_searching = false;

  bool wants_more() const { return !stop_searching || next_ticket <= 0; }
};

/// `plan`, with only the known findings that it could meet, and with their programs in its source.
Search with_known_programs(Search plan) {
  const FacetSet uncompared = plan.ignored | undeclared_facets(plan.subject.declaration());
  std::erase_if(plan.known, [&](const KnownFinding& known) {
    const auto is_tested = [&](const Op* op) { return plan.vocabulary.tests(*op); };
    return uncompared[static_cast<size_t>(known.facet)] ||
           std::ranges::none_of(ops_named(known.op), is_tested);
  });
  plan.source = [known = plan.known, others = plan.source](int64_t index, Recorder& recorder) {
    if (index >= 0) return others(index, recorder);
    record_script(*known.end()[index].script, recorder);
    return std::string();
  };
  return plan;
}

/// A worker's life: programs, for as long as there are any.
class Searcher {
 public:
  Searcher(const Search& plan, const Tally& tally, int worker, Progress& progress,
           const Task::Send& send)
      : plan_(plan), tally_(tally), worker_(worker), progress_(progress), send_(send) {
    plan.subject.serve_worker(worker);
  }

  void run(Controls& controls, std::atomic<int64_t>& current_program) {
    const int64_t end = plan_.programs.value_or(std::numeric_limits<int64_t>::max());
    do {
      const int64_t ticket = controls.next_ticket++;
      const int64_t index = ticket < 0 ? ticket : ticket * plan_.shard.count + plan_.shard.index;
      if (index >= end) break;
      current_program = index;
      check(index);
    } while (controls.wants_more());
  }

 private:
  void send_once(char kind, const std::string& text) {
    const auto [message, is_new] = sent_.insert(kind + text);
    if (is_new) send_(*message);
  }

  /// Masking takes as long as a step, and most messages recur word for word.
  void send_error(const std::string& message) {
    const size_t hash = std::hash<std::string>()(message);
    if (std::exchange(recent_errors_[hash % recent_errors_.size()], hash) != hash)
      send_once(kErrorMessage, masked(message));
  }

  void check(int64_t index) {
    std::string note;
    const Trace trace =
        recorder_.record([&](Recorder&) { note = plan_.source(index, recorder_); }, progress_);
    if (!note.empty()) send_once(kNote, note);
    if (index >= 0) {
      tally_.count(worker_, trace);
      for (const Record& record : trace.records) {
        if (!record.expected.outcome.returned() && record.undefined == Undefined::kNothing)
          send_error(record.expected.outcome.message);
      }
    }
    const std::vector<Observation> observations = plan_.subject.replay(trace, progress_);
    for (size_t step = 0; index >= 0 && step < observations.size(); ++step) {
      const Op& op = *trace.program[step].op;
      if (observations[step].outcome.error_type != kUnsupported) continue;
      if (plan_.vocabulary.tests(op) || !plan_.vocabulary.has(op))
        send_once(kNote, fmt::format("calls of {} that the subject does not support were left out",
                                     op.name));
    }
    for (const Divergence& divergence : compare(trace, observations, plan_.ignored, undeclared_)) {
      const Op& op = *trace.program[divergence.step].op;
      Finding finding = identify(op, divergence);
      finding.first_program = index;
      // A known program answers for its own finding alone, or else accepting the findings of a run
      // could make that run fail. A fault costs the rest of its program, so it always counts.
      const bool is_wanted =
          index < 0 ? finding.id == plan_.known.end()[index].id : plan_.vocabulary.tests(op);
      if (is_wanted || describes_a_fault(divergence.actual)) send_(kHit + to_json_text(finding));
    }
  }

  const Search& plan_;
  const Tally& tally_;
  int worker_;
  Progress& progress_;
  const Task::Send& send_;
  FacetSet undeclared_ = undeclared_facets(plan_.subject.declaration());
  Recorder recorder_{plan_.oracle, plan_.budget};
  std::unordered_set<std::string> sent_;
  std::array<size_t, 8192> recent_errors_{};
};

class Supervisor {
 public:
  explicit Supervisor(const Search& plan)
      : plan_(plan),
        tally_(plan.jobs, plan.vocabulary),
        current_program_(plan.jobs),
        pool_(plan.limits) {}

  Report run() && {
    controls_->next_ticket = -std::ssize(plan_.known);
    for (int worker = 0; worker < plan_.jobs; ++worker) start_searching(worker);
    while (pool_.running() > 0) {
      if (interrupted_at() || (plan_.time && elapsed() + time_reserved() >= *plan_.time))
        controls_->stop_searching = true;
      if (interrupted_at() && elapsed() > *interrupted_at() + kGrace) pool_.kill_all();
      pool_.wait();
      show_status(/*shrinking=*/false);
    }
    if (!interrupted_at() && !has_failed_fast_) list_fixed();
    shrink_hits();

    report_.oracle = plan_.oracle.name();
    report_.subject = plan_.subject.name();
    report_.shard_index = plan_.shard.index;
    report_.shard_count = plan_.shard.count;
    report_.ignored_facets = names_of(plan_.ignored);
    report_.left_out = left_out_by(plan_.subject.declaration());
    tally_.add_to(report_);
    mark_known(report_, plan_.known);
    report_.notes.assign(notes_.begin(), notes_.end());
    report_.interrupted = interrupted_at_.has_value();
    report_.seconds = elapsed().count();
    return std::move(report_);
  }

 private:
  Seconds elapsed() const { return Clock::now() - start_; }

  std::optional<Seconds> interrupted_at() {
    if (!interrupted_at_ && plan_.interrupted && *plan_.interrupted) interrupted_at_ = elapsed();
    return interrupted_at_;
  }

  /// For shrinking what has been found so far.
  Seconds time_reserved() const {
    const Seconds whole = *plan_.time;
    const Seconds per_program = elapsed() * plan_.jobs / std::max<int64_t>(tally_.programs(), 1);
    const Seconds per_hit = std::max(kTimeToShrink, kProgramsToShrink * per_program);
    const Seconds wanted = std::min(per_hit * new_hits_ / plan_.jobs, whole / 3);
    Seconds needed = kProgramsToShrinkRoughly * per_program * new_hits_ / plan_.jobs;
    // Each advance on a crash or a hang costs a restart.
    if (has_new_fault_) needed += whole / 6;
    return std::max(wanted, std::min(needed, 0.8 * whole));
  }

  void show_status(bool shrinking) {
    if (!plan_.on_status) return;
    const int64_t programs = tally_.programs();
    const double of_programs = plan_.programs ? static_cast<double>(programs * plan_.shard.count) /
                                                    static_cast<double>(*plan_.programs)
                                              : 0;
    const double of_time = plan_.time ? elapsed() / *plan_.time : 0;
    plan_.on_status(
        {programs, std::ssize(hits_), std::min(std::max(of_programs, of_time), 1.0), shrinking});
  }

  void start_searching(int worker) {
    const auto body = [this, worker](Progress& progress, const Task::Send& send) {
      Searcher(plan_, tally_, worker, progress, send).run(*controls_, current_program_[worker]);
    };
    const auto on_message = [this](std::string_view message) {
      const std::string_view text = message.substr(1);
      if (message.front() == kHit) count_hit({finding_from_json(text)});
      if (message.front() == kErrorMessage) report_.coverage.messages.emplace(text);
      if (message.front() == kNote) notes_.emplace(text);
    };
    const auto on_end = [this, worker](const std::optional<Death>& death) {
      if (!death) return;
      Hit hit{identify(*death->op, divergence_for(*death)), death};
      hit.finding.first_program = current_program_[worker];
      // A program is tallied once the oracle is through with it.
      if (death->side == Side::kOracle && hit.finding.first_program >= 0) ++report_.programs;
      count_hit(std::move(hit));
      if (controls_->wants_more()) start_searching(worker);
    };
    pool_.start({body, on_message, on_end});
  }

  void count_hit(Hit hit) {
    Finding& finding = hit.finding;
    if (finding.first_program < 0) {
      hit.is_minimal = std::ranges::count(plan_.known, finding.id, &KnownFinding::id) > 0;
      // Every shard runs these programs, and one counts them.
      finding.count = plan_.shard.index == 0;
    }
    if (has_failed_fast_ && !hits_.contains(finding.id)) return;
    if (plan_.fail_fast && std::ranges::count(plan_.known, finding.id, &KnownFinding::id) == 0)
      controls_->stop_searching = has_failed_fast_ = true;
    const auto [place, is_new] = hits_.try_emplace(finding.id, hit);
    if (is_new) {
      new_hits_ += !hit.is_minimal;
      has_new_fault_ |= !hit.is_minimal && describes_a_fault(finding.actual);
      return;
    }
    finding.count = place->second.finding.count += finding.count;
    if (came_first(finding, place->second.finding)) place->second = std::move(hit);
  }

  void list_fixed() {
    for (const KnownFinding& known : plan_.known) {
      if (!hits_.contains(known.id)) report_.fixed.push_back({known.id, known.op});
    }
  }

  void shrink_hits() {
    std::vector<Hit> hits;
    for (const auto& [id, hit] : hits_) {
      if (hit.finding.count > 0) hits.push_back(hit);
    }
    const Seconds end = plan_.time.value_or(elapsed() + std::max(plan_.time_to_shrink, elapsed()));
    shrink_all(plan_, hits, [&] {
      show_status(/*shrinking=*/true);
      const Seconds soonest =
          interrupted_at() ? std::min(end, *interrupted_at() + 2 * kGrace) : end;
      return start_ + duration_cast<Clock::duration>(soonest);
    });
    for (Hit& hit : hits) {
      if (!hit.is_finished && !hit.is_minimal)
        notes_.emplace("time ran out before every finding was fully shrunk");
      if (hit.is_finished && hit.verdicts.find('1') == std::string::npos) {
        notes_.insert(
            fmt::format("{} did not happen again when its program ran alone, so it is not shrunk",
                        hit.finding.id));
      }
      hit.finding.first_program = std::max<int64_t>(hit.finding.first_program, -1);
      report_.findings.push_back(std::move(hit.finding));
    }
  }

  const Search& plan_;
  const Clock::time_point start_ = Clock::now();
  std::optional<Seconds> interrupted_at_;
  Shared<Controls> controls_;
  Tally tally_;
  Shared<std::atomic<int64_t>> current_program_;
  std::map<std::string, Hit> hits_;
  int64_t new_hits_ = 0;
  bool has_new_fault_ = false;
  bool has_failed_fast_ = false;
  std::set<std::string> notes_;
  Report report_;
  Pool pool_;
};

}  // namespace

ProgramSource random_programs(uint64_t seed, const Vocabulary& vocabulary) {
  return [seed, &vocabulary](int64_t index, Recorder& recorder) {
    write_program(recorder, vocabulary, random_for(seed, index));
    return std::string();
  };
}

Report search(const Search& plan) {
  // Idle OpenMP threads spin by default, which would take the cores from the other workers.
  setenv("OMP_WAIT_POLICY", "passive", /*replace=*/0);
  return Supervisor(with_known_programs(plan)).run();
}

}  // namespace stridecheck
