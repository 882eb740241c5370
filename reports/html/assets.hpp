#pragma once

#include <string_view>

// The pages of this folder with their style and scripts inside. embed.cmake defines them.
namespace stridecheck {

extern const std::string_view kReportPage;
extern const std::string_view kExplainPage;

}  // namespace stridecheck
