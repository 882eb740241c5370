#pragma once

#include "strided/layout.hpp"

// View rules that put dimensions in another order.
namespace strided {

Layout permuted(const Layout& source, IntArrayRef dims);
Layout transposed(const Layout& source, int64_t dim0, int64_t dim1);
Layout reversed_dims(const Layout& source);
Layout moved_dims(const Layout& source, IntArrayRef from, IntArrayRef to);

}  // namespace strided
