// Checks xtensor against PyTorch, with each op spelt as someone porting from PyTorch would.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <stridecheck/conformance.hpp>
#include <string>
#include <vector>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xstrided_view.hpp>

namespace {

using namespace stridecheck;
using Sizes = std::vector<size_t>;

/// xtensor's views are types, and a program's are chosen as it runs. So each view is made by
/// xtensor, read back into this form, and handed to xtensor again as a strided_view.
struct Tensor {
  std::shared_ptr<xt::xarray<double>> storage;
  Ints sizes;
  Ints strides;
  int64_t offset = 0;

  auto view() const {
    return xt::strided_view(*storage, Sizes(sizes.begin(), sizes.end()), Ints(strides), offset,
                            xt::layout_type::dynamic);
  }

  template <class View>
  Tensor viewed(const View& made) const {
    if (made.strides().size() != made.dimension())
      throw std::logic_error("the view has not one stride for each axis");
    return {storage,
            {made.shape().begin(), made.shape().end()},
            {made.strides().begin(), made.strides().end()},
            static_cast<int64_t>(made.data_offset())};
  }
};

Tensor evaluated(xt::xarray<double> array) {
  const Tensor owner{std::make_shared<xt::xarray<double>>(std::move(array))};
  return owner.viewed(*owner.storage);
}

/// For a call that xtensor has no way to make.
struct Declined {};

/// A step's arguments, as xtensor takes them.
struct Call {
  const Step& step;
  const Results<Tensor>& tensors;

  template <class T>
  const T& get(const char* name) const {
    if (const T* argument = step.find<T>(name)) return *argument;
    throw Declined();
  }
  const Tensor& tensor(const char* name = "self") const { return tensors[get<Ref>(name)]; }
  auto array(const char* name = "self") const { return tensor(name).view(); }

  /// xtensor counts axes from 0 only, and trusts its caller with them.
  size_t axis(int64_t dim, int64_t extra = 0) const {
    const int64_t rank = std::ssize(tensor().sizes) + extra;
    if (rank == 0) throw Declined();
    if (dim < -rank || dim >= rank) throw std::out_of_range("no such axis");
    return (dim + rank) % rank;
  }
  size_t axis(const char* name) const { return axis(get<int64_t>(name)); }
};

double real(const Number& number) {
  return std::visit(Overloaded{[](std::complex<double>) -> double { throw Declined(); },
                               [](auto value) { return static_cast<double>(value); }},
                    number);
}

Tensor from_lists(const Call& call) {
  const auto& data = call.get<Data>("data");
  auto array = xt::xarray<double>::from_shape(data.sizes);
  std::ranges::transform(data.items, array.data(), real);
  return evaluated(std::move(array));
}

Tensor permute(const Call& call) {
  Sizes axes;
  for (const int64_t dim : call.get<Ints>("dims")) axes.push_back(call.axis(dim));
  return call.tensor().viewed(xt::transpose(call.array(), axes, xt::check_policy::full()));
}

Tensor subscript(const Call& call) {
  xt::xstrided_slice_vector slices;
  int64_t axis = 0;
  for (const Index& index : call.get<Subscript>("indices")) {
    const auto* slice = std::get_if<Slice>(&index);
    if (!slice || slice->step.value_or(1) < 1 || slice->step.value_or(1) > INT32_MAX)
      throw Declined();
    const int64_t size = call.tensor().sizes[call.axis(axis++)];
    slices.emplace_back(
        xt::range(slice->start.value_or(0), slice->stop.value_or(size), slice->step.value_or(1)));
  }
  return call.tensor().viewed(xt::strided_view(call.array(), slices));
}

Tensor flip(const Call& call) {
  const Ints& dims = call.get<Ints>("dims");
  if (dims.size() != 1) throw Declined();
  return evaluated(xt::flip(call.array(), call.axis(dims[0])));
}

Tensor cumsum(const Call& call) {
  if (call.step.find<DType>("dtype")) throw Declined();
  return evaluated(xt::cumsum(call.array(), static_cast<ptrdiff_t>(call.axis("dim"))));
}

/// By ATen's overload, as `stridecheck ops --markdown` lists them.
const std::map<std::string_view, Tensor (*)(const Call&)> kCalls{
    {"tensor", from_lists},
    {"permute", permute},
    {"getitem", subscript},
    {"squeeze", [](const Call& call) { return call.tensor().viewed(xt::squeeze(call.array())); }},
    {"unsqueeze",
     [](const Call& call) {
       return call.tensor().viewed(
           xt::expand_dims(call.array(), call.axis(call.get<int64_t>("dim"), 1)));
     }},
    {"atleast_3d",
     [](const Call& call) { return call.tensor().viewed(xt::atleast_3d(call.array())); }},
    {"flip", flip},
    {"cumsum", cumsum},
    {"sign", [](const Call& call) { return evaluated(xt::sign(call.array())); }},
    {"round", [](const Call& call) { return evaluated(xt::round(call.array())); }},
    {"maximum",
     [](const Call& call) { return evaluated(xt::maximum(call.array(), call.array("other"))); }},
};

class Xtensor final : public Backend {
 public:
  std::string name() const override {
    return "xtensor " + std::to_string(XTENSOR_VERSION_MAJOR) + '.' +
           std::to_string(XTENSOR_VERSION_MINOR);
  }

  Outcome call(int32_t index, const Step& step) override {
    std::vector<Tensor>& results = tensors_.start(index);
    try {
      results.push_back(kCalls.at(step.op->overload)({step, tensors_}));
    } catch (const Declined&) {
      return Outcome::raised(std::string(kUnsupported), "");
    } catch (const std::exception& error) {
      return Outcome::raised("RuntimeError", error.what());
    }
    return {.tensors = 1};
  }

  TensorInfo inspect(Ref ref) const override {
    const Tensor& tensor = tensors_[ref];
    return {.dtype = DType::kFloat64,
            .sizes = tensor.sizes,
            .strides = tensor.strides,
            .offset = tensor.offset,
            .identity = &tensor,
            .storage_identity = tensor.storage.get(),
            .storage =
                std::as_writable_bytes(std::span(tensor.storage->data(), tensor.storage->size()))};
  }

  void release(Ref ref) override { tensors_.release(ref); }
  void reset() override { tensors_.clear(); }

 private:
  Results<Tensor> tensors_;
};

Declaration what_xtensor_has() {
  Declaration declaration{.ops = Declaration::Names(),
                          .dtypes = Declaration::Names{"float64"},
                          .facets = {{"outcome", "shape", "values", "strides", "offset"}}};
  for (const Op& op : all_ops()) {
    if (kCalls.contains(op.overload)) {
      declaration.ops->emplace(op.name);
    } else {
      declaration.except.emplace(op.overload);
    }
  }
  return declaration;
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  register_conformance_tests(
      {.name = "Xtensor",
       .make_backend = [] { return std::make_unique<Xtensor>(); },
       .declaration = what_xtensor_has(),
       .known = KNOWN_FILE,
       .update_known = argc > 1 && argv[1] == std::string("--update-known")});
  return RUN_ALL_TESTS();
}
