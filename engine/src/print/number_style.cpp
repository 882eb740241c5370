#include "print/number_style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace strided {
namespace {

bool sets_style(double value) { return std::isfinite(value) && value != 0; }

}  // namespace

NumberStyle::NumberStyle(std::span<const double> values) {
  double least = std::numeric_limits<double>::infinity();
  double greatest = 0;
  for (const double value : values) {
    if (!sets_style(value)) continue;
    least = std::min(least, std::abs(value));
    greatest = std::max(greatest, std::abs(value));
    if (value != std::ceil(value)) notation_ = Notation::kFixed;
  }
  if (greatest / least > 1000 || greatest > 1e8 || least < 1e-4) notation_ = Notation::kScientific;
  for (const double value : values) {
    if (sets_style(value)) width_ = std::max(width_, text(value).size());
  }
}

std::string NumberStyle::text(double value) const {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  if (notation_ == Notation::kScientific) return fmt::format("{:.4e}", value);
  if (notation_ == Notation::kFixed) return fmt::format("{:.4f}", value);
  return fmt::format("{:.0f}.", value);
}

}  // namespace strided
