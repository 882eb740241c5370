#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "oracle/program/program.hpp"

namespace stridecheck {

/// How a call ended.
struct Outcome {
  enum class Status : uint8_t { kReturned, kRaised, kCrashed, kHung };

  Status status = Status::kReturned;
  /// How many tensors it returned. An in-place op returns its target.
  int32_t tensors = 0;
  /// The number it returned, as `item` does.
  std::optional<Number> number;
  /// Python's name for the class that was raised.
  std::string error_type;
  /// The error's text, or what is known of the crash or hang.
  std::string message;

  bool returned() const { return status == Status::kReturned; }
  static Outcome raised(std::string error_type, std::string message) {
    return {Status::kRaised, 0, {}, std::move(error_type), std::move(message)};
  }
};

/// Error types that the oracle's backend gives, in place of a result that the checker cannot use.
inline constexpr std::string_view kOverBudget = "OverBudget";
inline constexpr std::string_view kUnknownDType = "UnknownDType";

/// Every program starts as if after `manual_seed` with this, and so depends on its steps alone.
inline constexpr uint64_t kFirstSeed = 0;

/// What `is_contiguous` answers for each memory format.
struct Contiguity {
  bool row_major = false;
  bool channels_last = false;
  bool channels_last_3d = false;

  bool operator==(const Contiguity&) const = default;
};

/// A tensor as its library describes it. The spans last until the next call on the backend.
struct TensorInfo {
  DType dtype = DType::kFloat32;
  std::span<const int64_t> sizes;
  std::span<const int64_t> strides;
  int64_t offset = 0;
  bool conj = false;
  bool neg = false;
  Contiguity contiguity;
  /// Equal for two live tensors exactly if they are one object, or use one storage.
  const void* identity = nullptr;
  const void* storage_identity = nullptr;
  /// The whole storage. The checker reads values from it, and writes patches to it.
  std::span<std::byte> storage;
};

/// A tensor library in this process, driven a step at a time.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The library's name and version, for reports.
  virtual std::string name() const = 0;

  /// Runs `step`, whose operands all exist, and keeps result i as `Ref{index, i}`. The library's
  /// errors are outcomes; an exception from here means that the backend itself is at fault.
  virtual Outcome call(int32_t index, const Step& step) = 0;

  virtual TensorInfo inspect(Ref tensor) const = 0;

  /// Lets go of one tensor, or of all; `reset` also goes back to kFirstSeed.
  virtual void release(Ref tensor) = 0;
  virtual void reset() = 0;
};

/// Where a Backend keeps its tensors.
template <class Tensor>
class Results {
 public:
  /// The list, emptied, that the results of step `index` go into.
  std::vector<Tensor>& start(int32_t index) {
    if (static_cast<size_t>(index) >= steps_.size()) steps_.resize(index + 1);
    steps_[index].clear();
    return steps_[index];
  }
  const Tensor& operator[](Ref ref) const { return steps_.at(ref.step).at(ref.item); }
  void release(Ref ref) { steps_.at(ref.step).at(ref.item) = Tensor(); }
  /// Keeps the lists' memory for the next program.
  void clear() {
    for (std::vector<Tensor>& tensors : steps_) tensors.clear();
  }

 private:
  std::vector<std::vector<Tensor>> steps_;
};

}  // namespace stridecheck
