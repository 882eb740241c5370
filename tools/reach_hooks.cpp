// Linked into the programs of ./dev coverage, where the linker sends two calls here first.
#include <execinfo.h>
#include <fmt/os.h>

#include <array>
#include <cstdlib>
#include <mutex>
#include <set>

namespace {

/// Where errors were raised from. gcov cannot tell, as a `require` that passes runs its line too.
void note_thrower(void* address) {
  static std::mutex mutex;
  static std::set<void*> noted;
  const char* path = std::getenv("STRIDED_THROWS");
  const std::lock_guard lock(mutex);
  if (path && noted.insert(address).second)
    fmt::output_file(path, fmt::file::WRONLY | fmt::file::APPEND).print("{}\n", address);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker and gcov choose these names.
extern "C" {

void __gcov_dump();
[[noreturn]] void __real__exit(int status);
[[noreturn]] void __real___cxa_throw(void* error, void* type, void (*destroy)(void*));

[[noreturn]] void __wrap___cxa_throw(void* error, void* type, void (*destroy)(void*)) {
  // This function, throw_formatted, fail, and the caller of fail or require.
  std::array<void*, 4> frames{};
  backtrace(frames.data(), frames.size());
  note_thrower(frames.back());
  __real___cxa_throw(error, type, destroy);
}

/// A worker ends this way, which runs no exit handlers.
[[noreturn]] void __wrap__exit(int status) {
  __gcov_dump();
  __real__exit(status);
}
}
// NOLINTEND(bugprone-reserved-identifier)
