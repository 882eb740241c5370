#pragma once

#include <array>
#include <cstdint>

namespace strided::kernels {

/// The words of `std::mt19937`, made a vector at a time.
class Twister {
 public:
  static constexpr int64_t kWords = 624;

  explicit Twister(uint32_t seed) { restart(seed); }
  void restart(uint32_t seed);

  /// Writes the next `count` words.
  void draw(uint32_t* out, int64_t count);

 private:
  /// The state, then room for the next.
  std::array<uint32_t, 2 * kWords> state_;
  std::array<uint32_t, kWords> ready_;
  int64_t used_;
  /// Whether `state_` holds only the seed so far. Many a seed is never drawn from.
  bool is_bare_;
};

/// How many numbers `make_normal` takes together.
inline constexpr int64_t kNormalGroup = 16;

/// Turns numbers that are uniform in [0, 1) into normal ones, by Box and Muller's transform. Within
/// each group, number i of the first half and number i of the second are a pair.
void make_normal(float* numbers, int64_t groups, float deviation);
void make_normal(double* numbers, int64_t groups, double deviation);

}  // namespace strided::kernels
