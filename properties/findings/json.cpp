#include "properties/findings/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace stridecheck {

using Json = nlohmann::ordered_json;

static void to_json(Json& json, Facet facet) { json = name_of(facet); }

static void from_json(const Json& json, Facet& facet) {
  const auto* found = std::ranges::find(kFacetNames, json.get<std::string>());
  if (found == kFacetNames.end()) throw std::invalid_argument("unknown facet " + json.dump());
  facet = static_cast<Facet>(found - kFacetNames.begin());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, id, op, overload, facet, count, first_program,
                                   first_step, steps, program, expected, actual)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpCount, ok, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Coverage, ranks, dtypes, layouts, undefined, messages)

namespace {

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace

std::string to_json_text(const Report& report) {
  const Json json{{"format_version", kReportFormatVersion},
                  {"oracle", report.oracle},
                  {"subject", report.subject},
                  {"seed", report.seed},
                  {"command", report.command},
                  {"programs", report.programs},
                  {"steps", report.steps},
                  {"undefined_steps", report.undefined_steps},
                  {"seconds", report.seconds},
                  {"interrupted", report.interrupted},
                  {"notes", report.notes},
                  {"divergences", report.findings},
                  {"ops", report.ops},
                  {"coverage", report.coverage}};
  return dump(json, 2) + '\n';
}

std::string to_json_text(const Finding& finding) { return dump(finding, -1); }

Finding finding_from_json(std::string_view text) { return Json::parse(text); }

}  // namespace stridecheck
