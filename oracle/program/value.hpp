#pragma once

#include <array>
#include <compare>
#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// What a step's argument can be.
namespace stridecheck {

enum class DType : uint8_t {
  kBool,
  kUInt8,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};

/// Python's names, without `torch.`, in the order of DType.
inline constexpr std::array<std::string_view, 12> kDTypeNames{
    "bool",    "uint8",    "int8",    "int16",   "int32",     "int64",
    "float16", "bfloat16", "float32", "float64", "complex64", "complex128"};

constexpr std::string_view name_of(DType dtype) { return kDTypeNames[static_cast<size_t>(dtype)]; }
constexpr int64_t element_size(DType dtype) {
  return std::array{1, 1, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16}[static_cast<size_t>(dtype)];
}
/// Bool included.
constexpr bool is_integral(DType dtype) { return dtype <= DType::kInt64; }
constexpr bool is_complex(DType dtype) { return dtype >= DType::kComplex64; }
constexpr bool is_floating(DType dtype) { return !is_integral(dtype) && !is_complex(dtype); }

enum class MemoryFormat : uint8_t { kContiguous, kPreserve, kChannelsLast, kChannelsLast3d };

inline constexpr std::array<std::string_view, 4> kMemoryFormatNames{
    "contiguous_format", "preserve_format", "channels_last", "channels_last_3d"};

constexpr std::string_view name_of(MemoryFormat format) {
  return kMemoryFormatNames[static_cast<size_t>(format)];
}

/// A tensor: result `item` of an earlier step.
struct Ref {
  int32_t step = 0;
  int32_t item = 0;

  auto operator<=>(const Ref&) const = default;
};

struct None {
  bool operator==(const None&) const = default;
};

struct Ellipsis {
  bool operator==(const Ellipsis&) const = default;
};

struct Slice {
  std::optional<int64_t> start;
  std::optional<int64_t> stop;
  std::optional<int64_t> step;

  bool operator==(const Slice&) const = default;
};

using Ints = std::vector<int64_t>;
using Refs = std::vector<Ref>;

/// A Python number.
using Number = std::variant<bool, int64_t, double, std::complex<double>>;

/// Nested Python lists of numbers, flattened in row-major order. Only the last size can be 0.
struct Data {
  Ints sizes;
  std::vector<Number> items;

  bool operator==(const Data&) const = default;
};

/// One item of a subscript: a bool, a tensor or a list picks elements, and the rest make views.
using Index = std::variant<None, Ellipsis, int64_t, Slice, bool, Ref, Data>;
/// One index stands for `x[i]`, not for the tuple `x[i,]`.
using Subscript = std::vector<Index>;

using Value = std::variant<None, Ref, Refs, bool, int64_t, double, Number, Ints, std::string, DType,
                           MemoryFormat, Subscript, Data>;

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace stridecheck
