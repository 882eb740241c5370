#include <ATen/CPUGeneratorImpl.h>
#include <ATen/TensorIndexing.h>
#include <ATen/ops/empty.h>
#include <c10/util/TypeCast.h>

#include <string>
#include <vector>

#include "oracle/backends/libtorch_values.hpp"
#include "oracle/program/subscript.hpp"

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

/// A subscript as Python's binding runs it, one index after another.
class PythonSubscript {
 public:
  PythonSubscript(const Step& step, const TorchTensors& tensors)
      : self_(tensors[*step.find<Ref>("self")]), subscript_(*step.find<Subscript>("indices")) {
    for (const Index& index : subscript_) {
      const auto* ref = std::get_if<Ref>(&index);
      const auto* list = std::get_if<Data>(&index);
      tensors_.push_back(ref ? tensors[*ref] : at::Tensor());
      if (list) tensors_.back() = tensor_from(*list, to_torch(index_dtype(*list)));
    }
  }

  at::Tensor get() const {
    if (is_simple()) return at::indexing::get_item(self_, {item(0)});
    std::vector<at::Tensor> picks;
    const at::Tensor view = apply_views(picks);
    if (!picks.empty()) return at::indexing::dispatch_index(view, std::move(picks));
    return view.is_same(self_) ? view.alias() : view;
  }

  void set(const at::Tensor& value) const {
    if (is_simple()) return at::indexing::set_item(self_, {item(0)}, value);
    std::vector<at::Tensor> picks;
    at::Tensor view = apply_views(picks);
    if (picks.empty()) return at::indexing::copy_to(view, value);
    const c10::SymIntArrayRef sizes = at::indexing::slicePrefix1sSize(value.sym_sizes());
    at::indexing::dispatch_index_put_(
        view, std::move(picks), sizes == value.sym_sizes() ? value : value.view_symint(sizes));
  }

 private:
  bool is_simple() const { return subscript_.size() == 1 && !tensors_[0].defined(); }

  /// Made only once it is reached, as that is when Python refuses a step of 0.
  TensorIndex item(size_t position) const {
    const auto bound = [](std::optional<int64_t> at) { return std::optional<c10::SymInt>(at); };
    return std::visit(Overloaded{[](None) -> TensorIndex { return at::indexing::None; },
                                 [](Ellipsis) -> TensorIndex { return at::indexing::Ellipsis; },
                                 [](int64_t index) -> TensorIndex { return c10::SymInt(index); },
                                 [](bool flag) -> TensorIndex { return flag; },
                                 [&](const Slice& slice) -> TensorIndex {
                                   return at::indexing::Slice(bound(slice.start), bound(slice.stop),
                                                              bound(slice.step));
                                 },
                                 [&](const auto&) -> TensorIndex { return tensors_[position]; }},
                      subscript_[position]);
  }

  /// Unlike C++, Python counts a list as one dim, even if it is a mask of several.
  int64_t specified_dims() const {
    int64_t count = 0;
    for (size_t position = 0; position < subscript_.size(); ++position) {
      const Index& index = subscript_[position];
      count += std::holds_alternative<Ref>(index)
                   ? at::indexing::impl::count_specified_dimensions({item(position)})
                   : std::holds_alternative<int64_t>(index) ||
                         std::holds_alternative<Slice>(index) ||
                         std::holds_alternative<Data>(index);
    }
    return count;
  }

  at::Tensor apply_views(std::vector<at::Tensor>& picks) const {
    int64_t specified = specified_dims();
    TORCH_CHECK_INDEX(specified <= self_.dim(), "too many indices for tensor of dimension ",
                      self_.dim());
    at::Tensor view = self_;
    int64_t dim = 0;
    for (int64_t position = 0; position < std::ssize(subscript_); ++position) {
      view = at::indexing::handleDimInMultiDimIndexing(
          view, self_, item(position), &dim, &specified, position, picks,
          /*disable_slice_optimization=*/false, self_.device(), view.sym_sizes());
    }
    return view;
  }

  const at::Tensor& self_;
  const Subscript& subscript_;
  /// For each index: its tensor if it is a tensor or a list, and otherwise none.
  std::vector<at::Tensor> tensors_;
};

at::Tensor lower_getitem(const Step& step, const TorchTensors& tensors) {
  return PythonSubscript(step, tensors).get();
}

at::Tensor lower_setitem(const Step& step, const TorchTensors& tensors) {
  const PythonSubscript subscript(step, tensors);
  const at::Tensor& self = tensors[*step.find<Ref>("self")];
  const auto* number = step.find<Number>("value");
  subscript.set(number
                    ? at::indexing::scalarToTensor(to_torch(*number), self.options(), self.device())
                    : tensors[*step.find<Ref>("value")]);
  return {};
}

/// Its list is one of optional tensors, which no other op takes.
at::Tensor lower_index_put(const Step& step, const TorchTensors& tensors) {
  c10::List<std::optional<at::Tensor>> indices;
  for (const Ref ref : *step.find<Refs>("indices")) indices.push_back(tensors[ref]);
  const at::Tensor& self = tensors[*step.find<Ref>("self")];
  const at::Tensor& values = tensors[*step.find<Ref>("values")];
  const bool accumulate = *step.find<bool>("accumulate");
  return step.op->effect == Effect::kWrite ? self.index_put_(indices, values, accumulate)
                                           : self.index_put(indices, values, accumulate);
}

/// Python's binding checks the dtypes; ATen's operator would reinterpret the source's bytes.
at::Tensor lower_set(const Step& step, const TorchTensors& tensors) {
  const at::Tensor& self = tensors[*step.find<Ref>("self")];
  const at::Tensor& source = tensors[*step.find<Ref>("source")];
  TORCH_CHECK(source.dtype() == self.dtype(), "Could not set tensor of type ", source.dtype(),
              " to a tensor of type ", self.dtype());
  return self.set_(source);
}

/// Python's method makes this check itself, and so ahead of ATen's others.
at::Tensor lower_unflatten(const Step& step, const TorchTensors& tensors) {
  const Ints& sizes = *step.find<Ints>("sizes");
  TORCH_CHECK(!sizes.empty(), "unflatten: sizes must be non-empty");
  return tensors[*step.find<Ref>("self")].unflatten(*step.find<int64_t>("dim"), sizes);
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
  if (op.name == "unflatten") return lower_unflatten;
  if (op.name == "getitem") return lower_getitem;
  if (op.name == "setitem") return lower_setitem;
  if (op.name == "index_put" || op.name == "index_put_") return lower_index_put;
  if (op.overload == "set_.source_Tensor") return lower_set;
  return cast_lowering_for(op);
}

}  // namespace stridecheck
