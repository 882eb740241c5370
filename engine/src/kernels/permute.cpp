#include "kernels/permute.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "kernels/move.hpp"

namespace strided::kernels {
namespace {

/// Rows a multiple of this apart compete for the same few cache sets.
constexpr int64_t kConflictingStep = 2048;
/// A tile's side, in bytes. Memory wants longer runs than the cache does.
constexpr int64_t kSideInCache = 256;
constexpr int64_t kSideInMemory = 1024;
/// A side is cut only if it is over twice the length wanted, which is at most half of this.
constexpr int64_t kMostSide = 1024;

/// A side of the tiles: axes that follow each other without a gap in one operand, the `dense` one.
/// Short axes join up in this way until the side is long enough.
class Run {
 public:
  Run(const Axis& first, size_t dense, int64_t wanted)
      : last_(first), dense_(dense), step_(first.steps[dense]), wanted_(wanted) {
    offsets_[0] = 0;
  }

  int64_t length() const { return inside_ * last_.size; }

  /// Takes the plan's axis that continues this run, if it needs one and there is one.
  bool grow(Plan& plan) {
    if (length() >= wanted_) return false;
    for (size_t a = 0; a < plan.rank(); ++a) {
      if (plan.axis(a).steps[dense_] != length() * step_) continue;
      list_offsets(last_.size);
      inside_ = length();
      last_ = plan.take_axis(a);
      return true;
    }
    return false;
  }

  /// Gives the last axis back to the plan, and returns how much of it one tile spans.
  int64_t finish(Plan& plan) {
    const int64_t span = length() <= 2 * wanted_ ? last_.size : (wanted_ - 1) / inside_ + 1;
    list_offsets(span);
    plan.insert_axis(0, last_);
    return span;
  }

  /// The units in each step along the last axis.
  int64_t inside() const { return inside_; }
  Side side(int64_t span) const { return {inside_ * span, step_, offsets_.data()}; }
  /// How far apart the first two units are in the other operand.
  int64_t first_gap() const { return offsets_[1]; }

 private:
  void list_offsets(int64_t span) {
    const int64_t step = last_.steps[1 - dense_];
    for (int64_t i = inside_; i < inside_ * span; ++i) offsets_[i] = offsets_[i - inside_] + step;
  }

  Axis last_;
  size_t dense_;
  int64_t step_;
  int64_t wanted_;
  int64_t inside_ = 1;
  std::array<int64_t, kMostSide> offsets_;
};

/// Moves tiles through a buffer, a strip of rows at a time, so that the target is written in long
/// runs. For a large target it also fetches each tile's source while it writes the one before.
class StripWriter {
 public:
  StripWriter(int64_t unit, int64_t target_bytes)
      : unit_(unit),
        is_large_(target_bytes >= kLargeBytes),
        bypass_cache_(target_bytes >= kHugeBytes) {}

  void push(const Tile& tile) {
    if (pending_) write(*pending_, is_large_ ? &tile : nullptr);
    pending_ = tile;
  }

  void finish() {
    if (pending_) write(*pending_, nullptr);
    if (bypass_cache_) finish_lines();
  }

 private:
  static constexpr int64_t kBufferBytes = int64_t{36} << 10;
  static constexpr int64_t kStripBytes = int64_t{16} << 10;
  static constexpr int64_t kMostRows = 512;

