#pragma once

#include "strided/tensor.hpp"

// New tensors whose elements follow from their positions. They are float32 by default.
namespace strided {

/// `n` rows and `m` columns (or `n` of both), with ones on the diagonal and zeros elsewhere.
Tensor eye(int64_t n, TensorOptions options = {});
Tensor eye(int64_t n, int64_t m, TensorOptions options = {});

/// `steps` evenly spaced numbers from `start` to `end`, both included; complex64 if either is
/// complex. An integer dtype drops the fractions, those of the ends first.
Tensor linspace(const Scalar& start, const Scalar& end, int64_t steps, TensorOptions options = {});

}  // namespace strided
