#pragma once

#include <concepts>

namespace strided::kernels {

/// A callback that neither copies nor allocates. It must not outlive what it was made from.
template <class... Arguments>
class FunctionRef {
 public:
  template <std::invocable<Arguments...> Callable>
  FunctionRef(const Callable& callable)
      : callable_(static_cast<const void*>(&callable)),
        call_([](const void* erased, Arguments... arguments) {
          (*static_cast<const Callable*>(erased))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(callable_, arguments...); }

 private:
  const void* callable_;
  void (*call_)(const void*, Arguments...);
};

}  // namespace strided::kernels
