#pragma once

#include <cstddef>
#include <optional>

namespace stridecheck {

/// Thrown through LibTorch by its allocator. It is no std::exception, so that nothing rewraps it.
struct OverBudget {
  size_t nbytes;
};

/// While one is alive, LibTorch's allocations on this thread are capped at `budget` bytes each, and
/// start out holding a fixed pattern. This bounds every op with no code per op.
class AllocationBudget {
 public:
  explicit AllocationBudget(std::optional<size_t> budget);
  AllocationBudget(const AllocationBudget&) = delete;
  AllocationBudget& operator=(const AllocationBudget&) = delete;
  ~AllocationBudget();
};

}  // namespace stridecheck
