#pragma once

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <benchmark/benchmark.h>
#include <c10/core/InferenceMode.h>

#include <cstring>
#include <memory>
#include <stdexcept>
#include <strided/strided.hpp>
#include <string>
#include <vector>

#include "tests/bench/comparison.hpp"

// The two libraries share ATen's C++ API, so a case is written once, as a generic lambda:
//
//   compare({"views", "t"}, [](auto library) {
//     return [x = library.random({3, 4})] { return x.t(); };
//   });
//
// ATen is slow to compile, so only libtorch.cpp includes this, and with it the lists of cases.
namespace bench {

using Ints = std::vector<int64_t>;
using strided::ScalarType;

/// Makes a case's inputs. Both libraries get the same values, each in memory of its own.
struct LibTorch {
  static at::ScalarType dtype(ScalarType type) {
    return std::array{at::kBool,  at::kByte,   at::kChar,         at::kShort,
                      at::kInt,   at::kLong,   at::kHalf,         at::kBFloat16,
                      at::kFloat, at::kDouble, at::kComplexFloat, at::kComplexDouble}
        .at(static_cast<size_t>(type));
  }
  static at::Tensor empty(const Ints& sizes, ScalarType type = strided::kFloat) {
    return at::empty(sizes, dtype(type));
  }
  /// Integers from 1 to 100, floats from 0.1 to 10, or either bool.
  at::Tensor random(const Ints& sizes, ScalarType type = strided::kFloat) {
    at::manual_seed(++draws);
    at::Tensor values = at::randint(1, 101, {kPeriod}, at::kLong);
    if (type == strided::kBool) values = values > 50;
    if (!strided::isIntegralType(type, true)) values = values / 10;
    const int64_t count = c10::multiply_integers(sizes);
    return values.to(dtype(type)).repeat({count / kPeriod + 1}).slice(0, 0, count).view(sizes);
  }

  /// A prime, so that no two rows are alike.
  static constexpr int64_t kPeriod = 10'007;
  uint64_t draws = 0;
};

struct Engine {
  static ScalarType dtype(ScalarType type) { return type; }
  static strided::Tensor empty(const Ints& sizes, ScalarType type = strided::kFloat) {
    return strided::empty(sizes, type);
  }
  strided::Tensor random(const Ints& sizes, ScalarType type = strided::kFloat) {
    const at::Tensor values = peer.random(sizes, type);
    strided::Tensor tensor = empty(sizes, type);
    std::memcpy(tensor.data_ptr(), values.data_ptr(), values.nbytes());
    return tensor;
  }

  LibTorch peer;
};

struct Case {
  std::string group;
  std::string name;
  std::vector<int> threads{1};
  /// Whether to time a memcpy of the result's size too.
  bool beside_memcpy = false;
  /// The relative error allowed, where the two may round differently.
  double tolerance = 0;
};

inline int64_t check_equal(const strided::Tensor& ours, const at::Tensor& theirs,
                           double tolerance) {
  const at::Tensor seen = at::from_blob(ours.data_ptr(), ours.sizes().vec(), ours.strides().vec(),
                                        LibTorch::dtype(ours.scalar_type()));
  if (seen.dtype() != theirs.dtype() || seen.sizes() != theirs.sizes() ||
      !(tolerance > 0 ? at::allclose(seen, theirs, tolerance, tolerance)
                      : at::equal(seen, theirs))) {
    throw std::runtime_error("the engine's result differs from LibTorch's");
  }
  return static_cast<int64_t>(theirs.nbytes());
}

inline int64_t check_equal(const std::vector<strided::Tensor>& ours,
                           const std::vector<at::Tensor>& theirs, double tolerance) {
  if (ours.size() != theirs.size()) throw std::runtime_error("the numbers of results differ");
  int64_t nbytes = 0;
  for (size_t i = 0; i < ours.size(); ++i) nbytes += check_equal(ours[i], theirs[i], tolerance);
  return nbytes;
}

template <class Work>
Repeat repeated(Work work) {
  return [work = std::move(work)](int64_t calls) {
    const c10::InferenceMode inference;
    for (int64_t call = 0; call < calls; ++call) {
      auto&& result = work();
      benchmark::DoNotOptimize(&result);
    }
  };
}

/// `make(library)` makes the inputs and returns the work, which returns a tensor or a list of them.
template <class Make>
void compare(const Case& about, Make make) {
  add_comparison(about.group, about.name, about.threads, [=](int threads) {
    const c10::InferenceMode inference;
    at::set_num_threads(threads);
    auto ours = make(Engine{});
    auto theirs = make(LibTorch{});
    const int64_t nbytes = check_equal(ours(), theirs(), about.tolerance);
    return Contenders{repeated(std::move(ours)), repeated(std::move(theirs)),
                      about.beside_memcpy ? nbytes : 0};
  });
}

}  // namespace bench
