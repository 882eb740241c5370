#pragma once

#include <string>
#include <vector>

// The op table and the rules, for people.
namespace stridecheck {

/// Each op with its family and value rule; what the rules mean; then those of ATen's `aliasing`
/// overloads that no row covers, each with the reason.
std::string op_listing(const std::vector<std::string>& aliasing);

/// The same as a Markdown page, with every signature and the undefined rules too: docs/ops.md.
std::string op_reference_page(const std::vector<std::string>& aliasing);

}  // namespace stridecheck
