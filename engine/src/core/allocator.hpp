#pragma once

#include <cstddef>

namespace strided {

/// Uninitialised memory for elements, aligned to a cache line. Throws RuntimeError if there is
/// none.
std::byte* allocate_bytes(size_t nbytes);

/// `data` is from `allocate_bytes`.
void free_bytes(std::byte* data) noexcept;

inline constexpr size_t kMostSmallBytes = 624;

/// Memory for a header of up to kMostSmallBytes, aligned as by `new`. Any thread may free it.
void* allocate_small(size_t nbytes);
void free_small(void* data) noexcept;

}  // namespace strided
