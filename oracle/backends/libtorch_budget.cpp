#include "oracle/backends/libtorch_budget.hpp"

#include <c10/core/CPUAllocator.h>

#include <cstdint>

namespace stridecheck {
namespace {

thread_local std::optional<size_t> current_budget;

class BudgetedAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t nbytes) override {
    if (current_budget && nbytes > *current_budget) throw OverBudget{nbytes};
    c10::DataPtr memory = inner_->allocate(nbytes);
    if (current_budget) {
      // Neighbouring elements differ in every dtype, and no float comes out NaN or infinite.
      auto* bytes = static_cast<uint8_t*>(memory.get());
      for (size_t i = 0; i < nbytes; ++i) bytes[i] = static_cast<uint8_t>(i * 7 + (i >> 6)) & 0x3f;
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
    auto* allocator = new BudgetedAllocator;
    c10::SetCPUAllocator(allocator, /*priority=*/1);
    return allocator;
  }();
  current_budget = budget;
}

AllocationBudget::~AllocationBudget() { current_budget.reset(); }

}  // namespace stridecheck
