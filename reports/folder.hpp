#pragma once

#include <filesystem>
#include <string_view>

#include "properties/findings/report.hpp"

namespace stridecheck {

/// Writes a file whole or not at all. Throws, with its name and the cause, if it cannot.
void write_whole(const std::filesystem::path& path, std::string_view text);

/// Makes the folder if need be, and throws, with the cause, if a report cannot be written there.
/// A run calls this first, so that it does not find out at the end.
void prepare_report_folder(const std::filesystem::path& folder);

/// Writes every format, and removes the reproducers of earlier runs but nothing else.
void write_report_folder(const Report& report, const std::filesystem::path& folder);

}  // namespace stridecheck
