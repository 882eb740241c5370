#pragma once

#include <optional>
#include <vector>

#include "oracle/program/trace.hpp"

// Why a tensor cannot be viewed in some shape.
namespace stridecheck {

/// Two dims that no view can merge, because strides[outer] != sizes[inner] * strides[inner]. Only
/// dims of size 1 lie between them.
struct Seam {
  int64_t outer = 0;
  int64_t inner = 0;
};

/// From the last dims to the first. An empty tensor has none.
std::vector<Seam> seams_of(const TensorState& tensor);

struct Crossing {
  Seam seam;
  /// The dim of the new shape that would span it.
  int64_t new_dim = 0;
};

/// The seam that keeps `tensor` from being viewed as `shape`, which has as many elements and no -1.
/// There is none exactly if the view is possible.
std::optional<Crossing> find_crossing(const TensorState& tensor, const Ints& shape);

}  // namespace stridecheck
