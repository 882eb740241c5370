#pragma once

#include <cstddef>

namespace strided {

/// Uninitialised memory for elements, aligned to a cache line. Throws RuntimeError if there is
/// none.
std::byte* allocate_bytes(size_t nbytes);

/// `data` is from `allocate_bytes`.
void free_bytes(std::byte* data) noexcept;

}  // namespace strided
