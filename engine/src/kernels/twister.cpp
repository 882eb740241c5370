#include "kernels/twister.hpp"

#include <algorithm>
#include <numbers>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/twister.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Each new word depends on none nearer than 227 before it, so a vector's lanes are independent.
void twist_kernel(uint32_t* state, uint32_t* tempered) {
  constexpr int64_t kWords = Twister::kWords;
  const hn::CappedTag<uint32_t, 16> d;
  const auto bits = [&](uint32_t value) HWY_ATTR { return hn::Set(d, value); };
  for (int64_t i = 0; i < kWords; i += hn::Lanes(d)) {
    const auto low = hn::LoadU(d, state + i + 1);
    const auto joined = hn::BitwiseIfThenElse(bits(0x80000000), hn::LoadU(d, state + i), low);
    const auto if_odd = hn::IfThenElseZero(hn::TestBit(low, bits(1)), bits(0x9908b0df));
    auto word = hn::Xor3(hn::LoadU(d, state + i + 397), hn::ShiftRight<1>(joined), if_odd);
    hn::StoreU(word, d, state + i + kWords);
    word = hn::Xor(word, hn::ShiftRight<11>(word));
    word = hn::Xor(word, hn::And(hn::ShiftLeft<7>(word), bits(0x9d2c5680)));
    word = hn::Xor(word, hn::And(hn::ShiftLeft<15>(word), bits(0xefc60000)));
    hn::StoreU(hn::Xor(word, hn::ShiftRight<18>(word)), d, tempered + i);
  }
  std::copy_n(state + kWords, kWords, state);
}

template <class T>
void normal_kernel(T* numbers, int64_t groups, T deviation) {
  constexpr int64_t kPairs = kNormalGroup / 2;
  const hn::CappedTag<T, kPairs> d;
  for (T* group = numbers; group < numbers + groups * kNormalGroup; group += kNormalGroup) {
    for (T* at = group; at < group + kPairs; at += hn::Lanes(d)) {
      const auto logarithm = hn::Log(d, hn::Sub(hn::Set(d, 1), hn::LoadU(d, at)));
      const auto radius = hn::Sqrt(hn::Mul(hn::Set(d, -2), logarithm));
      const auto angle = hn::Mul(hn::Set(d, 2 * std::numbers::pi_v<T>), hn::LoadU(d, at + kPairs));
      hn::Vec<decltype(d)> sine;
      hn::Vec<decltype(d)> cosine;
      hn::SinCos(d, angle, sine, cosine);
      hn::StoreU(hn::Mul(hn::Mul(radius, cosine), hn::Set(d, deviation)), d, at);
      hn::StoreU(hn::Mul(hn::Mul(radius, sine), hn::Set(d, deviation)), d, at + kPairs);
    }
  }
}

void normal_floats(float* numbers, int64_t groups, float deviation) {
  normal_kernel(numbers, groups, deviation);
}

void normal_doubles(double* numbers, int64_t groups, double deviation) {
  normal_kernel(numbers, groups, deviation);
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {

HWY_EXPORT(twist_kernel);
HWY_EXPORT(normal_floats);
HWY_EXPORT(normal_doubles);

void Twister::restart(uint32_t seed) {
  state_[0] = seed;
  used_ = kWords;
  is_bare_ = true;
}

void Twister::draw(uint32_t* out, int64_t count) {
  for (uint32_t i = 1; is_bare_ && i < kWords; ++i) {
    state_[i] = 1812433253U * (state_[i - 1] ^ state_[i - 1] >> 30) + i;
  }
  is_bare_ = false;
  while (count > 0) {
    if (used_ == kWords) {
      HWY_DYNAMIC_DISPATCH(twist_kernel)(state_.data(), ready_.data());
      used_ = 0;
    }
    const int64_t taken = std::min(count, kWords - used_);
    out = std::copy_n(ready_.data() + used_, taken, out);
    used_ += taken;
    count -= taken;
  }
}

void make_normal(float* numbers, int64_t groups, float deviation) {
  HWY_DYNAMIC_DISPATCH(normal_floats)(numbers, groups, deviation);
}

void make_normal(double* numbers, int64_t groups, double deviation) {
  HWY_DYNAMIC_DISPATCH(normal_doubles)(numbers, groups, deviation);
}

}  // namespace strided::kernels
#endif
