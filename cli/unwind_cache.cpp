// Many generated steps throw, on both sides. Twice for each frame, the unwinder takes a lock, lists
// the loaded libraries and searches one's table, which in LibTorch has 290,000 rows. This stands in
// for that lookup and remembers its answers. They stay true, as the program unloads no library.
#include <dlfcn.h>
#include <pthread.h>

#include <array>
#include <cstdint>

namespace {

/// libgcc's `dwarf_eh_bases`.
struct Bases {
  void* text;
  void* data;
  void* function;
};

struct Frame {
  void* address;
  const void* description;
  Bases bases;
};

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): libgcc's name.
extern "C" const void* _Unwind_Find_FDE(void* address, void* bases) {
  static const auto look_up =
      reinterpret_cast<decltype(&_Unwind_Find_FDE)>(dlsym(RTLD_NEXT, "_Unwind_Find_FDE"));
  // The table is too large for every thread to have one.
  static const pthread_t owner = pthread_self();
  static std::array<Frame, 16381> frames;
  if (pthread_equal(owner, pthread_self()) == 0) return look_up(address, bases);
  Frame& frame = frames[reinterpret_cast<uintptr_t>(address) % frames.size()];
  if (frame.address != address) {
    frame.description = look_up(address, &frame.bases);
    frame.address = address;
  }
  *static_cast<Bases*>(bases) = frame.bases;
  return frame.description;
}
