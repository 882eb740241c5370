#pragma once

#include <cstdint>
#include <optional>

#include "kernels/elements.hpp"
#include "kernels/positions.hpp"

// Loops in which one operand, the indexed one, is moved along an axis by a position that is read
// for each element. All operands have one shape, in which no size is 0, and the one written has no
// byte in common with the others.
namespace strided::kernels {

/// One or two, whose moves add up.
using Lookups = ArrayRef<Lookup>;

/// A position outside its range, and how many elements come before it in row-major order.
struct Stray {
  int64_t position;
  int64_t ordinal;
};

std::optional<Stray> first_stray(IntArrayRef sizes, const Lookup& lookup);

/// Adds each position, times the stride, to the contiguous int64 `offsets`. False if one is
/// outside.
[[nodiscard]] bool add_offsets(IntArrayRef sizes, const Strided& offsets, const Lookup& lookup);

/// Copies from the indexed `source`. False if a position is outside.
[[nodiscard]] bool gather(IntArrayRef sizes, const Strided& target, const Strided& source,
                          Lookups lookups);

enum class Write : uint8_t { Assign, Add };

/// Writes to the indexed `target`. Writes to one cell happen in row-major order. `shares_cells`
/// says that different positions may lead to one cell too. False, with only some of the writes
/// done, if a position is outside.
bool scatter(IntArrayRef sizes, const Strided& target, const Strided& source, Lookups lookups,
             Write write, bool shares_cells);

}  // namespace strided::kernels
