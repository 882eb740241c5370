#pragma once

#include <optional>

#include "strided/layout.hpp"
#include "strided/scalar_type.hpp"

namespace strided {

/// What a new tensor should be like. A bare dtype converts: `zeros({2, 3}, kLong)`.
class TensorOptions {
 public:
  TensorOptions() = default;
  TensorOptions(ScalarType dtype) : dtype_(dtype) {}
  TensorOptions(std::optional<ScalarType> dtype) : dtype_(dtype) {}

  /// These options with another dtype.
  TensorOptions dtype(ScalarType dtype) const { return dtype; }
  /// The dtype asked for, or `fallback` if none was.
  ScalarType dtype_or(ScalarType fallback) const { return dtype_.value_or(fallback); }

 private:
  std::optional<ScalarType> dtype_;
};

/// `TensorOptions().dtype(dtype)`.
inline TensorOptions dtype(ScalarType dtype) { return dtype; }

}  // namespace strided
