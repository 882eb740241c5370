#include "kernels/lines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/copy.hpp"
#include "kernels/parallel.hpp"
#include "kernels/plan.hpp"
#include "kernels/scratch.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {
namespace {

constexpr int64_t kTileBytes = int64_t{16} << 10;
/// Lines that cross the rows in memory are taken this many at once, so that no cache line is
/// fetched for one element; but no more than fill kCrossingTileBytes.
constexpr int64_t kCrossingLines = 32;
constexpr int64_t kCrossingTileBytes = int64_t{4} << 20;
/// Columns are taken so many at once that they stay in the cache from pass to pass, but in rows
/// long enough to fetch well. With fewer than kFewColumns in all, vectors would be mostly empty.
constexpr int64_t kColumnTileBytes = int64_t{256} << 10;
constexpr int64_t kLeastColumnTile = 256;
constexpr int64_t kFewColumns = 8;

enum Operand : uint8_t { kValues, kSource, kIndices };

/// One operand's lines in a block, and their dense form.
class Stage {
 public:
  Stage(Operand operand, const Strided& elements, size_t dim, int64_t length, ScalarType as)
      : operand_(operand),
        stored_(elements.dtype),
        as_(as),
        length_(length),
        stride_(length > 1 ? elements.strides[dim] : 1) {}

  bool crosses_rows() const { return stride_ > 1; }

  /// Where the loop finds or leaves the block's lines.
  std::byte* place(const Block& block) {
    const auto unit = static_cast<int64_t>(elementSize(stored_));
    sizes_ = {block.outer.size, block.inner.size, length_};
    strides_ = {block.outer.steps[operand_] / unit, block.inner.steps[operand_] / unit, stride_};
    dense_ = {block.inner.size * length_, length_, 1};
    data_ = block.data[operand_];
    bool is_dense = stored_ == as_;
    for (size_t d = 0; d < sizes_.size(); ++d)
      is_dense &= sizes_[d] == 1 || strides_[d] == dense_[d];
    buffer_ = is_dense ? nullptr : scratch_.reserve(sizes_[0] * dense_[0], elementSize(as_));
    return is_dense ? data_ : buffer_;
  }

  void read() const {
    if (buffer_) copy(sizes_, {buffer_, dense_, as_}, {data_, strides_, stored_});
  }
  void write() const {
    if (buffer_) copy(sizes_, {data_, strides_, stored_}, {buffer_, dense_, as_});
  }

 private:
  Operand operand_;
  ScalarType stored_;
  ScalarType as_;
  int64_t length_;
  int64_t stride_;
  std::array<int64_t, 3> sizes_{};
  std::array<int64_t, 3> strides_{};
  std::array<int64_t, 3> dense_{};
  std::byte* data_ = nullptr;
  std::byte* buffer_ = nullptr;
  Scratch scratch_;
};

}  // namespace

void along(IntArrayRef sizes, size_t dim, const LineOperands& operands, ScalarType as,
           FunctionRef<const Lines&> loop, int64_t weight) {
  const int64_t length = sizes[dim];
  DimVector others(sizes);
  others[dim] = 1;
  const std::array all{operands.values, operands.source,
                       operands.indices.value_or(operands.values)};
  const Plan plan(others, all, Order::Source);

  const auto run = [&](const Plan& part) {
    Stage source(kSource, all[kSource], dim, length, as);
    Stage values(kValues, all[kValues], dim, operands.kept, as);
    Stage indices(kIndices, all[kIndices], dim, operands.kept, kLong);

    const auto lines_in = [&](int64_t nbytes) {
      return std::max<int64_t>(nbytes / static_cast<int64_t>(elementSize(as)) / length, 1);
    };
    int64_t lines = lines_in(kTileBytes);
    if (source.crosses_rows() || values.crosses_rows()) {
      lines = std::max(lines, std::min(kCrossingLines, lines_in(kCrossingTileBytes)));
    }
    Plan tiled(part);
    const int64_t columns = std::min(part.axis(0).size, lines);
    tiled.tile(columns, lines / columns);

    tiled.run([&](const Block& block) {
      const Lines tile{
          as,
          block.outer.size * block.inner.size,
          length,
          source.place(block),
          operands.kept,
          values.place(block),
          operands.indices ? reinterpret_cast<int64_t*>(indices.place(block)) : nullptr};
      source.read();
      loop(tile);
      values.write();
      indices.write();
    });
  };
  plan.divide(run, std::min(length, kBytesPerThread) * weight);
}

bool along_columns(IntArrayRef sizes, size_t dim, const Strided& source, const Strided& values,
                   FunctionRef<const Columns&> loop, int64_t weight) {
  if (dim >= sizes.size() || values.strides[dim] < kFewColumns) return false;
  const int64_t length = sizes[dim];
  const auto unit = static_cast<int64_t>(elementSize(values.dtype));
  DimVector others(sizes);
  others[dim] = 1;
  Plan plan(others, {values, source});
  const Axis& row = plan.axis(0);
  if (source.dtype != values.dtype || row.size < kFewColumns || row.steps[kSource] != unit) {
    copy(sizes, values, source);
    return along_columns(sizes, dim, values, values, loop, weight);
  }
  const auto fitting = std::bit_floor<uint64_t>(kColumnTileBytes / unit / length);
  plan.tile(std::clamp<int64_t>(fitting, kLeastColumnTile, Columns::kMostCount), 1);
  plan.run_parallel(
      [&](const Block& block) {
        loop({values.dtype, block.inner.size, length, block.data[kSource],
              source.strides[dim] * unit, block.data[kValues], values.strides[dim] * unit});
      },
      std::min(length, kBytesPerThread) * weight);
  return true;
}

}  // namespace strided::kernels
