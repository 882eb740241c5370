#include "oracle/backends/engine.hpp"

#include <utility>
#include <vector>

#include "oracle/backends/engine_values.hpp"
#include "oracle/program/table/rows.hpp"

namespace stridecheck {
namespace {

using Binding = void (*)(EngineCall&, const std::vector<Value>&);

/// Turns each row of the op table into a function that makes the row's C++ call.
struct Bindings {
  std::vector<Binding> by_op;

  template <class CppCall, class... Types>
  static void run(EngineCall& call, const std::vector<Value>& arguments) {
    [&]<size_t... Position>(std::index_sequence<Position...>) {
      const auto invoke = [&]() -> decltype(auto) {
        return CppCall{}(call.argument(arguments[Position], std::type_identity<Types>{})...);
      };
      if constexpr (std::is_void_v<decltype(invoke())>) {
        invoke();
      } else {
        call.keep(invoke());
      }
    }(std::index_sequence_for<Types...>{});
  }

  template <class CppCall, class... Types>
  void add(CppCall /*call*/, std::string_view /*overload*/, const Traits& /*traits*/,
           const table::Typed<Types>&... /*params*/) {
    append(&run<CppCall, Types...>);
  }
  [[gnu::noinline]] void append(Binding binding) { by_op.push_back(binding); }
};

class EngineBackend final : public Backend {
 public:
  EngineBackend() {
    table::all_rows(bindings_);
    strided::manual_seed(kFirstSeed);
  }

  std::string name() const override { return "strided " STRIDED_VERSION; }

  Outcome call(int32_t index, const Step& step) override {
    std::vector<strided::Tensor>& results = tensors_.start(index);
    EngineCall call(tensors_, results);
    try {
      bindings_.by_op[step.op->index](call, step.arguments);
    } catch (const strided::Error& error) {
      return Outcome::raised(error.kind(), error.what());
    }
    if (step.op->returns == Returns::kNothing) results.clear();
    return {.tensors = static_cast<int32_t>(results.size()), .number = call.number()};
  }

  TensorInfo inspect(Ref ref) const override {
    const strided::Tensor& tensor = tensors_[ref];
    const strided::Storage& storage = tensor.storage();
    return {.dtype = checker_dtype(tensor.scalar_type()),
            .sizes = tensor.sizes(),
            .strides = tensor.strides(),
            .offset = tensor.storage_offset(),
            .conj = tensor.is_conj(),
            .neg = tensor.is_neg(),
            .contiguity = {tensor.is_contiguous(),
                           tensor.is_contiguous(strided::MemoryFormat::ChannelsLast),
                           tensor.is_contiguous(strided::MemoryFormat::ChannelsLast3d)},
            .identity = tensor.identity(),
            .storage_identity = storage.identity(),
            .storage = {static_cast<std::byte*>(storage.mutable_data()), storage.nbytes()}};
  }

  void release(Ref ref) override { tensors_.release(ref); }
  void reset() override {
    tensors_.clear();
    strided::manual_seed(kFirstSeed);
  }

 private:
  Bindings bindings_;
  Results<strided::Tensor> tensors_;
};

}  // namespace

std::unique_ptr<Backend> make_engine_backend() { return std::make_unique<EngineBackend>(); }

}  // namespace stridecheck
