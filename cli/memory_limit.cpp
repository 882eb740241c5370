#include "cli/memory_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "cli/flag_values.hpp"

namespace stridecheck::cli {
namespace {

/// What RLIMIT_DATA counts already: the libraries' buffers, and a sanitizer's terabytes.
rlim_t data_bytes() {
  std::array<rlim_t, 6> pages{};
  std::ifstream counts("/proc/self/statm");
  for (rlim_t& count : pages) counts >> count;
  return pages.back() * sysconf(_SC_PAGESIZE);
}

}  // namespace

Flag MemoryLimit::flag() {
  return {"--memory", "MIB", fmt::format("What the script may use (default: {})", mebibytes_),
          [this](const std::string& text) { mebibytes_ = parse_number(text, 64, 1 << 30); }};
}

void MemoryLimit::impose() const {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, data_bytes() + (mebibytes_ << 20));
  setrlimit(RLIMIT_DATA, &limit);
}

}  // namespace stridecheck::cli
