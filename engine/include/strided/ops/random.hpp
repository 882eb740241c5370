#pragma once

#include <cstdint>
#include <optional>

#include "strided/tensor.hpp"

// Random numbers, from one generator that all threads share. After the same seed and calls, they
// are those of PyTorch on the CPU: bit for bit, and the normal ones within rounding. They are not
// fit for secrets.
namespace strided {

/// As in PyTorch, only the low 32 bits count, and until the first call each run draws differently.
void manual_seed(uint64_t seed);

/// Uniform in [0, 1), as is each part of a complex number. Float32 by default.
Tensor rand(IntArrayRef size, TensorOptions options = {});
/// Normal, with mean 0 and variance 1. Float32 by default.
Tensor randn(IntArrayRef size, TensorOptions options = {});
/// Integers from `low` (or 0) up to but not including `high`. Int64 by default.
Tensor randint(int64_t high, IntArrayRef size, TensorOptions options = {});
Tensor randint(int64_t low, int64_t high, IntArrayRef size, TensorOptions options = {});
/// 0 to `n - 1`, shuffled. Int64 by default; throws if the dtype cannot hold them all.
Tensor randperm(int64_t n, TensorOptions options = {});

/// The same, in a tensor made by `empty_like`.
Tensor rand_like(const Tensor& self, TensorOptions options = {},
                 std::optional<MemoryFormat> memory_format = std::nullopt);
Tensor randn_like(const Tensor& self, TensorOptions options = {},
                  std::optional<MemoryFormat> memory_format = std::nullopt);
Tensor randint_like(const Tensor& self, int64_t high, TensorOptions options = {},
                    std::optional<MemoryFormat> memory_format = std::nullopt);
Tensor randint_like(const Tensor& self, int64_t low, int64_t high, TensorOptions options = {},
                    std::optional<MemoryFormat> memory_format = std::nullopt);

}  // namespace strided
