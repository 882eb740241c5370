#pragma once

#include <string>
#include <string_view>

#include "properties/findings/report.hpp"

// The findings model as JSON: in report.json, and between processes. Invalid UTF-8 is replaced.
namespace stridecheck {

inline constexpr int kReportFormatVersion = 1;

std::string to_json_text(const Report& report);
std::string to_json_text(const Finding& finding);
Finding finding_from_json(std::string_view text);

}  // namespace stridecheck
