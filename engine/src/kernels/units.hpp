#pragma once

#include <cstdint>
#include <type_traits>

#include "strided/scalar_type.hpp"

namespace strided::kernels {

/// Calls `visit` with the size of `dtype`'s elements, as a `std::integral_constant`.
template <class Visitor>
decltype(auto) dispatch_unit(ScalarType dtype, Visitor&& visit) {
  return dispatch(dtype, [&]<class T>(std::type_identity<T>) {
    return visit(std::integral_constant<int64_t, sizeof(T)>{});
  });
}

}  // namespace strided::kernels
