#pragma once

namespace strided {

/// How many threads one op may use: by default, as many as the process may run on. The count is
/// the engine's own, and leaves OpenMP's untouched. Throws RuntimeError unless positive.
void set_num_threads(int count);
int get_num_threads();

}  // namespace strided
