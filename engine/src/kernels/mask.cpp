#include "kernels/mask.hpp"

#include <algorithm>
#include <cstring>

#include "core/convert.hpp"
#include "kernels/units.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kWord = sizeof(uint64_t);

/// Calls `put(slot, i)` for the true elements `i`, with the slots from `slot` on, and returns the
/// next slot. To spare a branch it may also call for false ones, with the slot that the next true
/// one will take, and never with `count`.
template <class Put>
int64_t pack(Mask mask, int64_t slot, int64_t count, Put put) {
  int64_t i = 0;
  for (; i + kWord <= std::ssize(mask) && slot + kWord <= count; i += kWord) {
    if (load_element<uint64_t>(&mask[i]) == 0) continue;
#pragma GCC unroll 8
    for (int64_t k = 0; k < kWord; ++k) {
      put(slot, i + k);
      slot += mask[i + k] != 0;
    }
  }
  for (; i < std::ssize(mask) && slot < count; ++i) {
    put(slot, i);
    slot += mask[i] != 0;
  }
  return slot;
}

}  // namespace

int64_t count_true(Mask mask) {
  // Counting in bytes, a fixed number at a time, is what compilers turn into vectors.
  constexpr size_t kRun = 128;
  int64_t count = 0;
  for (; mask.size() >= kRun; mask = mask.subspan(kRun)) {
    uint8_t in_run = 0;
    for (size_t i = 0; i < kRun; ++i) in_run += mask[i] != 0;
    count += in_run;
  }
  return count + std::ssize(mask) - std::ranges::count(mask, 0);
}

void compress(std::byte* target, const std::byte* source, ScalarType dtype, Mask mask,
              int64_t count) {
  dispatch_unit(dtype, [&](auto unit) {
    pack(mask, 0, count, [=](int64_t slot, int64_t i) {
      std::memcpy(target + slot * unit(), source + i * unit(), unit());
    });
  });
}

void list_coordinates(int64_t* columns, IntArrayRef sizes, Mask mask, int64_t count) {
  if (sizes.empty()) return;
  const size_t last = sizes.size() - 1;
  int64_t* const last_column = columns + last * count;
  // The row's coordinates, and the slot from which each has had its value.
  DimVector row(last);
  DimVector since(last);
  for (int64_t slot = 0; slot < count; mask = mask.subspan(sizes[last])) {
    slot = pack(mask.first(sizes[last]), slot, count,
                [=](int64_t at, int64_t i) { last_column[at] = i; });
    for (size_t d = last; d-- > 0;) {
      std::fill(columns + d * count + since[d], columns + d * count + slot, row[d]);
      since[d] = slot;
      if (slot == count) continue;
      if (++row[d] < sizes[d]) break;
      row[d] = 0;
    }
  }
}

}  // namespace strided::kernels
