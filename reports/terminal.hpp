#pragma once

#include <filesystem>
#include <string>

#include "properties/findings/report.hpp"
#include "reports/terminal_style.hpp"

namespace stridecheck {

/// The counts per op, the findings, where the report's `folder` is if one is given, and last the
/// verdict.
std::string terminal_text(const Report& report, const std::filesystem::path& folder = {},
                          const TerminalStyle& style = style_of_stdout());

}  // namespace stridecheck
