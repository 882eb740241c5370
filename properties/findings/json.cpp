#include "properties/findings/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>

// Errors then say which field is at fault.
#define JSON_DIAGNOSTICS 1
#include <nlohmann/json.hpp>

namespace stridecheck {

using Json = nlohmann::ordered_json;

static void to_json(Json& json, Facet facet) { json = name_of(facet); }

static void from_json(const Json& json, Facet& facet) {
  const auto* found = std::ranges::find(kFacetNames, json.get<std::string>());
  if (found == kFacetNames.end()) throw std::invalid_argument("unknown facet " + json.dump());
  facet = static_cast<Facet>(found - kFacetNames.begin());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TensorSketch, name, dtype, sizes, strides, offset, storage,
                                   storage_cells, corner, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, id, op, overload, facet, known, reason, count,
                                   first_program, first_step, steps, program, expected, actual,
                                   reproducer, expected_tensors, actual_tensors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FixedFinding, id, op)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LeftOut, ops, dtypes, facets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpCount, ok, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Coverage, ranks, dtypes, layouts, undefined, messages)

namespace {

/// Calls `visit` with the key and the member of each field of a Report, const or not.
template <class SomeReport, class Visitor>
void for_each_field(SomeReport& report, Visitor visit) {
  visit("oracle", report.oracle);
  visit("subject", report.subject);
  visit("seed", report.seed);
  visit("command", report.command);
  visit("shard_index", report.shard_index);
  visit("shard_count", report.shard_count);
  visit("programs", report.programs);
  visit("steps", report.steps);
  visit("undefined_steps", report.undefined_steps);
  visit("seconds", report.seconds);
  visit("interrupted", report.interrupted);
  visit("ignored_facets", report.ignored_facets);
  visit("left_out", report.left_out);
  visit("notes", report.notes);
  visit("divergences", report.findings);
  visit("fixed", report.fixed);
  visit("ops", report.ops);
  visit("coverage", report.coverage);
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

void require(bool holds, std::string_view cause) {
  if (!holds) throw std::invalid_argument(std::string(cause));
}

/// What the types alone do not say.
void validate(const Report& report) {
  require(report.shard_index >= 0 && report.shard_index < report.shard_count,
          "shard_index is not below shard_count");
  require(report.programs >= 0 && report.steps >= 0 && report.undefined_steps >= 0 &&
              report.seconds >= 0,
          "a total is negative");
  for (const auto& [name, count] : report.ops) {
    require(count.ok >= 0 && count.error >= 0, fmt::format("a count of {:?} is negative", name));
  }
  for (const Finding& finding : report.findings) {
    // An id becomes a file's name.
    require(is_finding_id(finding.id), fmt::format("{:?} is no finding's id", finding.id));
    require(finding.count >= 0, fmt::format("the count of {} is negative", finding.id));
  }
}

}  // namespace

std::string to_json_text(const Report& report, int indent) {
  Json json{{"format_version", kReportFormatVersion}};
  for_each_field(report, [&](const char* key, const auto& member) { json[key] = member; });
  return dump(json, indent) + '\n';
}

std::string to_json_text(const Finding& finding) { return dump(finding, -1); }

std::string to_json_text(const TensorSketch& sketch) { return dump(sketch, -1); }

Finding finding_from_json(std::string_view text) { return Json::parse(text); }

Report load_report(const std::filesystem::path& path) {
  const auto unreadable = [&] {
    return std::runtime_error(
        fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  };
  const auto damaged = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("{} is damaged: {}", path.string(), cause));
  };
  std::ifstream file(path, std::ios::binary);
  if (!file) throw unreadable();
  try {
    const Json json = Json::parse(file);
    const int64_t version = json.at("format_version");
    if (version > kReportFormatVersion) {
      throw std::runtime_error(fmt::format(
          "{} has format version {}, and this stridecheck reads only up to {}: use a newer one",
          path.string(), version, kReportFormatVersion));
    }
    require(version >= 1, fmt::format("there is no format version {}", version));
    Report report;
    for_each_field(report, [&](const char* key, auto& member) { json.at(key).get_to(member); });
    validate(report);
    return report;
  } catch (const std::ios_base::failure&) {
    throw unreadable();
  } catch (const Json::exception& error) {
    // The text starts with the library's own code for the error, in brackets.
    const std::string_view text = error.what();
    throw damaged(text.substr(text.find(' ') + 1));
  } catch (const std::invalid_argument& error) {
    throw damaged(error.what());
  }
}

}  // namespace stridecheck
