#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// A benchmark is a comparison: one piece of work, done by the engine and by its peers in turn.
namespace bench {

/// Does the work as many times as it is told.
using Repeat = std::function<void(int64_t)>;

struct Contenders {
  Repeat engine;
  Repeat libtorch;
  /// If not 0, a memcpy of this many bytes, on as many threads, is timed too.
  int64_t memcpy_bytes = 0;
};

/// Registers `group/name/threads:N` for each N. `prepare(N)` makes the inputs, and throws if the
/// contenders' results differ. The summary has a geometric mean for each group and N.
void add_comparison(const std::string& group, const std::string& name,
                    const std::vector<int>& thread_counts,
                    const std::function<Contenders(int)>& prepare);

/// A static one of these has `add(seed)` called once the flags are read.
struct Suite {
  explicit Suite(void (*add)(uint64_t seed));
};

}  // namespace bench
