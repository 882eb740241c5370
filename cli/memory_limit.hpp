#pragma once

#include <cstdint>

#include "cli/command.hpp"

namespace stridecheck::cli {

/// For the commands that run a script in their own process. The system grants more memory than it
/// has and kills whoever then uses it; under a limit the allocation fails, with an error.
class MemoryLimit {
 public:
  /// `--memory`, which must not outlive this.
  Flag flag();
  /// From now on the process may take only that much more.
  void impose() const;

 private:
  int64_t mebibytes_ = 4096;
};

}  // namespace stridecheck::cli
