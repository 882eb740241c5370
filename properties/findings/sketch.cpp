#include "properties/findings/sketch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "oracle/program/elements.hpp"

namespace stridecheck {
namespace {

constexpr int64_t kLongestRow = 32;

/// All of a small tensor. Of a large one, a little along as many of the last dims as will fit.
Ints corner_of(const TensorState& tensor) {
  const auto long_dims = std::ranges::count_if(tensor.sizes, [](int64_t size) { return size > 1; });
  int64_t side = kLongestRow;
  if (tensor.numel() > kMostElementsDrawn && long_dims > 1) side = long_dims == 2 ? 8 : 4;
  Ints corner = tensor.sizes;
  int64_t room = kMostElementsDrawn;
  for (size_t d = corner.size(); d-- > 0;) {
    corner[d] = std::clamp<int64_t>(corner[d], 0, std::min(side, room));
    room /= std::max<int64_t>(corner[d], 1);
  }
  return corner;
}

/// The fewest digits that tell a value from its neighbours in `dtype`.
std::string short_text(const Number& value, DType dtype) {
  const auto real = [&](double part) {
    const bool is_double = dtype == DType::kFloat64 || dtype == DType::kComplex128;
    return is_double ? fmt::to_string(part) : fmt::to_string(static_cast<float>(part));
  };
  return std::visit(Overloaded{[](bool flag) -> std::string { return flag ? "True" : "False"; },
                               [](int64_t whole) { return fmt::to_string(whole); }, real,
                               [&](std::complex<double> number) {
                                 const std::string imaginary = real(number.imag());
                                 return fmt::format("{}{}{}j", real(number.real()),
                                                    imaginary.starts_with('-') ? "" : "+",
                                                    imaginary);
                               }},
                    value);
}

/// Where the corner's elements are in `tensor.memory`.
Ints corner_cells(const TensorState& tensor, const Ints& corner) {
  if (!tensor.packed) return cells_of(corner, tensor.strides, tensor.offset);
  Ints strides(corner.size(), 1);
  for (size_t d = corner.size(); d-- > 1;) strides[d - 1] = strides[d] * tensor.sizes[d];
  return cells_of(corner, strides, 0);
}

}  // namespace

TensorSketch sketch_of(const TensorState& tensor, std::string name, std::string storage) {
  TensorSketch sketch{.name = std::move(name),
                      .dtype = std::string(name_of(tensor.dtype)),
                      .sizes = tensor.sizes,
                      .strides = tensor.strides,
                      .offset = tensor.offset,
                      .storage = std::move(storage),
                      .storage_cells = tensor.storage_bytes / element_size(tensor.dtype),
                      .corner = corner_of(tensor)};
  if (!tensor.memory || tensor.numel() == 0 || !is_readable(tensor)) return sketch;
  for (const int64_t cell : corner_cells(tensor, sketch.corner)) {
    sketch.values.push_back(short_text(value_in(tensor, cell), tensor.dtype));
  }
  return sketch;
}

}  // namespace stridecheck
