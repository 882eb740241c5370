#pragma once

#include <optional>

#include "strided/layout.hpp"
#include "strided/scalar_type.hpp"

// View rules that group the same elements, or the same bytes, into other dimensions.
namespace strided {

/// `shape` with its -1 worked out, or nothing if it cannot hold `numel` elements.
/// Throws if `shape` is malformed.
std::optional<DimVector> try_infer_sizes(IntArrayRef shape, int64_t numel);
/// The same, but a wrong count throws too.
DimVector infer_sizes(IntArrayRef shape, int64_t numel);

/// The strides that read `source`'s elements, in row-major order, as `sizes`, if any do.
/// `sizes` holds as many elements as `source`.
std::optional<DimVector> view_strides(const Layout& source, IntArrayRef sizes);
/// The same in place, for a layout whose strides are all 1 so far. False if none do.
bool find_view_strides(const Layout& source, Layout& layout);

Layout viewed(const Layout& source, IntArrayRef shape);
Layout squeezed(const Layout& source);
Layout squeezed(const Layout& source, int64_t dim);
Layout squeezed(const Layout& source, IntArrayRef dims);
Layout unsqueezed(const Layout& source, int64_t dim);

/// The same bytes as elements of another size.
Layout reinterpreted(const Layout& source, ScalarType from, ScalarType to);
/// Complex elements as pairs of reals, and back.
Layout as_pairs(const Layout& source);
Layout from_pairs(const Layout& source);

}  // namespace strided
