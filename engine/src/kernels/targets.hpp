#pragma once

// Include before any Highway header. Each vector target compiles the kernels once more, so there
// are few: the platform's baseline and, on x86, AVX2 and AVX-512. All have a fixed width.
#define STRIDED_NARROW_TARGETS \
  (HWY_AVX2 | HWY_SSE2 | HWY_NEON_WITHOUT_AES | HWY_EMU128 | HWY_SCALAR)

// A file that defines this first gets vectors of 32 bytes at most.
//
// Highway's GetIndex depends on its file's targets, yet without optimisation the linker keeps one
// copy for the whole program, which may pick a target that a file lacks. So each set renames it.
#ifdef STRIDED_ONLY_NARROW_TARGETS
#define GetIndex GetIndexOfNarrowStridedTarget
#define HWY_DISABLED_TARGETS (~STRIDED_NARROW_TARGETS)
#elif defined(STRIDED_ONLY_BYTE_SHUFFLE_TARGET)
// For a kernel that needs the AVX-512 which shuffles single bytes, and that others do without.
#define GetIndex GetIndexOfByteShuffleStridedTarget
#define HWY_DISABLED_TARGETS (~((STRIDED_NARROW_TARGETS & ~HWY_AVX2) | HWY_AVX3_DL))
#elif defined(STRIDED_ONLY_BFLOAT16_TARGET)
// Likewise for the AVX-512 which multiplies bfloat16s.
#define GetIndex GetIndexOfBFloat16StridedTarget
#define HWY_DISABLED_TARGETS (~((STRIDED_NARROW_TARGETS & ~HWY_AVX2) | HWY_AVX3_ZEN4))
#else
#define GetIndex GetIndexOfStridedTarget
#define HWY_DISABLED_TARGETS (~(STRIDED_NARROW_TARGETS | HWY_AVX3))
#endif

// Helpers that hundreds of loops share. Instrumenting a copy in each would take minutes.
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define STRIDED_INLINE HWY_INLINE
#define STRIDED_FLATTEN HWY_FLATTEN
#else
#define STRIDED_INLINE inline
#define STRIDED_FLATTEN
#endif
