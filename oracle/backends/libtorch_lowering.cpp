#include <ATen/CPUGeneratorImpl.h>
#include <ATen/TensorIndexing.h>
#include <ATen/ops/empty.h>
#include <c10/util/TypeCast.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "oracle/backends/libtorch_values.hpp"

namespace stridecheck {
namespace {

using at::indexing::TensorIndex;

at::ScalarType inferred_dtype(const Data& data) {
  if (data.items.empty()) return at::kFloat;
  size_t widest = 0;
  for (const Number& item : data.items) widest = std::max(widest, item.index());
  return std::array{at::kBool, at::kLong, at::kFloat, at::kComplexFloat}[widest];
}

/// Python's binding converts each number itself, with LibTorch's checked and unchecked casts.
template <class T>
void store_items(const Data& data, const at::Tensor& tensor) {
  const std::string dtype_name(name_of(*from_torch(tensor.scalar_type())));
  T* out = tensor.data_ptr<T>();
  for (const Number& item : data.items) {
    const at::Scalar number = to_torch(item);
    if constexpr (std::is_same_v<T, bool>) {
      *out++ = number.toBool();
    } else if constexpr (std::is_integral_v<T>) {
      TORCH_CHECK_TYPE(!number.isComplex(), "'complex' object cannot be interpreted as an integer");
      *out++ = number.isFloatingPoint()
                   ? c10::checked_convert<T>(number.toDouble(), dtype_name.c_str())
                   : c10::checked_convert<T>(number.toLong(), dtype_name.c_str());
    } else if constexpr (c10::is_complex<T>::value) {
      *out++ = static_cast<T>(number.toComplexDouble());
    } else {
      TORCH_CHECK_TYPE(!number.isComplex(), "must be real number, not complex");
      *out++ = c10::convert<T>(number.toDouble());
    }
  }
}

at::Tensor tensor_from(const Data& data, at::ScalarType dtype) {
  at::Tensor tensor = at::empty(data.sizes, dtype);
  static constexpr std::array kStores{store_items<bool>,
                                      store_items<uint8_t>,
                                      store_items<int8_t>,
                                      store_items<int16_t>,
                                      store_items<int32_t>,
                                      store_items<int64_t>,
                                      store_items<at::Half>,
                                      store_items<at::BFloat16>,
                                      store_items<float>,
                                      store_items<double>,
                                      store_items<c10::complex<float>>,
                                      store_items<c10::complex<double>>};
  kStores[static_cast<size_t>(*from_torch(dtype))](data, tensor);
  return tensor;
}

at::Tensor lower_tensor(const Step& step, const TorchTensors& /*tensors*/) {
  const Data& data = *step.find<Data>("data");
  const auto* dtype = step.find<DType>("dtype");
  return tensor_from(data, dtype ? to_torch(*dtype) : inferred_dtype(data));
}

std::vector<TensorIndex> torch_indices(const Subscript& subscript) {
  const auto bound = [](std::optional<int64_t> value) { return std::optional<c10::SymInt>(value); };
  const auto convert = Overloaded{
      [](None) -> TensorIndex { return at::indexing::None; },
      [](Ellipsis) -> TensorIndex { return at::indexing::Ellipsis; },
      [](int64_t index) -> TensorIndex { return c10::SymInt(index); },
      [&](const Slice& slice) -> TensorIndex {
        return at::indexing::Slice(bound(slice.start), bound(slice.stop),
                                   bound(slice.step == 0 ? -1 : slice.step));
      },
      [](const auto&) -> TensorIndex {
        throw std::invalid_argument("a subscript may hold only ints, slices, None and ...");
      }};
  std::vector<TensorIndex> indices;
  indices.reserve(subscript.size());
  for (const Index& index : subscript) indices.push_back(std::visit(convert, index));
  return indices;
}

/// C++ refuses a step of 0 when the Slice is built, but Python only on reaching it. So it goes in
/// as -1, which is refused at that same point, and only then is the real Slice built.
template <class Access>
at::Tensor with_indices(const Step& step, Access access) {
  const Subscript& subscript = *step.find<Subscript>("indices");
  try {
    return access(torch_indices(subscript));
  } catch (const c10::ValueError&) {
    for (const Index& index : subscript) {
      const auto* slice = std::get_if<Slice>(&index);
      if (!slice || slice->step.value_or(1) > 0) continue;
      [[maybe_unused]] const at::indexing::Slice real({}, {}, c10::SymInt(*slice->step));
      break;
    }
    throw;
  }
}

at::Tensor lower_getitem(const Step& step, const TorchTensors& tensors) {
  return with_indices(step, [&](const std::vector<TensorIndex>& indices) {
    return at::indexing::get_item(tensors[*step.find<Ref>("self")], indices);
  });
}

at::Tensor lower_setitem(const Step& step, const TorchTensors& tensors) {
  const at::Tensor& self = tensors[*step.find<Ref>("self")];
  const auto* number = step.find<Number>("value");
  const at::Tensor value =
      number ? at::indexing::scalarToTensor(to_torch(*number), self.options(), self.device())
             : tensors[*step.find<Ref>("value")];
  return with_indices(step, [&](const std::vector<TensorIndex>& indices) {
    at::indexing::set_item(self, indices, value);
    return at::Tensor();
  });
}

at::Tensor lower_manual_seed(const Step& step, const TorchTensors& /*tensors*/) {
  seed_libtorch(*step.find<int64_t>("seed"));
  return {};
}

}  // namespace

void seed_libtorch(uint64_t seed) {
  at::Generator generator = at::detail::getDefaultCPUGenerator();
  generator.set_current_seed(seed);
}

Lowering lowering_for(const Op& op) {
  if (op.name == "tensor") return lower_tensor;
  if (op.name == "manual_seed") return lower_manual_seed;
  if (op.name == "getitem") return lower_getitem;
  if (op.name == "setitem") return lower_setitem;
  return cast_lowering_for(op);
}

}  // namespace stridecheck
