#include "kernels/few.hpp"

#include <array>
#include <cstring>

#include "kernels/units.hpp"

namespace strided::kernels {
namespace {

/// The offsets, in row-major order, of the elements of some neighbouring dims.
class Offsets {
 public:
  Offsets() { items_[0] = 0; }

  /// The new dim varies more slowly than those so far.
  void add_dim(int64_t size, int64_t stride) {
    for (int64_t i = count_; i < count_ * size; ++i) items_[i] = items_[i - count_] + stride;
    count_ *= size;
  }

  int64_t count() const { return count_; }
  int64_t operator[](int64_t index) const { return items_[index]; }

 private:
  int64_t count_ = 1;
  std::array<int64_t, kMostFewElements> items_;
};

/// Calls `move(element, offset in the run, unit)` in row-major order.
template <class Move>
void each_element(IntArrayRef sizes, const Strided& elements, Move move) {
  // The last dim is a plain loop if it is long enough for one, and otherwise starts a list.
  constexpr int64_t kShortRow = 6;
  const bool lists_columns = sizes.empty() || sizes.back() < kShortRow;
  Offsets columns;
  Offsets rows;
  for (size_t d = sizes.size() - (lists_columns ? 0 : 1); d-- > 0;) {
    (lists_columns && columns.count() < kShortRow ? columns : rows)
        .add_dim(sizes[d], elements.strides[d]);
  }
  dispatch_unit(elements.dtype, [&](auto unit) {
    const auto each_row = [&, data = elements.data](int64_t length, auto offset_of) {
      for (int64_t row = 0, count = rows.count(); row < count; ++row) {
        std::byte* const start = data + rows[row] * unit;
#pragma GCC unroll 4
        for (int64_t i = 0; i < length; ++i) {
          move(start + offset_of(i) * unit, (row * length + i) * unit, unit);
        }
      }
    };
    if (lists_columns) return each_row(columns.count(), [&](int64_t i) { return columns[i]; });
    each_row(sizes.back(), [stride = elements.strides.back()](int64_t i) { return i * stride; });
  });
}

}  // namespace

void gather_few(IntArrayRef sizes, const Strided& source, std::byte* run) {
  each_element(sizes, source, [run](const std::byte* element, int64_t at, auto unit) {
    std::memcpy(run + at, element, unit);
  });
}

void scatter_few(IntArrayRef sizes, const Strided& target, const std::byte* run) {
  each_element(sizes, target, [run](std::byte* element, int64_t at, auto unit) {
    std::memcpy(element, run + at, unit);
  });
}

}  // namespace strided::kernels
