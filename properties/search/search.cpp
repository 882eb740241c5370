#include "properties/search/search.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <map>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "properties/findings/finding.hpp"
#include "properties/findings/json.hpp"
#include "properties/generators/programs.hpp"
#include "properties/search/minimise.hpp"
#include "properties/search/tally.hpp"

namespace stridecheck {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// What a timed run sets aside for shrinking one finding.
constexpr Seconds kTimeToShrink{0.25};
/// After an interrupt, how long a worker has to end its program, and then shrinking has.
constexpr Seconds kGrace{1.0};

/// The first letter of a worker's message says what the rest is.
constexpr char kHit = 'H';
constexpr char kErrorMessage = 'E';
constexpr char kNote = 'N';

struct Controls {
  std::atomic<int64_t> next_program = 0;
  std::atomic<bool> stop_searching = false;
  std::atomic<bool> stop_shrinking = false;
};

class Supervisor {
 public:
  explicit Supervisor(const Search& plan)
      : plan_(plan),
        tally_(plan.jobs, plan.vocabulary),
        current_program_(plan.jobs),
        pool_(plan.limits) {}

  Report run() && {
    for (int worker = 0; worker < plan_.jobs; ++worker) start_searching(worker);
    while (pool_.running() > 0) {
      const Seconds reserved =
          std::min(kTimeToShrink * hits_.size() / plan_.jobs, plan_.time.value_or(Seconds()) / 2);
      if (since_interrupt() || is_time_up(reserved)) controls_->stop_searching = true;
      if (since_interrupt() > kGrace) pool_.kill_all();
      watch(/*shrinking=*/false);
    }
    for (auto next = hits_.begin(); next != hits_.end() || pool_.running() > 0;) {
      if (since_interrupt() > 2 * kGrace || is_time_up({})) controls_->stop_shrinking = true;
      for (; next != hits_.end() && std::cmp_less(pool_.running(), plan_.jobs); ++next) {
        start_shrinking(next->second, /*isolate=*/next->second.death.has_value());
      }
      watch(/*shrinking=*/true);
    }

    report_.oracle = plan_.oracle.name();
    report_.subject = plan_.subject.name();
    tally_.add_to(report_);
    for (auto& [id, hit] : hits_) report_.findings.push_back(std::move(hit.finding));
    sort_findings(report_.findings);
    std::ranges::sort(report_.notes);
    report_.interrupted = interrupted_at_.has_value();
    report_.seconds = elapsed().count();
    return std::move(report_);
  }

 private:
  Seconds elapsed() const { return Clock::now() - start_; }
  bool is_time_up(Seconds reserved) const {
    return plan_.time && elapsed() + reserved >= *plan_.time;
  }

  std::optional<Seconds> since_interrupt() {
    if (!interrupted_at_ && plan_.interrupted && *plan_.interrupted) interrupted_at_ = elapsed();
    return interrupted_at_ ? std::optional(elapsed() - *interrupted_at_) : std::nullopt;
  }

  void watch(bool shrinking) {
    pool_.wait();
    if (!plan_.on_status) return;
    const int64_t programs = tally_.programs();
    const double of_programs =
        plan_.programs ? static_cast<double>(programs) / static_cast<double>(*plan_.programs) : 0;
    const double of_time = plan_.time ? elapsed() / *plan_.time : 0;
    plan_.on_status(
        {programs, std::ssize(hits_), std::min(std::max(of_programs, of_time), 1.0), shrinking});
  }

  /// A worker's life: programs, for as long as there are any.
  void search_on(int worker, Progress& progress, const Task::Send& send) const {
    Recorder recorder(plan_.oracle, plan_.budget);
    std::unordered_set<std::string> messages;
    const int64_t end = plan_.programs.value_or(std::numeric_limits<int64_t>::max());
    do {
      const int64_t index = controls_->next_program++;
      if (index >= end) break;
      current_program_[worker] = index;
      std::string note;
      const Trace trace =
          recorder.record([&](Recorder&) { note = plan_.source(index, recorder); }, progress);
      tally_.count(worker, trace);
      if (!note.empty()) send(kNote + note);
      for (const Record& record : trace.records) {
        if (record.expected.outcome.returned() || record.undefined != Undefined::kNothing) continue;
        const auto [message, is_new] = messages.insert(masked(record.expected.outcome.message));
        if (is_new) send(kErrorMessage + *message);
      }
      for (const Divergence& divergence :
           compare(trace, plan_.subject.replay(trace, progress), plan_.ignored)) {
        const Op& op = *trace.program[divergence.step].op;
        if (!plan_.vocabulary.tests(op)) continue;
        Finding finding = identify(op, divergence);
        finding.first_program = index;
        send(kHit + to_json_text(finding));
      }
    } while (!controls_->stop_searching);
  }

  void start_searching(int worker) {
    const auto on_message = [this](std::string_view message) {
      const std::string_view text = message.substr(1);
      if (message.front() == kHit) count_hit({finding_from_json(text)});
      if (message.front() == kErrorMessage) report_.coverage.messages.emplace(text);
      if (message.front() == kNote) report_.notes.emplace_back(text);
    };
    const auto on_end = [this, worker](const std::optional<Death>& death) {
      if (!death) return;
      // A program is tallied once the oracle is through with it.
      if (death->side == Side::kOracle) ++report_.programs;
      Hit hit{identify(*death->op, divergence_for(*death)), death};
      hit.finding.first_program = current_program_[worker];
      count_hit(std::move(hit));
      if (!controls_->stop_searching) start_searching(worker);
    };
    pool_.start({[this, worker](Progress& progress, const Task::Send& send) {
                   search_on(worker, progress, send);
                 },
                 on_message, on_end});
  }

  void count_hit(Hit hit) {
    const auto [known, is_new] = hits_.try_emplace(hit.finding.id, hit);
    if (is_new) return;
    const auto place = [](const Finding& finding) {
      return std::tie(finding.first_program, finding.first_step);
    };
    hit.finding.count = ++known->second.finding.count;
    if (place(hit.finding) < place(known->second.finding)) known->second = std::move(hit);
  }

  void start_shrinking(Hit& hit, bool isolate) {
    const auto body = [this, &hit, isolate](Progress& progress, const Task::Send& send) {
      minimise(plan_, hit, isolate, controls_->stop_shrinking, progress, send);
    };
    const auto on_message = [&found = hit.finding](std::string_view message) {
      Finding better = finding_from_json(message);
      better.count = found.count;
      better.first_program = found.first_program;
      better.first_step = found.first_step;
      found = std::move(better);
    };
    const auto on_end = [this, &hit, isolate](const std::optional<Death>& death) {
      // An attempt ran into some other fault, which must not cost us this one.
      if (death && !isolate) start_shrinking(hit, /*isolate=*/true);
    };
    pool_.start({body, on_message, on_end});
  }

  const Search& plan_;
  const Clock::time_point start_ = Clock::now();
  std::optional<Seconds> interrupted_at_;
  Shared<Controls> controls_;
  Tally tally_;
  Shared<std::atomic<int64_t>> current_program_;
  std::map<std::string, Hit> hits_;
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
  return Supervisor(plan).run();
}

}  // namespace stridecheck
