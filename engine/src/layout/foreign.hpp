#pragma once

#include <cstdint>

#include "strided/layout.hpp"
#include "strided/scalar_type.hpp"

namespace strided {

/// For a layout that comes from another library or a file: throws RuntimeError unless it keeps
/// invariants 1 and 2, and returns the bytes of storage that invariant 3 asks for.
int64_t checked_reach(const Layout& layout, ScalarType dtype);

}  // namespace strided
