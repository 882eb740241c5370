#include "kernels/lines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/copy.hpp"
#include "kernels/few.hpp"
#include "kernels/plan.hpp"
#include "kernels/scratch.hpp"
#include "kernels/short_run.hpp"
#include "layout/arithmetic.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kTileBytes = int64_t{16} << 10;
/// Lines that cross the rows in memory are taken this many at once, so that no cache line is
/// fetched for one element; but no more than fill kCrossingTileBytes.
constexpr int64_t kCrossingLines = 32;
constexpr int64_t kCrossingRows = 16;
constexpr int64_t kCrossingTileBytes = int64_t{4} << 20;
/// Columns are taken so many at once that they stay in the cache from pass to pass, but in rows
/// long enough to fetch well. With fewer than kFewColumns in all, vectors would be mostly empty.
constexpr int64_t kColumnTileBytes = int64_t{256} << 10;
constexpr int64_t kLeastColumnTile = 256;
constexpr int64_t kFewColumns = 8;
constexpr int64_t kLinePiece = 8192;

enum Operand : uint8_t { kValues, kSource, kIndices };

/// One operand's lines in a block, and their dense form. Each element of the block stands for the
/// lines along the `inner` axes, the slowest first.
class Stage {
 public:
  Stage(Operand operand, const Strided& elements, size_t dim, int64_t length, ScalarType as,
        ArrayRef<Axis> inner)
      : operand_(operand), stored_(elements.dtype), as_(as), sizes_(2), strides_(2) {
    for (const Axis& axis : inner) {
      sizes_.push_back(axis.size);
      strides_.push_back(stride_along(axis));
    }
    sizes_.push_back(length);
    strides_.push_back(length > 1 ? elements.strides[dim] : 1);
    dense_.resize(sizes_.size());
  }

  /// Where the loop finds or leaves the block's lines.
  std::byte* place(const Block& block, bool side_by_side) {
    sizes_[0] = block.outer.size;
    sizes_[1] = block.inner.size;
    strides_[0] = stride_along(block.outer);
    strides_[1] = stride_along(block.inner);
    int64_t count = side_by_side ? 1 : sizes_.back();
    for (size_t d = sizes_.size() - 1; d-- > 0; count *= sizes_[d]) dense_[d] = count;
    dense_.back() = side_by_side ? count : 1;
    data_ = block.data[operand_];
    const bool is_dense = stored_ == as_ && lie_alike(sizes_, strides_, dense_);
    buffer_ = is_dense ? nullptr : scratch_.reserve(count_of(sizes_), elementSize(as_));
    return is_dense ? data_ : buffer_;
  }

  void read() const {
    if (buffer_) move({buffer_, dense_, as_}, {data_, strides_, stored_});
  }
  void write() const {
    if (buffer_) move({data_, strides_, stored_}, {buffer_, dense_, as_});
  }

 private:
  /// A lone line goes in pieces too short to share among threads, as the loop would have to fetch
  /// it back from their caches.
  void move(const Strided& to, const Strided& from) const {
    const int64_t length = sizes_.back();
    if (length <= kLinePiece || count_of(sizes_) > length) return copy(sizes_, to, from);
    for (int64_t start = 0; start < length; start += kLinePiece) {
      const auto piece = [&](const Strided& line) -> Strided {
        return {line.data + start * line.strides.back() * elementSize(line.dtype),
                line.strides.slice(line.strides.size() - 1), line.dtype};
      };
      copy(std::min(kLinePiece, length - start), piece(to), piece(from));
    }
  }

  int64_t stride_along(const Axis& axis) const {
    return axis.steps[operand_] / static_cast<int64_t>(elementSize(stored_));
  }

  Operand operand_;
  ScalarType stored_;
  ScalarType as_;
  DimVector sizes_;
  DimVector strides_;
  DimVector dense_;
  std::byte* data_ = nullptr;
  std::byte* buffer_ = nullptr;
  Scratch scratch_;
};

/// For a plan whose elements are lines.
Effort effort_of(int64_t weight, int64_t length, int64_t kept) {
  return {saturating_product(length, weight), kept};
}

}  // namespace

