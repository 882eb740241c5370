#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "strided/error.hpp"
#include "strided/tensor.hpp"

// Shape plans: the sizes left out of a chain of layers, derived from its input and output shapes.
// Axis 0 is the batch, which no layer touches. docs/plans.md has the rules.
namespace strided::plan {

/// The extents after the batch: `{8, 4, 4}` is `[B, 8, 4, 4]`.
using Shape = std::vector<int64_t>;

inline constexpr size_t kMostAxes = 4;
/// The largest size that a layer may be given.
inline constexpr int64_t kLargestArgument = 2147483647;

struct Reshape {
  /// The first axes of the output, or all of them.
  Shape leading;
};

struct Linear {
  std::optional<int64_t> out_features;
  bool bias = true;
};

/// For height and width. One number stands for both.
struct Pair : std::array<int64_t, 2> {
  Pair(int64_t both) : Pair(both, both) {}
  Pair(int64_t height, int64_t width) : array{height, width} {}
};

struct Conv {
  std::optional<int64_t> out_channels;
  Pair kernel_size;
  Pair stride = 1;
  Pair padding = 0;
  Pair dilation = 1;
  int64_t groups = 1;
  bool bias = true;
};

struct Flatten {};

/// Axes are numbered from 1, here and in Permute.
struct Transpose {
  int64_t a = 0;
  int64_t b = 0;
};

struct Permute {
  std::vector<int64_t> axes;
};

using Layer = std::variant<Reshape, Linear, Conv, Flatten, Transpose, Permute>;

/// In the order of Layer's alternatives.
inline constexpr std::array<std::string_view, 6> kLayerNames{"reshape", "linear",    "conv",
                                                             "flatten", "transpose", "permute"};
inline std::string_view name_of(const Layer& layer) { return kLayerNames[layer.index()]; }

struct Node {
  /// With every size filled in.
  Layer layer;
  Shape input;
  Shape output;
  int64_t parameters = 0;
  /// The float32 bytes that a reshape or flatten copies for each example, given a contiguous input
  /// to the chain. 0 for a view, and for any other layer.
  int64_t copied_bytes = 0;
};

struct Plan {
  Shape input;
  Shape output;
  std::vector<Node> nodes;
  int64_t parameters = 0;
};

class PlanError : public ValueError {
 public:
  enum class Code : uint8_t {
    kArgument,    ///< A bad literal or axis.
    kReshape,     ///< Counts differ or do not divide, or a reshape's values contradict an axis.
    kConstraint,  ///< Any other conflict.
    kAmbiguous,   ///< Something cannot be derived.
  };

  /// `what()` is "E_RESHAPE at n1: cause".
  PlanError(Code code, std::optional<size_t> node, std::string cause);

  Code code() const { return code_; }
  /// The position of the layer at fault. None if the fault is in the input or output shape.
  std::optional<size_t> node() const { return node_; }
  const std::string& cause() const { return cause_; }

 private:
  Code code_;
  std::optional<size_t> node_;
  std::string cause_;
};

/// "E_ARGUMENT", "E_RESHAPE", "E_CONSTRAINT" or "E_AMBIGUOUS".
std::string_view name_of(PlanError::Code code);

/// `[B, 8, 4, 4]`.
std::string to_string(const Shape& shape);

/// Throws PlanError unless `shape` has 1 to 4 positive extents whose product fits an int64.
void require_valid(const Shape& shape);

/// Derives every missing size, or throws PlanError with the reason why it cannot.
Plan solve(const std::vector<Layer>& layers, const Shape& input, const Shape& output);

/// Runs a reshape, flatten, transpose or permute on a batch of any size: a reshape is
/// `x.reshape(batch, *node.output)`. Throws ValueError if the examples of `x` are not of the shape
/// `node.input`, and for a linear or conv, whose weights a plan does not hold.
Tensor apply(const Node& node, const Tensor& x);

}  // namespace strided::plan
