#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "properties/findings/report.hpp"

// The findings model as JSON: in report.json, and between processes. Invalid UTF-8 is replaced.
namespace stridecheck {

inline constexpr int kReportFormatVersion = 1;

/// With an `indent` of -1, all on one line.
std::string to_json_text(const Report& report, int indent = 2);
std::string to_json_text(const Finding& finding);
std::string to_json_text(const TensorSketch& sketch);
Finding finding_from_json(std::string_view text);

/// Reads a report.json. Throws std::runtime_error, with the file's name and the cause, if it
/// cannot be read, is damaged or has a newer format.
Report load_report(const std::filesystem::path& path);

}  // namespace stridecheck
