#include "kernels/parallel.hpp"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#endif

#include <algorithm>
#include <atomic>
#include <exception>

#include "core/require.hpp"
#include "layout/arithmetic.hpp"
#include "strided/threads.hpp"

namespace strided {
namespace {

/// 0 until someone sets it.
std::atomic<int> chosen_threads = 0;

#ifdef _OPENMP
int default_threads() {
  static const int processors = omp_get_num_procs();
  return processors;
}

bool is_sharing_already() { return omp_in_parallel() != 0; }

/// GNU's OpenMP hangs in a child that was forked after its threads had started.
bool can_start_threads() {
  static bool forked = false;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { forked = true; });
  return !forked && !is_sharing_already();
}
#else
bool is_sharing_already() { return false; }
int default_threads() { return 1; }
#endif

}  // namespace

void set_num_threads(int count) {
  require(count > 0, "Expected positive number of threads");
  chosen_threads.store(count, std::memory_order_relaxed);
}

int get_num_threads() {
  const int chosen = chosen_threads.load(std::memory_order_relaxed);
  return chosen > 0 ? chosen : default_threads();
}

namespace kernels {

int threads_for(int64_t count, int64_t bytes_each) {
  const int64_t shares = std::min(count, saturating_product(count, bytes_each) / kBytesPerThread);
  return shares < 2 || is_sharing_already()
             ? 1
             : static_cast<int>(std::min<int64_t>(shares, get_num_threads()));
}

void run_parts(int parts, FunctionRef<int> body) {
#ifdef _OPENMP
  if (parts > 1 && can_start_threads()) {
    std::exception_ptr failure;
    int failed_part = parts;
#pragma omp parallel for num_threads(parts) schedule(static, 1)
    for (int part = 0; part < parts; ++part) {
      try {
        body(part);
      } catch (...) {
#pragma omp critical(strided_failure)
        if (part < failed_part) {
          failed_part = part;
          failure = std::current_exception();
        }
      }
    }
    if (failure) std::rethrow_exception(failure);
    return;
  }
#endif
  for (int part = 0; part < parts; ++part) body(part);
}

void parallel_for(int64_t count, int64_t bytes_each, FunctionRef<int64_t, int64_t> body) {
  const int parts = threads_for(count, bytes_each);
  if (parts == 1) return body(0, count);
  const auto start = [=](int64_t part) {
    return count / parts * part + std::min(part, count % parts);
  };
  // By value, as each line that another thread must fetch from this stack costs it 100 ns.
  run_parts(parts, [=](int part) { body(start(part), start(part + 1)); });
}

}  // namespace kernels
}  // namespace strided
