#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/bench/job.hpp"
#include "tests/bench/stopwatch.hpp"

// A benchmark is a comparison: one piece of work, done by this project and by its peers in turn.
namespace bench {

/// The kinds of work that the summary gives a line each.
namespace kinds {
inline constexpr std::string_view kViews = "Views";
inline constexpr std::string_view kSmall = "Ops on up to 64 elements";
inline constexpr std::string_view kCopies = "Permuted and stepped copies";
inline constexpr std::string_view kMixed = "Elementwise ops and casts, mixed layouts";
inline constexpr std::string_view kStrided = "Shape ops, indexing and reductions, strided";
inline constexpr std::string_view kOther = "All other ops and layouts";
}  // namespace kinds

struct Peer {
  std::string name;
  Repeat repeat;
};

struct Contenders {
  std::string_view kind;
  /// What the case's name leaves out, such as the shapes drawn.
  std::string detail;
  Repeat ours;
  /// The first is the one to beat.
  std::vector<Peer> peers;
};

/// A job on the engine and on LibTorch. Throws Refused if LibTorch raises, and
/// std::runtime_error if the results differ.
Contenders contenders_for(std::string_view kind, const Job& job, int threads);

/// Registers `family/name/threads:N` for each N. `prepare(N)` makes the inputs, and throws if the
/// contenders' results differ.
void add_comparison(std::string_view family, const std::string& name,
                    const std::vector<int>& thread_counts,
                    const std::function<Contenders(int)>& prepare);

/// A static one of these has `add(seed)` called once the flags are read.
struct Suite {
  explicit Suite(void (*add)(uint64_t seed));
};

void add_suites(uint64_t seed);

/// One comparison's best times, in seconds a call.
struct Result {
  std::string family;
  std::string name;
  int threads = 1;
  std::string_view kind;
  std::string detail;
  double ours = 0;
  std::vector<std::pair<std::string, double>> peers;

  double speedup() const { return peers.front().second / ours; }
};

struct Results {
  std::vector<Result> timed;
  std::vector<std::string> failures;
};

const Results& results();

}  // namespace bench
