#pragma once

#include <cstddef>

#include "tests/bench/comparison.hpp"

namespace bench {

/// Markdown tables: by kind of work, by family, and the `worst` lowest ratios.
void print_summary(const Results& results, size_t worst);

}  // namespace bench
