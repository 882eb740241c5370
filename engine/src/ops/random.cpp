#include "strided/ops/random.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <mutex>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

#include "core/convert.hpp"
#include "core/require.hpp"
#include "kernels/cast.hpp"
#include "kernels/twister.hpp"
#include "kernels/units.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/likes.hpp"

// Every tensor that is filled here is new and dense, and is filled in the order of its memory.
namespace strided {
namespace {

/// Numbers are drawn this many at a time, into buffers that stay in the cache.
constexpr int64_t kBatch = 512;

/// The shared generator, which is this thread's alone for as long as the object lives.
class Draws {
 public:
  void restart(uint32_t seed) {
    shared_.twister.restart(seed);
    shared_.spare_normal.reset();
  }

  /// Calls `use(i, bits)` for each i below `count`. 64 bits are two words, the high one first.
  template <class Bits, class Use>
  void each(int64_t count, Use use) {
    constexpr int64_t kWordsEach = sizeof(Bits) / 4;
    std::array<uint32_t, kBatch * kWordsEach> words;
    for (int64_t start = 0; start < count; start += kBatch) {
      const int64_t batch = std::min(kBatch, count - start);
      shared_.twister.draw(words.data(), batch * kWordsEach);
      for (int64_t i = 0; i < batch; ++i) {
        if constexpr (kWordsEach == 1) {
          use(start + i, words[i]);
        } else {
          use(start + i, uint64_t{words[2 * i]} << 32 | words[2 * i + 1]);
        }
      }
    }
  }

  /// At most kBatch numbers, uniform in [0, 1).
  void uniform(float* out, int64_t count) {
    std::array<uint32_t, kBatch> words;
    shared_.twister.draw(words.data(), count);
#pragma omp simd
    for (int64_t i = 0; i < count; ++i) {
      out[i] = static_cast<float>(static_cast<int32_t>(words[i] & 0xffffff)) * 0x1p-24F;
    }
  }
  void uniform(double* out, int64_t count) {
    each<uint64_t>(count, [&](int64_t i, uint64_t bits) {
      out[i] = static_cast<double>(static_cast<int64_t>(bits << 11 >> 11)) * 0x1p-53;
    });
  }

  /// They come in pairs, of which the second waits for the next call.
  double normal() {
    if (const std::optional<double> spare = std::exchange(shared_.spare_normal, {})) return *spare;
    std::array<double, 2> pair;
    uniform(pair.data(), 2);
    const double angle = 2 * std::numbers::pi * pair[0];
    const double radius = std::sqrt(-2 * std::log1p(-pair[1]));
    shared_.spare_normal = radius * std::sin(angle);
    return radius * std::cos(angle);
  }

 private:
  struct Shared {
    std::mutex mutex;
    kernels::Twister twister{std::random_device()()};
    std::optional<double> spare_normal;
  };
  static Shared& shared() {
    static Shared only;
    return only;
  }

  Shared& shared_ = shared();
  std::scoped_lock<std::mutex> lock_{shared_.mutex};
};

/// The real numbers of a tensor: its elements, or their parts.
struct Reals {
  std::byte* data;
  int64_t count;
  ScalarType dtype;

  explicit Reals(const Tensor& tensor)
      : data(static_cast<std::byte*>(tensor.data_ptr())),
        count(tensor.numel() * (tensor.is_complex() ? 2 : 1)),
        dtype(toRealValueType(tensor.scalar_type())) {}

