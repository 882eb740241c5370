#pragma once

#include <vector>

#include "strided/plan.hpp"

// Random chains, for use inside a RapidCheck property. Their shapes owe nothing to the solver.
namespace strided::plan {

struct Chain {
  std::vector<Layer> layers;
  /// The input's shape, then each layer's output's.
  std::vector<Shape> shapes;
  /// Whether a reshape has lost only 1s, so that its values read as a whole shape of lower rank.
  bool may_read_otherwise = false;
};

/// A valid chain with every size given.
Chain draw_chain();
/// The same chain with some sizes left out.
Chain erase_sizes(Chain chain);

}  // namespace strided::plan
