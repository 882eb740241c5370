#include "kernels/narrow.hpp"

#include "core/fits.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/narrow.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

template <class To, class From>
bool narrow_to(std::byte* target, const std::byte* source, int64_t count) {
  int64_t fitting = 0;
#pragma omp simd reduction(+ : fitting)
  for (int64_t i = 0; i < count; ++i) {
    const From number = element_at<From>(source, i);
    const bool fits = fits_in<To>(number);
    fitting += fits ? 1 : 0;
    store_element(static_cast<To>(fits ? number : 0), target + i * sizeof(To));
  }
  return fitting == count;
}

bool narrow_kernel(std::byte* target, ScalarType to, const std::byte* source, ScalarType from,
                   int64_t count) {
  return dispatch(to, [&]<class To>(std::type_identity<To>) HWY_ATTR {
    if constexpr (isIntegralType(kScalarTypeOf<To>, false)) {
      return from == kLong ? narrow_to<To, int64_t>(target, source, count)
                           : narrow_to<To, double>(target, source, count);
    }
    return false;
  });
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(narrow_kernel);

bool narrow_run(std::byte* target, ScalarType to, const std::byte* source, ScalarType from,
                int64_t count) {
  return HWY_DYNAMIC_DISPATCH(narrow_kernel)(target, to, source, from, count);
}

}  // namespace strided::kernels
#endif
