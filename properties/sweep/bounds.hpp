#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "oracle/program/program.hpp"

// The arguments that a sweep tries.
namespace stridecheck {

/// The tensors that a swept call may name. Each program makes those that its calls need.
namespace swept {
/// The storage as a vector, and the layout on it.
inline constexpr Ref kStorage{0};
inline constexpr Ref kTensor{1};
/// A contiguous tensor with the layout's sizes in reverse order.
inline constexpr Ref kReversed{2};
/// The layout again, on a complex storage.
inline constexpr Ref kComplexTensor{5};
}  // namespace swept

/// A call whose leading arguments are chosen.
struct PartialCall {
  const Ints& sizes;
  /// The highest rank that `as_strided` is asked for.
  int64_t window_rank;
  Step step;
};

struct ArgumentBound {
  std::string_view role;
  std::string_view description;
  std::vector<Value> (*choices)(const PartialCall& call);
};

/// What the words in a description stand for.
inline constexpr std::string_view kBoundTerms =
    "R is the tensor's rank, N its element count, and S its size along the call's dim.";

/// The bound on one parameter of a view op. Throws std::logic_error if its role has none.
const ArgumentBound& bound_for(const Op& op, const Param& param);

/// Every call of `op` within the bounds, on a tensor of these sizes.
std::vector<Step> calls_within_bounds(const Op& op, const Ints& sizes, int64_t window_rank);

/// Every list of `length` items.
std::vector<Ints> lists_of(const Ints& items, int64_t length);

}  // namespace stridecheck
