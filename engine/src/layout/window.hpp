#pragma once

#include <optional>

#include "strided/layout.hpp"

// View rules that pick out some of the elements.
namespace strided {

/// Unchecked: `length` elements from `start` along `dim`, all of which exist.
Layout piece(const Layout& source, int64_t dim, int64_t start, int64_t length);

Layout narrowed(const Layout& source, int64_t dim, int64_t start, int64_t length);
Layout selected(const Layout& source, int64_t dim, int64_t index);
Layout sliced(const Layout& source, int64_t dim, std::optional<int64_t> start,
              std::optional<int64_t> end, int64_t step);
Layout diagonal_of(const Layout& source, int64_t offset, int64_t dim1, int64_t dim2);
Layout unfolded(const Layout& source, int64_t dim, int64_t size, int64_t step);

/// The layout given, once it is shown to keep the invariants on a storage of `storage_nbytes`.
Layout checked_layout(IntArrayRef sizes, IntArrayRef strides, int64_t offset, int64_t element_size,
                      int64_t storage_nbytes);

}  // namespace strided
