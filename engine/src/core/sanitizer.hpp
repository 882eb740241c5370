#pragma once

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

// A block that is kept would hide a use after its release from the sanitizer, and the slack at a
// block's end would hide an overrun.
namespace strided {

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kKeepsFreed = false;
inline void forbid_slack(void* block, size_t used, size_t size) {
  ASAN_POISON_MEMORY_REGION(static_cast<std::byte*>(block) + used, size - used);
}
#else
inline constexpr bool kKeepsFreed = true;
inline void forbid_slack(void* /*block*/, size_t /*used*/, size_t /*size*/) {}
#endif

}  // namespace strided
