#pragma once

#include <functional>

#include "properties/search/search.hpp"

namespace stridecheck::cli {

/// Shows a search's status on standard error, and clears it when the function is destroyed.
/// Empty unless standard error is a terminal.
std::function<void(const SearchStatus&)> make_progress_line();

}  // namespace stridecheck::cli
