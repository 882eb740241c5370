#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "properties/generators/workbench.hpp"

namespace stridecheck {

class Draw;

/// How to draw valid arguments for the parameters that name this role in the op table.
/// Invalid ones are made afterwards, by `spoil`, with no help from the role.
struct Role {
  enum class Meaning : uint8_t {
    kOther,
    /// Its ints are positions of dims, which the shrinker renumbers when it drops one.
    kDims,
  };

  std::string_view name;
  Value (*draw)(Draw&);
  Meaning meaning = Meaning::kOther;
  /// How often, in percent, a parameter that has a default keeps it without asking `draw`.
  int keeps_default = 30;
};

/// The role of each of the op's parameters.
std::span<const Role* const> roles_of(const Op& op);

/// One step's arguments in the making. Each is drawn when it is first needed, so a role may depend
/// on any other parameter, earlier or later.
class Draw {
 public:
  Draw(Workbench& bench, const Op& op)
      : bench(bench), dice(bench.dice), op(op), arguments_(op.params.size()), drawn_(0) {}

  Workbench& bench;
  Dice& dice;
  const Op& op;

  /// The parameter whose argument is being drawn.
  const Param& param() const { return op.params[current_]; }

  /// The argument for `name`; null if there is no such parameter or the argument is no T.
  template <class T>
  const T* argument(std::string_view name) {
    const std::optional<size_t> position = op.find_param(name);
    return position ? std::get_if<T>(&argument_at(*position)) : nullptr;
  }
  const TensorState& operand(std::string_view name) { return bench[*argument<Ref>(name)]; }
  const TensorState& self() { return operand("self"); }

  /// The argument `name` as a position among `self`'s dims, and `self`'s size there (1 at rank 0).
  int64_t dim(std::string_view name = "dim");
  int64_t size_along(std::string_view name = "dim");

  /// An earlier result that this op can afford and that passes `wanted`; or nothing.
  std::optional<Ref> find(const Workbench::Filter& wanted);
  /// Now and then, for an op that touches elements, a new tensor of a size at which kernels tile,
  /// start threads or bypass the cache. Left to `find`, few ops would meet one in every layout.
  std::optional<Ref> maybe_large(int64_t lowest = 0, int64_t highest = 99,
                                 bool (*wanted_dtype)(DType) = nullptr);
  /// Either of those, or else a new tensor of a rank from `lowest` to `highest`.
  Ref pick(int64_t lowest = 0, int64_t highest = 99, bool (*wanted_dtype)(DType) = nullptr);
  /// A tensor of exactly these sizes: an earlier one, an alias of `near`, or a new one. Without a
  /// `dtype` it mostly has `near`'s.
  Ref partner(const TensorState& near, const Ints& sizes,
              std::optional<DType> dtype = std::nullopt);
  /// A complex tensor's view with the conj bit, or that view's imaginary part, which has the neg
  /// bit.
  Ref flipped(Ref ref, bool as_part);
  /// Now and then, for a complex tensor, whichever of those is of a `wanted_dtype`.
  Ref maybe_flipped(Ref ref, bool (*wanted_dtype)(DType) = nullptr);

  Step finish() &&;

 private:
  const Value& argument_at(size_t position);

  std::vector<Value> arguments_;
  uint32_t drawn_;
  size_t current_ = 0;
};

/// Whether two elements of the tensor plainly share a cell.
bool is_expanded(const TensorState& tensor);

}  // namespace stridecheck
