#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/ScalarOps.h>
#include <c10/core/InferenceMode.h>

#include "oracle/backends/libtorch_values.hpp"
#include "tests/bench/direct_calls.hpp"

// The same calls as the table's, but such that one can ask whether they compile.
#undef CPP_METHOD
#undef CPP_FUNCTION
#define CPP_METHOD(name) \
  [](auto&& self, auto&&... rest) -> decltype(self.name(rest...)) { return self.name(rest...); }
#define CPP_FUNCTION(name) \
  [](auto&&... arguments) -> decltype(at::name(arguments...)) { return at::name(arguments...); }

#include "oracle/program/table/rows.hpp"

namespace bench {
namespace {

/// ATen takes a list of tensors as a TensorList, except in index_put.
struct TensorLists {
  std::vector<at::Tensor> plain;
  c10::List<std::optional<at::Tensor>> optional;

  void push_back(const at::Tensor& tensor) {
    plain.push_back(tensor);
    optional.push_back(tensor);
  }
  operator at::TensorList() const { return plain; }
  operator const c10::List<std::optional<at::Tensor>>&() const { return optional; }
};

// Where ATen's C++ signature is not the row's, these give an argument the type that it takes.

const auto& respelled(const auto& argument) { return argument; }
at::TensorOptions respelled(const std::optional<at::ScalarType>& dtype) {
  return at::TensorOptions().dtype(dtype);
}
at::ArrayRef<double> respelled(const std::vector<double>& literal) { return literal; }

/// ATen's own overloads for a number wrap it likewise, at each call.
template <bool IsOperand>
decltype(auto) wrapped(auto& argument) {
  if constexpr (IsOperand && std::is_same_v<decltype(argument), const at::Scalar&>) {
    return at::native::wrapped_scalar_tensor(argument);
  } else {
    return argument;
  }
}

struct LibTorch {
  using Tensor = at::Tensor;
  using Tensors = TensorLists;
  using Scalar = at::Scalar;
  using IntArrayRef = at::IntArrayRef;
  using ScalarType = at::ScalarType;
  using MemoryFormat = at::MemoryFormat;
  using TensorIndex = at::indexing::TensorIndex;
  using Mode = c10::InferenceMode;

  static auto convert(const auto& value) { return stridecheck::to_torch(value); }
  static TensorIndex convert(const stridecheck::Slice& slice) {
    const auto bound = [](std::optional<int64_t> at) { return std::optional<c10::SymInt>(at); };
    return at::indexing::Slice(bound(slice.start), bound(slice.stop), bound(slice.step));
  }

  static DType dtype_of(const Tensor& tensor) {
    const std::optional<DType> dtype = stridecheck::from_torch(tensor.scalar_type());
    if (!dtype) throw Refused("the result has a dtype that the engine lacks");
    return *dtype;
  }
  static Tensor empty(const Ints& sizes, const Ints& strides, DType dtype) {
    return at::empty_strided(sizes, strides, convert(dtype));
  }
  static void seed() { at::manual_seed(0); }

  template <class CppCall>
  static decltype(auto) call(auto&&... arguments) {
    if constexpr (requires { CppCall{}(arguments...); }) {
      return CppCall{}(arguments...);
    } else if constexpr (requires { CppCall{}(respelled(arguments)...); }) {
      return CppCall{}(respelled(arguments)...);
    } else {
      return [&]<size_t... Position>(std::index_sequence<Position...>) -> decltype(auto) {
        return CppCall{}(wrapped<(Position < 2)>(arguments)...);
      }(std::index_sequence_for<decltype(arguments)...>{});
    }
  }
};

at::Tensor as_tensor(const Output& output) {
  return at::from_blob(output.data.get(), output.sizes, output.strides,
                       stridecheck::to_torch(output.dtype));
}

}  // namespace

Prepared prepare_on_libtorch(const Job& job, const Contents& contents, int threads) {
  static const auto calls = [] {
    DirectCalls<LibTorch> all;
    stridecheck::table::all_rows(all);
    return all.by_op;
  }();
  at::set_num_threads(threads);
  try {
    return DirectCall<LibTorch>::prepare(calls[job.step.op->index], job, contents, threads);
  } catch (const c10::Error& error) {
    throw Refused(error.what_without_backtrace());
  }
}

bool hold_same_values(const Output& first, const Output& second, double tolerance) {
  return at::equal(as_tensor(first), as_tensor(second)) ||
         at::allclose(as_tensor(first), as_tensor(second), tolerance, tolerance,
                      /*equal_nan=*/true);
}

}  // namespace bench
