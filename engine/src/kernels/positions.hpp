#pragma once

#include <cstddef>
#include <cstdint>

#include "core/convert.hpp"
#include "kernels/elements.hpp"

// From positions along an axis to offsets in memory.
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
  /// Of int64 or int32.
  Strided positions;
  Range range;
};

/// A Lookup, as a loop wants it.
struct Locator {
  Locator() = default;
  /// Offsets will count `unit` for each element.
  Locator(const Lookup& lookup, int64_t unit)
      : size(lookup.range.size),
        wrap(lookup.range.from_end ? size : 0),
        // With one position the stride addresses nothing, and may be of any magnitude.
        step(size > 1 ? lookup.range.stride * unit : 0),
        is_int32(lookup.positions.dtype == kInt) {}

  int64_t read(const std::byte* position) const {
    return is_int32 ? load_element<int32_t>(position) : load_element<int64_t>(position);
  }
  /// `size` or more if it is outside.
  uint64_t from_start(int64_t position) const {
    return static_cast<uint64_t>(position) + (position < 0 ? wrap : 0);
  }

  uint64_t size;
  uint64_t wrap;
  int64_t step;
  bool is_int32;
};

/// `count` positions, `step` bytes apart.
struct PositionRun {
  const std::byte* data;
  int64_t step;
  int64_t count;
};

bool lie_inside(const Locator& locator, const PositionRun& run);

/// Sets `offsets` to where the positions lead or, if `adds`, adds that. False if one is outside.
[[nodiscard]] bool locate(const Locator& locator, const PositionRun& run, int64_t* offsets,
                          bool adds);

}  // namespace strided::kernels
