#pragma once

#include <string>
#include <vector>

#include "oracle/program/subject.hpp"
#include "properties/findings/report.hpp"

// What a subject's declaration means for a run.
namespace stridecheck {

/// Throws std::invalid_argument, with the valid choices, for a name that is no facet's.
FacetSet facets_named(const std::vector<std::string>& names);
std::vector<std::string> names_of(FacetSet facets);

/// Throws std::invalid_argument if it declares something that is no facet, or none.
FacetSet undeclared_facets(const Declaration& declaration);

/// An op is listed by its name if the subject lacks all of it, or else by overload.
LeftOut left_out_by(const Declaration& declaration);

}  // namespace stridecheck
