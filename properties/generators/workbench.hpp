#pragma once

#include <functional>
#include <vector>

#include "properties/generators/dice.hpp"
#include "properties/generators/vocabulary.hpp"
#include "properties/recorder.hpp"

namespace stridecheck {

/// A program in the making: the tensors that it has so far, and ways to add the one that a step
/// needs. Layouts are read from the oracle, so the generator holds no shape rules of its own.
/// A TensorState reference lasts until a step changes that tensor, which nothing here does.
class Workbench {
 public:
  using Filter = std::function<bool(const TensorState&)>;
  /// Gives the elements of a new tensor, as many as it is asked for.
  using Filler = std::function<std::vector<Number>(int64_t count)>;

  Workbench(Dice& dice, Recorder& recorder, const Vocabulary& vocabulary)
      : dice(dice), recorder_(recorder), vocabulary_(vocabulary) {}

  Dice& dice;

  const TensorState& operator[](Ref ref) const { return *recorder_.states().find(ref); }
  const Budget& budget() const { return recorder_.budget(); }

  /// Runs a step on the oracle and adds it to the program.
  void append(Step step);

  /// One of the subject's dtypes, preferring one that passes `wanted`.
  DType dtype(bool (*wanted)(DType) = nullptr);
  bool has(DType dtype) const { return vocabulary_.has(dtype); }

  /// An earlier result that passes `wanted`, often the latest; or nothing.
  std::optional<Ref> find(const Filter& wanted);

  /// A new contiguous tensor whose elements differ, or come from `filler`.
  Ref make_dense(const Ints& sizes, DType dtype, const Filler& filler = nullptr);

  /// The same in some layout: dense, permuted, channels-last, gapped with an offset or, unless it
  /// is to be written, expanded.
  Ref make(const Ints& sizes, DType dtype, const Filler& filler = nullptr);
  Ref make_writable(const Ints& sizes, DType dtype);

  /// A tensor of these sizes on `base`'s storage, which may or may not overlap it; or nothing.
  std::optional<Ref> make_alias(Ref base, const Ints& sizes);

  /// Appends a step that should succeed, with defaults for the arguments left out. Gives nothing if
  /// the subject lacks the op, or the step fails after all.
  std::optional<Ref> try_step(const Op& op, std::vector<Value> arguments);

 private:
  Ref make_laid_out(const Ints& sizes, DType dtype, const Filler& filler, bool may_expand);
  std::optional<Ref> make_counting(const Ints& sizes, DType dtype);
  std::optional<Ref> make_scrambled(const Ints& sizes, DType dtype);

  Recorder& recorder_;
  const Vocabulary& vocabulary_;
  std::vector<Ref> live_;
};

}  // namespace stridecheck
