#include <cstddef>
#include <cstdint>

#include "tests/fuzz/targets/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  stridecheck::fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