  void write(const Tile& tile, const Tile* next) {
    const int64_t row_bytes = tile.columns.count * unit_;
    // An odd number of lines keeps long rows in different cache sets.
    const int64_t pitch = row_bytes <= kSideInCache
                              ? row_bytes
                              : ((row_bytes + kCacheLine - 1) / kCacheLine | 1) * kCacheLine;
    const auto rows_in = [&](int64_t nbytes) -> int64_t {
      return std::bit_floor<uint64_t>(nbytes / pitch);
    };
    const int64_t wanted = std::max({rows_in(kStripBytes), kCacheLine / unit_, int64_t{4}});
    const int64_t height = std::min({wanted, rows_in(kBufferBytes), kMostRows});
    std::array<int64_t, kMostRows> in_buffer;
    for (int64_t r = 0; r < std::min(height, tile.rows.count); ++r) in_buffer[r] = r * pitch;
    int64_t fetched = 0;
    for (int64_t top = 0; top < tile.rows.count; top += height) {
      const Side rows{std::min(height, tile.rows.count - top), tile.rows.step, in_buffer.data()};
      const int64_t* in_target = tile.rows.offsets + top;
      // Calls `body` for each series of rows that have no gap between them in buffer and target.
      const auto each_run = [&](auto body) {
        for (int64_t first = 0, end = 1; first < rows.count; first = end++) {
          while (pitch == row_bytes && end < rows.count &&
                 (end - first) * pitch < 4 * kSideInMemory &&
                 in_target[end] == in_target[end - 1] + pitch) {
            ++end;
          }
          body(tile.target + in_target[first], first, end);
        }
      };
      if (bypass_cache_) {
        each_run([&](const std::byte* to, int64_t first, int64_t end) {
          fetch_part_lines(to, (end - first) * row_bytes);
        });
      }
      move_tile({buffer_.data(), tile.source + top * rows.step, tile.columns, rows}, unit_);
      each_run([&](std::byte* to, int64_t first, int64_t end) {
        // The next tile's columns are fetched at the pace at which this one's rows are written.
        while (next && fetched * tile.rows.count < (top + end) * next->columns.count) {
          fetch_run(next->source + next->columns.offsets[fetched++], next->rows.count,
                    next->rows.step);
        }
        move_lines(to, &buffer_[first * pitch], (end - first) * row_bytes, bypass_cache_);
      });
    }
  }

  /// A line that is only partly written has to be read first.
  static void fetch_part_lines(const std::byte* row, int64_t nbytes) {
    for (const std::byte* edge : {row, row + nbytes}) {
      if (reinterpret_cast<uintptr_t>(edge) % kCacheLine != 0) __builtin_prefetch(edge);
    }
  }

  int64_t unit_;
  bool is_large_;
  bool bypass_cache_;
  std::optional<Tile> pending_;
  alignas(kCacheLine) std::array<std::byte, kBufferBytes> buffer_;
};

}  // namespace

void permute(Plan& plan, int64_t unit, int64_t weight) {
  const int64_t nbytes = plan.numel() * unit;
  const bool is_large = nbytes >= kLargeBytes;
  const int64_t wanted =
      std::clamp<int64_t>((is_large ? kSideInMemory : kSideInCache) / unit, 8, kMostSide / 2);
  Run columns(plan.take_axis(0), 0, wanted);
  const size_t fastest = plan.fastest_axis(1);
  Run rows(plan.take_axis(fastest < plan.rank() ? fastest : 0), 1, wanted);
  for (bool grew = true; grew;) {
    grew = columns.length() <= rows.length() ? columns.grow(plan) || rows.grow(plan)
                                             : rows.grow(plan) || columns.grow(plan);
  }
  const int64_t row_span = rows.finish(plan);
  const int64_t column_span = columns.finish(plan);
  plan.tile(column_span, row_span);

  const auto tile_of = [&](const Block& block) {
    return Tile{block.data[0], block.data[1], columns.side(block.inner.size),
                rows.side(block.outer.size)};
  };
  const Side widest = columns.side(column_span);
  const int64_t row_bytes = widest.count * unit;
  const bool has_long_runs = row_bytes >= kSideInCache || rows.first_gap() == row_bytes;
  const bool conflicts = rows.first_gap() % kConflictingStep == 0;
  const bool is_worth_a_buffer = nbytes >= kHugeBytes || (unit < 16 && (is_large || conflicts));
  const bool by_strips = widest.step == unit && has_long_runs && is_worth_a_buffer;
  const auto run = [&](const Plan& part) {
    if (!by_strips) return part.run([&](const Block& block) { move_tile(tile_of(block), unit); });
    StripWriter writer(unit, nbytes);
    part.run([&](const Block& block) { writer.push(tile_of(block)); });
    writer.finish();
  };
  plan.divide(run, weight * columns.inside() * rows.inside());
}

}  // namespace strided::kernels
