#pragma once

// Include before any Highway header. Each vector target compiles the kernels once more, so there
// are two at most: the platform's baseline and, on x86, AVX2. All have vectors of a fixed width.
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX2 | HWY_SSE2 | HWY_NEON_WITHOUT_AES | HWY_EMU128 | HWY_SCALAR))
