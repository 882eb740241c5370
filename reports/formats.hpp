#pragma once

#include <string>
#include <string_view>

#include "properties/findings/report.hpp"

// The files of a report's folder, besides report.json. Each takes a report that is `printable`.
namespace stridecheck {

std::string junit_xml(const Report& report);
std::string summary_markdown(const Report& report);
std::string report_html(const Report& report);

/// The first words of every reproducer, by which a later run knows the file for one of ours.
inline constexpr std::string_view kReproducerMark = "# stridecheck finding ";

std::string reproducer_script(const Report& report, const Finding& finding);

}  // namespace stridecheck
