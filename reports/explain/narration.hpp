#pragma once

#include <string>
#include <vector>

#include "reports/explain/explanation.hpp"

// An explanation in words, which its text and its page share. All of them are printable.
namespace stridecheck {

/// No step shows more of its results.
inline constexpr size_t kMostResultsShown = 8;

/// A step as the script has it, on one line: "y = x.t()". A call that goes on from the step before,
/// as the second of `x.t().clone()` does, is cut down to its own part: "_.clone()".
std::string call_of(const Explanation& explanation, size_t index);

/// "view", "copy of 48 bytes".
std::string what_it_made(const ExplainedStep& step);

/// "yes", "no", or "no (channels_last)".
std::string contiguity_of(const TensorState& tensor);

/// Why the view at step `index` failed, which step caused that and what to do, a sentence each.
std::vector<std::string> account_of_view(const Explanation& explanation, size_t index);

/// "48 bytes copied in all, by 1 of 5 steps".
std::string copying_of(const Explanation& explanation);

}  // namespace stridecheck
