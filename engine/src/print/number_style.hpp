#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace strided {

/// How the floats of one tensor, or one part of its complex elements, are written. PyTorch picks
/// the notation and the width from the nonzero finite values shown.
class NumberStyle {
 public:
  explicit NumberStyle(std::span<const double> values);

  size_t width() const { return width_; }
  /// Without padding.
  std::string text(double value) const;

 private:
  enum class Notation { kWhole, kFixed, kScientific };

  Notation notation_ = Notation::kWhole;
  size_t width_ = 1;
};

}  // namespace strided
