#pragma once

#include <cstddef>
#include <cstdint>

#include "core/require.hpp"

// What a file may ask for. Saves keep to the same limits, so that what is written can be read.
namespace strided::io {

/// NumPy's limit, and that of most of PyTorch's ops.
inline constexpr size_t kMaxRank = 64;
inline constexpr uint64_t kMaxNpyHeaderBytes = 65'536;
/// A safetensors header, where the limit is the format's own, or a pickle.
inline constexpr uint64_t kMaxIndexBytes = 100'000'000;
inline constexpr size_t kMaxPickleObjects = 10'000'000;
inline constexpr int kMaxNesting = 100;

inline void require_rank(size_t rank) {
  require(rank <= kMaxRank, "a tensor has more than the limit of {} dimensions", kMaxRank);
}

inline void require_nesting(int depth) {
  require(depth <= kMaxNesting, "values nest deeper than the limit of {}, or one holds itself",
          kMaxNesting);
}

inline void require_index_size(const char* part, uint64_t nbytes, uint64_t limit = kMaxIndexBytes) {
  require(nbytes <= limit, "its {} of {} bytes is over the limit of {}", part, nbytes, limit);
}

}  // namespace strided::io
