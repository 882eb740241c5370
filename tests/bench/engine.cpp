#include <strided/strided.hpp>

namespace stridecheck::table {
// Its only argument is an int, which does not lead a row's call to the engine's namespace.
using strided::manual_seed;
}  // namespace stridecheck::table

#include "oracle/program/table/rows.hpp"
#include "tests/bench/direct_calls.hpp"

namespace bench {
namespace {

struct Engine {
  using Tensor = strided::Tensor;
  using Tensors = std::vector<Tensor>;
  using Scalar = strided::Scalar;
  using IntArrayRef = strided::IntArrayRef;
  using ScalarType = strided::ScalarType;
  using MemoryFormat = strided::MemoryFormat;
  using TensorIndex = strided::indexing::TensorIndex;
  struct [[maybe_unused]] Mode {};

  static ScalarType convert(DType dtype) { return static_cast<ScalarType>(dtype); }
  static MemoryFormat convert(stridecheck::MemoryFormat format) {
    return static_cast<MemoryFormat>(format);
  }
  static Scalar convert(const stridecheck::Number& number) {
    return std::visit([](auto value) { return Scalar(value); }, number);
  }
  static TensorIndex convert(const stridecheck::Slice& slice) {
    return strided::indexing::Slice(slice.start, slice.stop, slice.step);
  }

  static DType dtype_of(const Tensor& tensor) { return static_cast<DType>(tensor.scalar_type()); }
  static Tensor empty(const Ints& sizes, const Ints& strides, DType dtype) {
    return strided::empty_strided(sizes, strides, convert(dtype));
  }
  static void seed() { strided::manual_seed(0); }

  template <class CppCall>
  static decltype(auto) call(const auto&... arguments) {
    return CppCall{}(arguments...);
  }
};

}  // namespace

Prepared prepare_on_engine(const Job& job, const Contents& contents, int threads) {
  static const auto calls = [] {
    DirectCalls<Engine> all;
    stridecheck::table::all_rows(all);
    return all.by_op;
  }();
  strided::set_num_threads(threads);
  return DirectCall<Engine>::prepare(calls[job.step.op->index], job, contents, threads);
}

}  // namespace bench