  /// Has `make(numbers, count)` write those from `first` up to `last`, at most kBatch at a time.
  template <class T, class Make>
  void write(int64_t first, int64_t last, Make make) const {
    std::array<T, kBatch> buffer;
    for (; first < last; first += kBatch) {
      const int64_t batch = std::min(kBatch, last - first);
      std::byte* const out = data + first * elementSize(dtype);
      make(dtype == kScalarTypeOf<T> ? reinterpret_cast<T*>(out) : buffer.data(), batch);
      if (dtype == kScalarTypeOf<T>) continue;
      kernels::cast_run(out, dtype, reinterpret_cast<std::byte*>(buffer.data()), kScalarTypeOf<T>,
                        batch);
    }
  }
};

Tensor with_uniform(Tensor result) {
  const Reals reals(result);
  require<NotImplementedError>(isFloatingType(reals.dtype),
                               "\"check_uniform_bounds\" not implemented for '{}'", reals.dtype);
  Draws draws;
  if (reals.dtype == kDouble) {
    reals.write<double>(0, reals.count, [&](double* out, int64_t n) { draws.uniform(out, n); });
    return result;
  }
  // From here on a number would round to 1, and becomes 0 instead.
  const float limit = reals.dtype == kHalf ? 1 - 0x1p-12F : 1 - 0x1p-9F;
  reals.write<float>(0, reals.count, [&](float* out, int64_t count) {
    draws.uniform(out, count);
    if (reals.dtype == kFloat) return;
    std::replace_if(out, out + count, [&](float number) { return number >= limit; }, 0.0F);
  });
  return result;
}

/// Numbers that do not fill a group are covered by one more, which ends at the end.
template <class T>
void write_normal_groups(const Reals& reals, Draws& draws, double deviation) {
  constexpr int64_t kGroup = kernels::kNormalGroup;
  const auto make = [&](T* out, int64_t count) {
    draws.uniform(out, count);
    kernels::make_normal(out, count / kGroup, static_cast<T>(deviation));
  };
  const int64_t left_over = reals.count % kGroup;
  // In float32 and float64, PyTorch draws numbers for those left over too, and drops them.
  const bool wastes_draws = reals.dtype == kScalarTypeOf<T>;
  reals.write<T>(0, wastes_draws ? reals.count : reals.count - left_over, make);
  if (left_over > 0) reals.write<T>(reals.count - kGroup, reals.count, make);
}

Tensor with_normal(Tensor result) {
  const Reals reals(result);
  require<NotImplementedError>(isFloatingType(reals.dtype) || reals.count == 0,
                               "\"normal_kernel_cpu\" not implemented for '{}'", reals.dtype);
  const double deviation = result.is_complex() ? 1 / std::numbers::sqrt2 : 1;
  Draws draws;
  if (reals.count < kernels::kNormalGroup || !result.is_contiguous()) {
    reals.write<double>(0, reals.count, [&](double* out, int64_t count) {
      std::generate_n(out, count, [&] { return draws.normal() * deviation; });
    });
  } else if (reals.dtype == kDouble) {
    write_normal_groups<double>(reals, draws, deviation);
  } else {
    write_normal_groups<float>(reals, draws, deviation);
  }
  return result;
}

/// The bits of a float dtype's significand.
int digits_of(ScalarType dtype) {
  if (dtype == kHalf) return 11;
  if (dtype == kBFloat16) return 8;
  return dtype == kFloat ? 24 : 53;
}

/// Integers from `low` up to but not including `high`.
struct Range {
  int64_t low;
  int64_t high;
};

/// Moves the ends inwards where a float dtype would round an integer near them out of the range.
Range narrowed_for(ScalarType dtype, Range range) {
  const auto rounded = [&](int64_t value) {
    return dispatch(
        dtype, [&]<class T>(std::type_identity<T>) { return convert<double>(convert<T>(value)); });
  };
  const auto gap_at = [&](int64_t value) {
    const auto magnitude = static_cast<uint64_t>(std::abs(value));
    return int64_t{1} << (static_cast<int>(std::bit_width(magnitude)) - digits_of(dtype));
  };
  // Whatever rounds to infinity is out of bounds, which is checked later.
  if (const double next = rounded(range.low + 1); std::isfinite(next)) {
    const bool is_held = next < 0x1p63;
    const int64_t low = is_held ? static_cast<int64_t>(next) : range.low;
    require(is_held && (low >= range.low ||
                        !__builtin_add_overflow(low, gap_at(range.low + 1), &range.low)),
            "random_: no {} lies between 'from' and 'to'", python_name(dtype));
  }
  if (const double last = rounded(range.high - 1);
      std::isfinite(last) && last < 0x1p63 && static_cast<int64_t>(last) >= range.high) {
    range.high = static_cast<int64_t>(last) - gap_at(range.high - 1);
  }
  require(range.low < range.high,
          "random_ expects 'from' casted to dtype to be less than 'to' casted to dtype, but got "
          "from={} >= to={}",
          range.low, range.high);
  return range;
}

void require_within(ScalarType dtype, const char* name, int64_t bound) {
  static constexpr std::array kNames{"bool", "unsigned char", "signed char", "short int",
                                     "int",  "long int",      "c10::Half"};
  const bool is_unsigned = dtype == kBool || dtype == kByte;
  if (Scalar(bound).fits(dtype) && (!is_unsigned || bound >= 0) && (dtype != kBool || bound <= 1)) {
    return;
  }
  fail("{} is out of bounds for {}", name, kNames.at(static_cast<size_t>(dtype)));
}

Tensor with_integers(Tensor result, Range range) {
  const ScalarType dtype = result.scalar_type();
  require(range.low < range.high,
          "random_ expects 'from' to be less than 'to', but got from={} >= to={}", range.low,
          range.high);
  require(!isComplexType(dtype),
          "check_random_bounds handles only integral, floating-point and boolean types");
  if (isFloatingType(dtype)) range = narrowed_for(dtype, range);
  require_within(dtype, "from", range.low);
  require_within(dtype, "to - 1", range.high - 1);

  const auto low = static_cast<uint64_t>(range.low);
  const uint64_t width = static_cast<uint64_t>(range.high) - low;
  const Reals reals(result);
  Draws draws;
  reals.write<int64_t>(0, reals.count, [&](int64_t* out, int64_t count) {
    if (width >= 1U << 28) {
      return draws.each<uint64_t>(count, [=](int64_t i, uint64_t bits) {
        out[i] = static_cast<int64_t>(low + bits % width);
      });
    }
    // The remainder is the fraction of bits / width, scaled up: two products, and no division.
    const uint64_t reciprocal = ~uint64_t{0} / width + 1;
    draws.each<uint32_t>(count, [=](int64_t i, uint32_t bits) {
      const uint64_t fraction = reciprocal * bits;
      out[i] =
          static_cast<int64_t>(low + static_cast<uint64_t>(__uint128_t{fraction} * width >> 64));
    });
  });
  return result;
}

/// Fisher and Yates's shuffle. Where one word would favour some positions too much, PyTorch takes
/// two, and works from the other end.
template <class T>
void shuffle(T* items, int64_t count) {
  Draws draws;
  const bool takes_one_word = count < std::numeric_limits<uint32_t>::max() / 20;
  const int64_t swaps = takes_one_word ? count - 1 : count;
  std::array<int64_t, kBatch> partners;
  for (int64_t first = 0; first < swaps; first += kBatch) {
    const int64_t batch = std::min(kBatch, swaps - first);
    // A batch's partners are fetched side by side, before any is needed.
    const auto choose = [&partners, items](int64_t i, int64_t partner) {
      partners[i] = partner;
      __builtin_prefetch(items + partner, 1);
    };
    if (takes_one_word) {
      draws.each<uint32_t>(batch, [=](int64_t i, uint32_t bits) {
        choose(i, first + i + bits % static_cast<uint32_t>(count - first - i));
      });
    } else {
      draws.each<uint64_t>(batch, [=](int64_t i, uint64_t bits) {
        choose(i, static_cast<int64_t>(bits % (first + i + 1)));
      });
    }
    for (int64_t i = 0; i < batch; ++i) std::swap(items[first + i], items[partners[i]]);
  }
}

}  // namespace

void manual_seed(uint64_t seed) { Draws().restart(static_cast<uint32_t>(seed)); }

Tensor rand(IntArrayRef size, TensorOptions options) { return with_uniform(empty(size, options)); }

Tensor randn(IntArrayRef size, TensorOptions options) { return with_normal(empty(size, options)); }

Tensor randint(int64_t high, IntArrayRef size, TensorOptions options) {
  return randint(0, high, size, options);
}

Tensor randint(int64_t low, int64_t high, IntArrayRef size, TensorOptions options) {
  return with_integers(empty(size, options.dtype_or(kLong)), {low, high});
}

Tensor randperm(int64_t n, TensorOptions options) {
  const ScalarType dtype = options.dtype_or(kLong);
  Tensor result = empty({n}, dtype);
  if (isIntegralType(dtype, false)) {
    // Throws if the last number does not fit.
    int64_t last = 0;
    Scalar(std::max<int64_t>(n - 1, 0)).store(dtype, &last);
  } else {
    require<NotImplementedError>(isFloatingType(dtype), "\"randperm\" not implemented for '{}'",
                                 dtype);
    const int digits = digits_of(dtype);
    if (const int64_t most = (int64_t{1} << digits) + 1; n > most) {
      fail("n cannot be greater than {} for {} type.",
           digits < 24 ? fmt::to_string(most) : fmt::format("2^{}+1", digits), dtype);
    }
  }
  int64_t next = 0;
  Reals(result).write<int64_t>(0, n, [&](int64_t* out, int64_t count) {
    std::iota(out, out + count, std::exchange(next, next + count));
  });
  kernels::dispatch_unit(dtype, [&]<int64_t Unit>(std::integral_constant<int64_t, Unit>) {
    struct Item {
      std::byte bytes[Unit];
    };
    shuffle(static_cast<Item*>(result.data_ptr()), n);
  });
  return result;
}

Tensor rand_like(const Tensor& self, TensorOptions options,
                 std::optional<MemoryFormat> memory_format) {
  return with_uniform(empty_like(self, options, memory_format));
}

Tensor randn_like(const Tensor& self, TensorOptions options,
                  std::optional<MemoryFormat> memory_format) {
  return with_normal(empty_like(self, options, memory_format));
}

Tensor randint_like(const Tensor& self, int64_t high, TensorOptions options,
                    std::optional<MemoryFormat> memory_format) {
  return randint_like(self, 0, high, options, memory_format);
}

Tensor randint_like(const Tensor& self, int64_t low, int64_t high, TensorOptions options,
                    std::optional<MemoryFormat> memory_format) {
  return with_integers(empty_like(self, options, memory_format), {low, high});
}

}  // namespace strided