void along(IntArrayRef sizes, size_t dim, const LineOperands& operands, ScalarType as,
           const LineLoop& loop) {
  const int64_t length = sizes[dim];
  const auto unit = static_cast<int64_t>(elementSize(as));
  DimVector others(sizes);
  others[dim] = 1;
  const std::array all{operands.values, operands.source,
                       operands.indices.value_or(operands.values)};
  const Plan plan(others, all, Order::Source);
  const bool side_by_side = length <= loop.short_length &&
                            plan.numel() >= (count_of(sizes) > kFewElements ? 1 : 2) * kFewColumns;

  const auto lines_in = [&](int64_t nbytes) {
    return std::max<int64_t>(nbytes / unit / length, 1);
  };
  const int64_t step = all[kSource].strides[dim];
  int64_t lines = lines_in(kTileBytes);
  if (side_by_side) {
    lines = std::clamp(lines, kLeastColumnTile / 2, Columns::kMostCount);
  } else if (length > 1 && std::max(step, all[kValues].strides[dim]) > 1) {
    lines = std::max(lines, std::min(kCrossingLines, lines_in(kCrossingTileBytes)));
  }

  const auto run = [&](const Plan& part) {
    // Where two axes have too few lines for a tile, it takes more.
    Plan tiled(part);
    // Results that cross the rows are written in runs too.
    const bool crosses = side_by_side && tiled.axis(0).size >= kCrossingLines &&
                         tiled.axis(0).steps[kValues] >= kCacheLine &&
                         tiled.turn_to_crossing(kValues);
    const int64_t least_rows = crosses ? std::min(tiled.axis(1).size, kCrossingRows) : 1;
    std::array<Axis, 4> room;
    Axis* const end = room.data() + room.size();
    Axis* first = end;
    int64_t inner_lines = 1;
    while (tiled.rank() > 2 && first != room.data() &&
           2 * inner_lines * tiled.axis(0).size * tiled.axis(1).size <= lines) {
      *--first = tiled.take_axis(0);
      inner_lines *= first->size;
    }
    const int64_t columns =
        std::clamp<int64_t>(lines / inner_lines / least_rows, 1, tiled.axis(0).size);
    tiled.tile(columns, lines / inner_lines / columns);

    const ArrayRef<Axis> inner(first, end - first);
    Stage source(kSource, all[kSource], dim, length, as, inner);
    Stage values(kValues, all[kValues], dim, operands.kept, as, inner);
    Stage indices(kIndices, all[kIndices], dim, operands.kept, kLong, inner);
    tiled.run([&](const Block& block) {
      const int64_t count = block.outer.size * block.inner.size * inner_lines;
      const std::byte* from = source.place(block, side_by_side);
      std::byte* to = values.place(block, side_by_side);
      auto* places = operands.indices
                         ? reinterpret_cast<int64_t*>(indices.place(block, side_by_side))
                         : nullptr;
      source.read();
      side_by_side ? loop.columns({as, count, length, from, count * unit, to, count * unit,
                                   operands.kept, places})
                   : loop.lines({as, count, length, from, operands.kept, to, places});
      values.write();
      indices.write();
    });
  };
  plan.divide(run, effort_of(loop.weight, length, operands.kept));
}

bool along_columns(IntArrayRef sizes, size_t dim, const Strided& source, const Strided& values,
                   ScalarType as, const LineLoop& loop) {
  if (dim >= sizes.size()) return false;
  const int64_t length = sizes[dim];
  const int64_t width = values.strides[dim];
  const bool converts = values.dtype != as;
  const auto unit = static_cast<int64_t>(elementSize(as));
  const int64_t least = std::max(converts ? kCrossingLines : kFewColumns,
                                 length <= loop.short_length ? loop.least_columns : 0);
  if (width < least || (converts && length > kCrossingTileBytes / unit / kCrossingLines)) {
    return false;
  }
  const auto fitting = std::bit_floor<uint64_t>(kColumnTileBytes / unit / length);
  const auto tile = std::clamp<int64_t>(fitting, converts ? kCrossingLines : kLeastColumnTile,
                                        Columns::kMostCount);
  const auto run_rows = [&](Plan part, int64_t source_stride) {
    Scratch scratch;
    part.tile(tile, 1);
    part.run([&](const Block& block) {
      const int64_t count = block.inner.size;
      if (!converts) {
        return loop.columns({as, count, length, block.data[kSource], source_stride * unit,
                             block.data[kValues], width * unit, length, nullptr});
      }
      const std::array<int64_t, 2> dense{count, 1};
      const Strided wide{scratch.reserve(count * length, unit), dense, as};
      copy({length, count}, wide, {block.data[kSource], {source_stride, 1}, values.dtype});
      loop.columns(
          {as, count, length, wide.data, count * unit, wide.data, count * unit, length, nullptr});
      copy({length, count}, {block.data[kValues], {width, 1}, values.dtype}, wide);
    });
  };
  DimVector others(sizes);
  others[dim] = 1;
  const Plan plan(others, {values, source});
  const Axis& row = plan.axis(0);
  const bool has_rows = source.dtype == values.dtype &&
                        row.size >= std::min(width, kCrossingLines) &&
                        row.steps[kSource] == row.steps[kValues];
  const auto run = [&](const Plan& part) {
    if (has_rows) return run_rows(part, source.strides[dim]);
    // Each thread copies its own columns first, so that they stay in its cache.
    DimVector own = part.sizes();
    DimVector to = part.strides(kValues);
    DimVector from = part.strides(kSource);
    own.push_back(length);
    to.push_back(width);
    from.push_back(source.strides[dim]);
    const Strided copied{part.data()[kValues], to, values.dtype};
    copy(own, copied, {part.data()[kSource], from, source.dtype});
    own.back() = 1;
    Plan merged(own, {copied, copied});
    // A part with one element of each row has lost the rows' axis.
    if (part.axis(0).size == 1) merged.insert_axis(0, part.axis(0));
    run_rows(merged, width);
  };
  constexpr int64_t kCopyWeight = 2;
  plan.divide(run, effort_of(loop.weight + (has_rows ? 0 : kCopyWeight), length, length));
  return true;
}

}  // namespace strided::kernels
