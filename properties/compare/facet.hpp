#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace stridecheck {

/// What is compared after a step, the gravest first.
enum class Facet : uint8_t {
  kValues,
  kSharing,
  kOutcome,
  kShape,
  kDType,
  kStrides,
  kOffset,
  kContiguity,
  kErrorType,
  kInertStrides,
  kErrorMessage,
};

inline constexpr std::array<std::string_view, 11> kFacetNames{
    "values", "sharing",    "outcome",    "shape",         "dtype",        "strides",
    "offset", "contiguity", "error-type", "inert-strides", "error-message"};

constexpr std::string_view name_of(Facet facet) { return kFacetNames[static_cast<size_t>(facet)]; }

/// Indexed by Facet.
using FacetSet = std::bitset<kFacetNames.size()>;

constexpr FacetSet facet_set(std::initializer_list<Facet> facets) {
  uint64_t bits = 0;
  for (const Facet facet : facets) bits |= uint64_t{1} << static_cast<size_t>(facet);
  return bits;
}

}  // namespace stridecheck
