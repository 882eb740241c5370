#pragma once

#include <string>
#include <string_view>

#include "oracle/script/plan_file.hpp"
#include "strided/plan.hpp"

// What `stridecheck plan` prints. Each text ends with a newline.
namespace stridecheck {

/// The table of nodes, the parameter count, and a line for each reshape that copies.
std::string plan_text(const strided::plan::Plan& plan);
/// "net.plan:3: E_RESHAPE at n1 (reshape, line 3): cause".
std::string plan_error_text(const strided::plan::PlanError& error, const PlanFile& file,
                            std::string_view file_name);

std::string plan_json(const strided::plan::Plan& plan, const PlanFile& file);
std::string plan_error_json(const strided::plan::PlanError& error, const PlanFile& file);

}  // namespace stridecheck
