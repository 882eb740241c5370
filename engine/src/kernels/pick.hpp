#pragma once

#include <cstdint>
#include <optional>

#include "kernels/elements.hpp"

// Loops in which one operand, the indexed one, is moved along an axis by a position that is read
// for each element. All operands have one shape, in which no size is 0, and the one written has no
// byte in common with the others.
namespace strided::kernels {

/// The axis that positions lie on.
struct Range {
  int64_t size;
  /// In elements of the indexed operand.
  int64_t stride;
  /// Whether -1 to -size count from the end, rather than being outside.
  bool from_end;
};

struct Lookup {
  /// Of int64.
  Strided positions;
  Range range;
};

/// A position outside its range, and how many elements come before it in row-major order.
struct Stray {
  int64_t position;
  int64_t ordinal;
};

std::optional<Stray> first_stray(IntArrayRef sizes, const Lookup& lookup);

/// Adds each position, times the stride, to the int64 `offsets`. False if one is outside.
[[nodiscard]] bool add_offsets(IntArrayRef sizes, const Strided& offsets, const Lookup& lookup);

/// Copies from the indexed `source`. False if a position is outside.
[[nodiscard]] bool gather(IntArrayRef sizes, const Strided& target, const Strided& source,
                          const Lookup& lookup);

enum class Write : uint8_t { Assign, Add };

/// Writes to the indexed `target`, at positions that are all inside. Writes to one cell happen in
/// row-major order. `shares_cells` says that different positions may lead to one cell too.
void scatter(IntArrayRef sizes, const Strided& target, const Strided& source, const Lookup& lookup,
             Write write, bool shares_cells);

}  // namespace strided::kernels
