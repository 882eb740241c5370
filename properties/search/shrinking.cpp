#include "properties/search/shrinking.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <string>
#include <utility>

#include "oracle/program/shared_memory.hpp"
#include "properties/search/minimise.hpp"

namespace stridecheck {
namespace {

using Clock = std::chrono::steady_clock;

/// While others wait, one hit gets no more than this share of the time left.
constexpr int64_t kRoughShares = 16;
constexpr int64_t kFullShares = 4;

/// Starts the message by which a worker says which hit it is on.
constexpr char kNextHit = '#';

/// One visit to each hit that is not finished.
class Round {
 public:
  Round(const Search& plan, std::vector<Hit>& hits, Effort effort, Clock::time_point end)
      : plan_(plan), effort_(effort), end_(end), current_(plan.jobs), pool_(plan.limits) {
    for (Hit& hit : hits) {
      if (!hit.is_finished) queue_.push_back(&hit);
    }
    // Time may run out in this round, and a program that is still long has the most to gain.
    if (effort == Effort::kFull) {
      std::ranges::stable_sort(queue_, std::greater(), [](const Hit* hit) {
        return std::max<size_t>(hit->finding.steps, kFewSteps);
      });
    }
    for (int worker = 0; worker < std::min<int64_t>(plan.jobs, std::ssize(queue_)); ++worker)
      start(worker, (*next_)++);
  }

  void run(const std::function<Clock::time_point()>& deadline) {
    while (pool_.running() > 0 && (Clock::now() < deadline() || effort_ == Effort::kList))
      pool_.wait();
  }

 private:
  void work(int worker, int64_t first, Progress& progress, const Task::Send& send) const {
    plan_.subject.serve_worker(worker);
    for (int64_t place = first; place < std::ssize(queue_); place = (*next_)++) {
      const int64_t turns = (std::ssize(queue_) - place + plan_.jobs - 1) / plan_.jobs;
      const int64_t shares =
          std::min(turns, effort_ == Effort::kRough ? kRoughShares : kFullShares);
      send(kNextHit + std::to_string(place));
      minimise(plan_, *queue_[place], effort_, Clock::now() + (end_ - Clock::now()) / shares,
               progress, send);
    }
  }

  void start(int worker, int64_t first) {
    if (first >= std::ssize(queue_)) return;
    current_[worker] = first;
    const auto body = [=, this](Progress& progress, const Task::Send& send) {
      work(worker, first, progress, send);
    };
    const auto on_message = [=, this](std::string_view message) {
      if (message.front() != kNextHit) return take_advance(*queue_[current_[worker]], message);
      current_[worker] = std::stoll(std::string(message.substr(1)));
    };
    const auto on_end = [=, this](const std::optional<Death>& death) {
      if (!death) return;
      // An attempt ran into some other fault, which must not cost us this one.
      Hit& hit = *queue_[current_[worker]];
      hit.is_finished = std::exchange(hit.isolate, true);
      start(worker, hit.is_finished ? (*next_)++ : current_[worker]);
    };
    pool_.start({body, on_message, on_end});
  }

  const Search& plan_;
  Effort effort_;
  Clock::time_point end_;
  std::vector<Hit*> queue_;
  Shared<std::atomic<int64_t>> next_;
  std::vector<int64_t> current_;
  Pool pool_;
};

}  // namespace

void shrink_all(const Search& plan, std::vector<Hit>& hits,
                const std::function<Clock::time_point()>& deadline) {
  std::ranges::sort(hits, is_graver, &Hit::finding);
  Round(plan, hits, Effort::kList, deadline()).run(deadline);
  for (Effort effort = Effort::kRough;
       Clock::now() < deadline() && !std::ranges::all_of(hits, &Hit::is_finished);
       effort = Effort::kFull) {
    Round(plan, hits, effort, deadline()).run(deadline);
  }
}

}  // namespace stridecheck
