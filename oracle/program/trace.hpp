#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "oracle/program/backend.hpp"
#include "oracle/program/program.hpp"

namespace stridecheck {

using Bytes = std::vector<std::byte>;

bool same_bytes(std::span<const std::byte> first, std::span<const std::byte> second);

/// All that is compared about one tensor, at one moment.
struct TensorState {
  Ref ref;
  DType dtype = DType::kFloat32;
  Ints sizes;
  Ints strides;
  int64_t offset = 0;
  bool conj = false;
  bool neg = false;
  Contiguity contiguity;
  /// The earliest watched tensor that is the same object, and the earliest on the same storage.
  Ref same_as;
  Ref storage_owner;
  int64_t storage_bytes = 0;
  /// The whole storage, shared with the tensor's aliases. If `packed`, the values instead, as they
  /// read and in row-major order. Null if the subject did not send them.
  std::shared_ptr<const Bytes> memory;
  bool packed = false;

  int64_t rank() const { return std::ssize(sizes); }
  /// Saturates, since an expanded tensor may be of any size.
  int64_t numel() const;
};

using State = std::shared_ptr<const TensorState>;

/// What one side showed after one step.
struct Observation {
  /// False if the step was left out: it is undefined, or an operand does not exist on this side.
  bool ran = false;
  Outcome outcome;
  /// The step's results, its target, and each earlier tensor that changed, in the order of Ref.
  std::vector<State> tensors;

  /// Both are null if the tensor is not among them.
  const State* holder_of(Ref ref) const;
  const TensorState* find(Ref ref) const;
};

/// The latest state of each tensor.
class StateTable {
 public:
  /// Null if the tensor does not exist.
  const TensorState* find(Ref ref) const {
    const bool exists = static_cast<size_t>(ref.step) < steps_.size() &&
                        static_cast<size_t>(ref.item) < steps_[ref.step].size();
    return exists ? steps_[ref.step][ref.item].get() : nullptr;
  }
  bool has_operands_of(const Step& step) const;
  int32_t results_of(int32_t step) const;

  void update(const State& state);
  void update(const Observation& observation) {
    for (const State& state : observation.tensors) update(state);
  }
  void forget(int32_t step);
  void clear();

 private:
  std::vector<std::vector<State>> steps_;
};

/// How much of a step the oracle is no reference for.
enum class Undefined : uint8_t {
  kNothing,
  kWording,  ///< The error's class and text.
  kValues,   ///< The values of its results and its target.
  kCall,     ///< Everything: the subject does not run it, and no later step uses it.
};

/// One step as the oracle ran it.
struct Record {
  Observation expected;
  Undefined undefined = Undefined::kNothing;
  /// The name of the rule that says so.
  std::string_view rule;
  /// The subject's bytes may rightly differ from the oracle's here. Once it has been observed, it
  /// takes the oracle's for the step's results and target, so that later steps stay exact.
  bool patch = false;
};

/// A program, and a Record for each of its steps.
struct Trace {
  Program program;
  std::vector<Record> records;
};

/// Whether `ref` is a result or the target of step `index`.
inline bool is_output(const Step& step, int32_t index, Ref ref) {
  return ref.step == index || ref == target_of(step);
}

}  // namespace stridecheck
