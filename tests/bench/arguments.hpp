#pragma once

#include "tests/bench/job.hpp"
#include "tests/bench/shapes.hpp"

namespace bench {

/// What all the arguments of one call are made from.
struct Setting {
  enum class Layouts : uint8_t {
    kDense,
    /// The first operand's last dim is its slowest. Other operands are dense.
    kPermuted,
    /// Each operand is strided more often than not, and in a way of its own.
    kDrawn,
  };

  DType dtype;
  Ints sizes;
  /// For whatever the op does along a dim. `other_dim` differs from it if the rank allows.
  int64_t dim;
  int64_t other_dim;
  Layouts layouts;
};

/// A call of `op`, with arguments made by the roles of its parameters. Some settings do not suit
/// some ops, and LibTorch then refuses the job. Throws std::logic_error for a parameter that is no
/// tensor, has no default and has a role not known here.
Job job_for(const stridecheck::Op& op, const Setting& setting, Random& random);

}  // namespace bench
