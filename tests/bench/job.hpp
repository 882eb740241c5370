#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "oracle/program/program.hpp"

// A piece of work to be timed, as plain data: one row of the op table, with its arguments.
namespace bench {

using stridecheck::DType;
using stridecheck::Ints;

/// What an input holds.
struct Values {
  enum class Kind : uint8_t {
    kOrdinary,  ///< Integers from 1 to 100, floats from 0.1 to 10, or either bool.
    kWhole,     ///< From `low` to `high`, both included.
    kDistinct,  ///< From 0 up, shuffled: `high + 1` of them, or one for each cell if that is more.
  };

  Kind kind = Kind::kOrdinary;
  int64_t low = 0;
  int64_t high = 0;
};

struct Input {
  /// A lazy bit to set. `kNeg` takes the imaginary part of the conjugate.
  enum class Flip : uint8_t { kNone, kConj, kNeg };

  DType dtype = DType::kFloat32;
  Ints sizes;
  Ints strides;
  Values values;
  uint64_t seed = 0;
  Flip flip = Flip::kNone;

  static Input dense(DType dtype, const Ints& sizes);
  /// The dims lie in memory in `order`, the slowest first, with gaps if `step` is over 1.
  static Input laid_out(DType dtype, const Ints& sizes, const Ints& order, int64_t stepped_dim = 0,
                        int64_t step = 1);

  int64_t numel() const;
  bool is_contiguous() const { return strides == dense(dtype, sizes).strides; }
  /// From its first element to its last.
  std::vector<std::byte> bytes() const;
};

struct Job {
  /// `Ref{i}` stands for input i.
  stridecheck::Step step;
  std::vector<Input> inputs;

  /// The first row of `overload`, called on `inputs` in order, with defaults for the rest.
  static Job of(std::string_view overload, std::vector<Input> inputs);

  /// Whether a call changes what the next would do, so that each needs a first operand of its own.
  bool spends_target() const;
  /// Such as `(float32[8,8]:[1,8], dim=1)`, where strides follow the colon. Defaults are left out.
  std::string arguments_text() const;
};

}  // namespace bench
