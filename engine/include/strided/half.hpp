#pragma once

#include <bit>
#include <cstdint>

namespace strided {

/// IEEE binary16. Arithmetic goes through float; narrowing rounds to nearest, ties to even.
struct Half {
  uint16_t x;

  Half() = default;
  constexpr Half(float value) : x(narrow(value)) {}

  constexpr operator float() const {
    const uint32_t sign = uint32_t{x & 0x8000U} << 16;
    const uint32_t shifted = uint32_t{x & 0x7fffU} << 13;
    if (shifted >= 0x0f800000U) return std::bit_cast<float>(sign | shifted | 0x7f800000U);
    // Multiplying moves the exponent's bias from 15 to 127, and normalises subnormals too.
    const float magnitude = std::bit_cast<float>(shifted) * 0x1p112F;
    return std::bit_cast<float>(sign | std::bit_cast<uint32_t>(magnitude));
  }

 private:
  static constexpr uint16_t narrow(float value) {
    const uint32_t sign = (std::bit_cast<uint32_t>(value) >> 16) & 0x8000U;
    const uint32_t magnitude = std::bit_cast<uint32_t>(value) & 0x7fffffffU;
    if (magnitude > 0x7f800000U) return sign | 0x7e00U;
    if (magnitude >= std::bit_cast<uint32_t>(65520.0F)) return sign | 0x7c00U;
    if (magnitude < std::bit_cast<uint32_t>(0x1p-14F)) {
      // Floats near 0.5 are 2^-24 apart, as subnormal halves are, so the addition rounds.
      return sign | (std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) & 0x7ffU);
    }
    const uint32_t rebiased = magnitude - (112U << 23);
    return sign | ((rebiased + 0xfffU + ((rebiased >> 13) & 1U)) >> 13);
  }
};

/// The upper half of a float. Arithmetic goes through float; narrowing rounds as for Half.
struct BFloat16 {
  uint16_t x;

  BFloat16() = default;
  constexpr BFloat16(float value) : x(narrow(std::bit_cast<uint32_t>(value))) {}

  constexpr operator float() const { return std::bit_cast<float>(uint32_t{x} << 16); }

 private:
  static constexpr uint16_t narrow(uint32_t bits) {
    if ((bits & 0x7fffffffU) > 0x7f800000U) return 0x7fc0U;
    return (bits + 0x7fffU + ((bits >> 16) & 1U)) >> 16;
  }
};

}  // namespace strided
