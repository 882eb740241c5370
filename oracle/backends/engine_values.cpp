#include "oracle/backends/engine_values.hpp"

#include <utility>

#include "oracle/program/subscript.hpp"

namespace stridecheck {

using strided::Tensor;
using strided::indexing::TensorIndex;

void EngineCall::keep(const Tensor& tensor) { results_.push_back(tensor); }

void EngineCall::keep(std::vector<Tensor>&& tensors) { results_ = std::move(tensors); }

void EngineCall::keep(const std::tuple<Tensor, Tensor>& pair) {
  results_ = {std::get<0>(pair), std::get<1>(pair)};
}

void EngineCall::keep(const strided::Scalar& scalar) {
  number_ = scalar.visit([](auto value) { return Number(value); });
}

strided::ScalarType EngineCall::convert(DType dtype) {
  return static_cast<strided::ScalarType>(dtype);
}

strided::MemoryFormat EngineCall::convert(MemoryFormat format) {
  return static_cast<strided::MemoryFormat>(format);
}

strided::Scalar EngineCall::convert(const Number& number) {
  return std::visit([](auto value) { return strided::Scalar(value); }, number);
}

strided::Literal EngineCall::convert(const Data& data) {
  std::vector<strided::Scalar> items;
  items.reserve(data.items.size());
  for (const Number& item : data.items) items.push_back(convert(item));
  return strided::Literal::shaped(data.sizes, std::move(items));
}

const Tensor& EngineCall::convert(Ref ref) const { return tensors_[ref]; }

std::vector<Tensor> EngineCall::convert(const Refs& refs) const {
  std::vector<Tensor> tensors;
  tensors.reserve(refs.size());
  for (const Ref ref : refs) tensors.push_back(tensors_[ref]);
  return tensors;
}

std::vector<TensorIndex> EngineCall::convert(const Subscript& subscript) const {
  const auto convert_index =
      Overloaded{[](None) -> TensorIndex { return strided::indexing::None; },
                 [](Ellipsis) -> TensorIndex { return strided::indexing::Ellipsis; },
                 [](int64_t index) -> TensorIndex { return index; },
                 [](const Slice& slice) -> TensorIndex {
                   return strided::indexing::Slice(slice.start, slice.stop, slice.step);
                 },
                 [](bool flag) -> TensorIndex { return flag; },
                 [&](Ref ref) -> TensorIndex { return tensors_[ref]; },
                 [](const Data& list) -> TensorIndex {
                   return strided::tensor(convert(list), convert(index_dtype(list)));
                 }};
  std::vector<TensorIndex> indices;
  indices.reserve(subscript.size());
  for (const Index& index : subscript) indices.push_back(std::visit(convert_index, index));
  return indices;
}

}  // namespace stridecheck
