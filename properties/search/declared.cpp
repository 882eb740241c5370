#include "properties/search/declared.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

namespace stridecheck {

FacetSet facets_named(const std::vector<std::string>& names) {
  FacetSet facets;
  for (const std::string& name : names) {
    const auto* found = std::ranges::find(kFacetNames, name);
    if (found == kFacetNames.end()) {
      throw std::invalid_argument(
          fmt::format("{:?} is no facet. Facets: {}", name, fmt::join(kFacetNames, ", ")));
    }
    facets.set(found - kFacetNames.begin());
  }
  return facets;
}

std::vector<std::string> names_of(FacetSet facets) {
  std::vector<std::string> names;
  for (size_t facet = 0; facet < facets.size(); ++facet) {
    if (facets[facet]) names.emplace_back(kFacetNames[facet]);
  }
  return names;
}

FacetSet undeclared_facets(const Declaration& declaration) {
  if (!declaration.facets) return {};
  if (declaration.facets->empty()) throw std::invalid_argument("the subject declares no facet");
  try {
    return ~facets_named({declaration.facets->begin(), declaration.facets->end()});
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("in the subject's declaration, {}", error.what()));
  }
}

LeftOut left_out_by(const Declaration& declaration) {
  Declaration::Names ops;
  for (const Op& op : all_ops()) {
    const auto is_declared = [&](const Op* row) { return declaration.has(*row); };
    if (!is_declared(&op))
      ops.emplace(std::ranges::any_of(ops_named(op.name), is_declared) ? op.overload : op.name);
  }
  LeftOut left_out{.ops = {ops.begin(), ops.end()},
                   .facets = names_of(undeclared_facets(declaration))};
  for (size_t code = 0; code < kDTypeNames.size(); ++code) {
    if (!declaration.has(static_cast<DType>(code))) left_out.dtypes.emplace_back(kDTypeNames[code]);
  }
  return left_out;
}

}  // namespace stridecheck
