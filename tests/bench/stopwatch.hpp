#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <functional>

namespace bench {

/// Does the work as many times as it is told, and says how many seconds that took.
using Repeat = std::function<double(int64_t calls)>;

inline double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// For work on one thread, time during which another process had the core does not count.
template <class Work>
double seconds_of(int threads, Work&& work) {
  const double busy_before = thread_seconds();
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - start;
  return threads > 1 ? passed.count() : std::min(passed.count(), thread_seconds() - busy_before);
}

}  // namespace bench
