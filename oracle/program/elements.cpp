#include "oracle/program/elements.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

namespace stridecheck {
namespace {

template <class T>
T load(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

double from_float16(uint16_t bits) {
  const int exponent = (bits >> 10) & 0x1f;
  const int fraction = bits & 0x3ff;
  double magnitude = fraction * 0x1p-24;
  if (exponent == 0x1f) {
    magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  } else if (exponent > 0) {
    magnitude = (fraction + 0x400) * 0x1p-25 * (1U << exponent);
  }
  return bits >> 15 ? -magnitude : magnitude;
}

Ints memory_strides(const TensorState& state) {
  if (!state.packed) return state.strides;
  Ints strides(state.sizes.size(), 1);
  if (state.numel() == 0) return strides;
  std::exclusive_scan(state.sizes.rbegin(), state.sizes.rend(), strides.rbegin(), int64_t{1},
                      std::multiplies());
  return strides;
}

Ints broadcast_strides(const TensorState& state, const Ints& sizes) {
  const Ints own = memory_strides(state);
  Ints strides(sizes.size());
  for (size_t back = 1; back <= std::min(own.size(), sizes.size()); ++back) {
    if (state.sizes[own.size() - back] != 1) strides[sizes.size() - back] = own[own.size() - back];
  }
  return strides;
}

Ints listed(CellWalk walk) {
  Ints cells(walk.left());
  for (int64_t& cell : cells) cell = walk.next();
  return cells;
}

bool identical(double first, double second) {
  return std::bit_cast<uint64_t>(first) == std::bit_cast<uint64_t>(second) ||
         (std::isnan(first) && std::isnan(second));
}

}  // namespace

bool lies_within(std::span<const int64_t> sizes, std::span<const int64_t> strides, int64_t offset,
                 DType dtype, int64_t nbytes) {
  if (sizes.size() != strides.size() || offset < 0) return false;
  __int128_t last = offset;
  bool is_empty = false;
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (sizes[d] < 0 || strides[d] < 0) return false;
    is_empty = is_empty || sizes[d] == 0;
    last = std::min<__int128_t>(last + __int128_t{sizes[d] - 1} * strides[d], nbytes);
  }
  return is_empty || (last + 1) * element_size(dtype) <= nbytes;
}

bool is_readable(const TensorState& state) {
  if (!state.memory) return false;
  const int64_t nbytes = std::ssize(*state.memory);
  if (state.packed) return __int128_t{state.numel()} * element_size(state.dtype) == nbytes;
  return lies_within(state.sizes, state.strides, state.offset, state.dtype, nbytes);
}

bool may_overlap_itself(const TensorState& tensor) {
  std::vector<std::pair<__int128_t, int64_t>> dims;
  for (size_t d = 0; d < std::min(tensor.sizes.size(), tensor.strides.size()); ++d) {
    const __int128_t stride = tensor.strides[d];
    if (tensor.sizes[d] > 1) dims.emplace_back(std::max(stride, -stride), tensor.sizes[d]);
  }
  std::ranges::sort(dims);
  __int128_t reach = 0;
  for (const auto& [stride, size] : dims) {
    if (stride <= reach) return true;
    reach += stride * (size - 1);
  }
  return false;
}

CellWalk::CellWalk(std::span<const int64_t> sizes, std::span<const int64_t> strides, int64_t offset)
    : cell_(offset), left_(std::ranges::count(sizes, 0) > 0 ? 0 : 1) {
  for (size_t d = sizes.size(); d-- > 0; left_ *= sizes[d]) {
    if (sizes[d] > 1) dims_.push_back({sizes[d], strides[d]});
  }
}

CellWalk::CellWalk(const TensorState& state, const Ints& sizes)
    : CellWalk(sizes, broadcast_strides(state, sizes), state.packed ? 0 : state.offset) {}

Ints cells_of(std::span<const int64_t> sizes, std::span<const int64_t> strides, int64_t offset) {
  return listed({sizes, strides, offset});
}

Ints cells_of(const TensorState& state) { return listed(CellWalk(state)); }

Ints cells_of(const TensorState& state, const Ints& sizes) { return listed({state, sizes}); }

Number decode(DType dtype, const std::byte* element) {
  // clang-format off
  switch (dtype) {
    case DType::kBool: return load<uint8_t>(element) != 0;
    case DType::kUInt8: return int64_t{load<uint8_t>(element)};
    case DType::kInt8: return int64_t{load<int8_t>(element)};
    case DType::kInt16: return int64_t{load<int16_t>(element)};
    case DType::kInt32: return int64_t{load<int32_t>(element)};
    case DType::kInt64: return load<int64_t>(element);
    case DType::kFloat16: return from_float16(load<uint16_t>(element));
    case DType::kBFloat16: return double{std::bit_cast<float>(uint32_t{load<uint16_t>(element)} << 16)};
    case DType::kFloat32: return double{load<float>(element)};
    case DType::kFloat64: return load<double>(element);
    case DType::kComplex64: return std::complex<double>(load<std::complex<float>>(element));
    case DType::kComplex128: break;
  }
  // clang-format on
  return load<std::complex<double>>(element);
}

Number value_in(const TensorState& state, int64_t cell) {
  Number value = decode(state.dtype, element_in(state, cell).data());
  if (state.packed) return value;
  if (auto* complex = std::get_if<std::complex<double>>(&value)) {
    if (state.conj) *complex = std::conj(*complex);
    if (state.neg) *complex = -*complex;
  } else if (auto* real = std::get_if<double>(&value); real && state.neg) {
    *real = -*real;
  }
  return value;
}

std::vector<Number> values_of(const TensorState& state) { return values_of(state, state.sizes); }

std::vector<Number> values_of(const TensorState& state, const Ints& sizes) {
  CellWalk cells(state, sizes);
  std::vector<Number> values;
  values.reserve(cells.left());
  while (cells.left() > 0) values.push_back(value_in(state, cells.next()));
  return values;
}

bool broadcasts_to(const Ints& from, const Ints& to) {
  return from.size() <= to.size() &&
         std::equal(from.rbegin(), from.rend(), to.rbegin(),
                    [](int64_t given, int64_t wanted) { return given == wanted || given == 1; });
}

std::complex<double> as_complex(const Number& number) {
  return std::visit(
      Overloaded{[](std::complex<double> value) { return value; },
                 [](auto value) { return std::complex<double>(static_cast<double>(value)); }},
      number);
}

bool identical(const Number& first, const Number& second) {
  if (first.index() != second.index()) return false;
  if (std::holds_alternative<int64_t>(first)) return first == second;
  const std::complex<double> a = as_complex(first);
  const std::complex<double> b = as_complex(second);
  return identical(a.real(), b.real()) && identical(a.imag(), b.imag());
}

}  // namespace stridecheck
