#pragma once

#include <filesystem>

#include "properties/findings/report.hpp"

namespace stridecheck {

/// Makes the folder if need be, and throws, with the cause, if a report cannot be written there.
/// A run calls this first, so that it does not find out at the end.
void prepare_report_folder(const std::filesystem::path& folder);

/// Writes each file whole or not at all.
void write_report_folder(const Report& report, const std::filesystem::path& folder);

}  // namespace stridecheck
