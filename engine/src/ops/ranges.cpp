#include <algorithm>
#include <cmath>

#include "core/convert.hpp"
#include "core/require.hpp"
#include "kernels/parallel.hpp"
#include "kernels/ramp.hpp"
#include "strided/ops/factories.hpp"

namespace strided {
namespace {

/// `exactly` counts in integers, which PyTorch does only for int64 results of int arguments.
int64_t range_length(const Scalar& start, const Scalar& end, const Scalar& step, bool exactly) {
  const double from = start.toDouble();
  const double to = end.toDouble();
  const double by = step.toDouble();
  require(by > 0 || by < 0, "step must be nonzero");
  require(std::isfinite(from) && std::isfinite(to), "unsupported range: {:g} -> {:g}", from, to);
  require(by > 0 ? to >= from : to <= from,
          "upper bound and lower bound inconsistent with step sign");
  double length = std::ceil((to - from) / by);
  if (exactly) {
    const __int128_t stride = step.toLong();
    const __int128_t span = __int128_t{end.toLong()} - start.toLong();
    const __int128_t terms = (span + stride - (by > 0 ? 1 : -1)) / stride;
    length = static_cast<double>(terms);
  }
  require(length >= 0 && length < 0x1p63, "invalid size, possible overflow?");
  return static_cast<int64_t>(length);
}

template <class T>
Tensor range_of(const Scalar& start, const Scalar& end, const Scalar& step, bool all_ints) {
  using Real = std::conditional_t<kIsNarrowFloat<T>, float, double>;
  using Term = std::conditional_t<std::is_integral_v<T>, int64_t, Real>;
  const int64_t length = range_length(start, end, step, all_ints && std::is_same_v<T, int64_t>);
  Tensor result = empty({length}, kScalarTypeOf<T>);
  const auto first = start.to<Term>();
  const auto stride = step.to<Term>();

  require(stride != 0 || length == 0 || !std::is_integral_v<T>,
          "arange: a step of {} is 0 in dtype {}", step.toDouble(), python_name(kScalarTypeOf<T>));
  auto* const out = static_cast<std::byte*>(result.data_ptr());
  kernels::parallel_for(length, 2 * sizeof(T), [&](int64_t from, int64_t to) {
    kernels::write_range(out, kScalarTypeOf<T>, from, to, first, stride);
  });
  return result;
}

}  // namespace

Tensor arange(const Scalar& end, TensorOptions options) { return arange(0, end, 1, options); }

Tensor arange(const Scalar& start, const Scalar& end, TensorOptions options) {
  return arange(start, end, 1, options);
}

Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step, TensorOptions options) {
  const bool all_ints = start.isIntegral(true) && end.isIntegral(true) && step.isIntegral(true);
  const ScalarType dtype = options.dtype_or(all_ints ? kLong : kFloat);
  return dispatch(dtype, [&]<class T>(std::type_identity<T>) -> Tensor {
    if constexpr (std::is_same_v<T, bool> || kIsComplex<T>) {
      fail<NotImplementedError>("\"arange_cpu\" not implemented for '{}'", dtype);
    } else {
      return range_of<T>(start, end, step, all_ints);
    }
  });
}

}  // namespace strided
