#pragma once

#include <array>
#include <initializer_list>

#include "kernels/math.hpp"
#include "strided/ops/elementwise.hpp"

// What all elementwise ops do, in all their forms.
namespace strided::elementwise {

using kernels::Math;

/// Where a result goes.
struct Destination {
  /// Null for a new tensor.
  const Tensor* out = nullptr;
  bool in_place = false;
};

/// A loop, and the name by which PyTorch says that it lacks it for some dtype.
struct Kernel {
  Math math;
  const char* name = "";
};

/// What PyTorch does ahead of its usual checks, which then miss what it has replaced.
enum class Prepares : uint8_t {
  kNothing,
  kInputs,    ///< It converts the inputs, so those of another dtype cannot be seen to overlap.
  kBranches,  ///< The same, but the first input is a condition, and is converted to bool.
  kOutput,    ///< It gives the output its shape, in row-major order.
};

ScalarType common_dtype(std::initializer_list<const Operand*> inputs);

/// One call. The constructor checks overlap and shapes; the op then checks dtypes and arguments,
/// and `run` comes last, so nothing is written before all checks have passed.
class Call {
 public:
  /// The inputs, of which there are at most 3, are converted to `common`, and must outlive the
  /// call.
  Call(const Destination& to, std::initializer_list<const Operand*> inputs, ScalarType common,
       Prepares prepares = Prepares::kNothing);

  ScalarType common() const { return common_; }

  /// The output, if there is one, must be able to take results of the common dtype.
  void require_castable() const;
  /// It must have the common dtype.
  void require_same_dtype() const;
  /// Throws ZeroDivisionError if integers are to be divided by an `input` that holds a 0.
  void require_nonzero(size_t input) const;

  /// Whether every element of the result reads the same element of `input`.
  bool is_uniform(size_t input) const;
  /// `input` is converted to `dtype` instead of to the common one.
  void convert_to(size_t input, ScalarType dtype) { inputs_[input].via = dtype; }
  /// One more input for the loop, which has no say in dtype or layout. It must outlive the call.
  void add_parameter(const Operand& number, ScalarType via);

  /// Computes in the common dtype or, where a narrower float has no loop, in float32. Returns the
  /// result if it is a new tensor, and otherwise no tensor.
  Tensor run(Kernel kernel) { return run(kernel, common_); }
  Tensor run(Kernel kernel, ScalarType result);

 private:
  struct Input {
    const Operand* operand;
    ScalarType via;
    /// Whether PyTorch works on a dense copy of it, and whether it makes that before any check.
    bool is_copied;
    bool is_copied_early;
  };

  /// A loop, and what it reads and writes.
  struct Work {
    kernels::Loop loop;
    ScalarType result;
    ScalarType computes_in;
  };

  bool find_common_run();
  void require_no_overlap() const;
  DimVector result_strides() const;
  ScalarType read_as(const Input& input, const Work& work) const;
  ScalarType written_as(const Work& work) const;
  void compute(const Tensor& output, const Work& work) const;
  void compute_runs(const Tensor& output, const Work& work) const;

  Destination to_;
  ScalarType common_;
  std::array<Input, kernels::kMostOperands - 1> inputs_;
  /// The inputs that are no parameters come first.
  size_t input_count_ = 0;
  size_t parameter_count_ = 0;
  DimVector sizes_;
  Prepares prepares_;
  /// Not null in the commonest case, which needs no further checks: all tensors have this layout,
  /// which is dense, none is flipped, and each input is the output's memory or apart from it.
  const Layout* common_run_ = nullptr;
  int64_t run_length_ = 0;
};

}  // namespace strided::elementwise
