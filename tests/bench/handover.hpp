#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace bench {

/// How long a cache line takes to pass between two threads. On a virtual machine it changes
/// whenever the host moves a core, and the figures for two threads change with it.
inline double handover_nanoseconds() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::duration<double, std::nano> kSpan = std::chrono::milliseconds(10);
  alignas(128) std::atomic<int64_t> passes = 0;
  const Clock::time_point start = Clock::now();
#pragma omp parallel for num_threads(2)
  for (int parity = 0; parity < 2; ++parity) {
    // The clock is slower than a pass, so it is seldom read.
    for (int64_t spins = 1; spins % 4096 != 0 || Clock::now() - start < kSpan; ++spins) {
      if (const int64_t seen = passes; seen % 2 == parity) passes = seen + 1;
    }
  }
  return kSpan.count() / static_cast<double>(passes);
}

}  // namespace bench
