#include "oracle/backends/libtorch_budget.hpp"

#include <c10/core/CPUAllocator.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace stridecheck {
namespace {

thread_local std::optional<size_t> current_budget;

/// Neighbouring elements differ in every dtype, and no float comes out NaN or infinite.
constexpr auto kPattern = [] {
  std::array<uint8_t, 4096> bytes{};
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = (i * 7 + (i >> 6)) & 0x3f;
  return bytes;
}();

/// Every program frees all that it made, and the next would fault the same pages in again.
void keep_freed_pages() {
  constexpr int kMostKept = 64 << 20;
  mallopt(M_MMAP_THRESHOLD, kMostKept / 4);
  mallopt(M_TRIM_THRESHOLD, kMostKept);
}

class BudgetedAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t nbytes) override {
    if (current_budget && nbytes > *current_budget) throw OverBudget{nbytes};
    c10::DataPtr memory = inner_->allocate(nbytes);
    if (current_budget) {
      auto* bytes = static_cast<uint8_t*>(memory.get());
      for (size_t at = 0; at < nbytes; at += kPattern.size()) {
        std::memcpy(bytes + at, kPattern.data(), std::min(kPattern.size(), nbytes - at));
      }
    }
    return memory;
  }
  c10::DeleterFnPtr raw_deleter() const override { return inner_->raw_deleter(); }
  void copy_data(void* target, const void* source, size_t nbytes) const override {
    default_copy_data(target, source, nbytes);
  }

 private:
  c10::Allocator* inner_ = c10::GetCPUAllocator();
};

}  // namespace

AllocationBudget::AllocationBudget(std::optional<size_t> budget) {
  if (!budget) return;
  [[maybe_unused]] static const auto* const installed = [] {
    keep_freed_pages();
    auto* allocator = new BudgetedAllocator;
    c10::SetCPUAllocator(allocator, /*priority=*/1);
    return allocator;
  }();
  current_budget = budget;
}

AllocationBudget::~AllocationBudget() { current_budget.reset(); }

}  // namespace stridecheck
