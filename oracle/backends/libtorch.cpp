#include "oracle/backends/libtorch.hpp"

#include <ATen/Parallel.h>
#include <ATen/ScalarOps.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/util/Logging.h>
#include <fmt/format.h>
#include <torch/version.h>

#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "oracle/backends/libtorch_budget.hpp"
#include "oracle/backends/libtorch_values.hpp"

namespace stridecheck {
namespace {

/// How a row of the op table reaches the dispatcher.
struct Binding {
  /// One argument of the schema: the row's parameter of that name, or else the schema's default.
  struct Slot {
    std::optional<size_t> param;
    c10::IValue fallback;
    c10::TypeKind kind;
    int32_t list_length;
  };

  Lowering lowering = nullptr;
  std::optional<c10::OperatorHandle> handle;
  std::vector<Slot> slots;
};

c10::TypeKind kind_if_given(const c10::Argument& argument) {
  const auto optional = argument.type()->cast<c10::OptionalType>();
  return (optional ? optional->getElementType() : argument.type())->kind();
}

Binding bind(const Op& op) {
  Binding binding{lowering_for(op)};
  if (binding.lowering) return binding;
  const size_t dot = op.overload.find('.');
  binding.handle = c10::Dispatcher::singleton().findSchema(
      {fmt::format("aten::{}", op.overload.substr(0, dot)),
       std::string(dot == std::string_view::npos ? "" : op.overload.substr(dot + 1))});
  if (!binding.handle) throw std::logic_error(fmt::format("LibTorch has no {}", op.overload));

  size_t bound = 0;
  for (const c10::Argument& argument : binding.handle->schema().arguments()) {
    const std::optional<size_t> param = op.find_param(argument.name());
    if (!param && !argument.default_value()) {
      throw std::logic_error(fmt::format("the row for {} lacks {}", op.overload, argument.name()));
    }
    bound += param.has_value();
    binding.slots.push_back({param, argument.default_value().value_or(c10::IValue()),
                             kind_if_given(argument), argument.N().value_or(1)});
  }
  if (bound != op.params.size()) {
    throw std::logic_error(fmt::format("the row for {} has an unknown parameter", op.overload));
  }
  return binding;
}

c10::IValue marshal(const Value& value, const Binding::Slot& slot, const TorchTensors& tensors) {
  const auto convert = Overloaded{
      [](None) { return c10::IValue(); },
      [&](Ref ref) { return c10::IValue(tensors[ref]); },
      [&](const Refs& refs) {
        c10::List<at::Tensor> list;
        for (const Ref ref : refs) list.push_back(tensors[ref]);
        return c10::IValue(std::move(list));
      },
      [&](int64_t integer) {
        if (slot.kind != c10::TypeKind::ListType) return c10::IValue(integer);
        return c10::IValue(Ints(slot.list_length, integer));
      },
      [&](const Number& number) {
        if (slot.kind != c10::TypeKind::TensorType) return c10::IValue(to_torch(number));
        // Python passes a number as a tensor that counts for less in type promotion.
        return c10::IValue(at::native::wrapped_scalar_tensor(to_torch(number)));
      },
      [](DType dtype) { return c10::IValue(to_torch(dtype)); },
      [](MemoryFormat format) { return c10::IValue(to_torch(format)); },
      [](const Subscript&) -> c10::IValue { throw std::logic_error("a subscript needs lowering"); },
      [](const Data&) -> c10::IValue { throw std::logic_error("nested lists need lowering"); },
      [](const auto& plain) { return c10::IValue(plain); }};
  return std::visit(convert, value);
}

/// The message as Python shows it: there, expand() names the older types differently.
std::string python_text(std::string message) {
  constexpr std::string_view kStart = "expand(CPU";
  const size_t end = message.find("Type{");
  const auto is = [&](const char* type) { return message.find(type) == kStart.size(); };
  if (message.starts_with(kStart) && !is("Bool") && !is("BFloat16") && !is("Complex")) {
    message.replace(end, 4, "Tensor").replace(0, kStart.size(), "expand(torch.");
  }
  return message;
}

const char* python_class(const c10::Error& error) {
  if (dynamic_cast<const c10::IndexError*>(&error)) return "IndexError";
  if (dynamic_cast<const c10::ValueError*>(&error)) return "ValueError";
  if (dynamic_cast<const c10::TypeError*>(&error)) return "TypeError";
  if (dynamic_cast<const c10::NotImplementedError*>(&error)) return "NotImplementedError";
  return "RuntimeError";
}

class LibTorchBackend final : public Backend {
 public:
  explicit LibTorchBackend(std::optional<size_t> budget)
      : budget_(budget), bindings_(all_ops().size()) {
    // oneDNN would keep the code for a thousand shapes of 16-bit product, near a gigabyte.
    setenv("LRU_CACHE_CAPACITY", "1", /*replace=*/0);
    setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0", /*replace=*/0);
    at::set_num_threads(1);
    // Backtraces are never compared, and taking one is most of what an error costs.
    c10::SetStackTraceFetcher([] { return std::string(); });
    seed_libtorch(kFirstSeed);
  }

  std::string name() const override { return "LibTorch " TORCH_VERSION; }

  Outcome call(int32_t index, const Step& step) override {
    std::optional<Binding>& binding = bindings_[step.op->index];
    if (!binding) binding = bind(*step.op);
    has_drawn_ |= step.op->is_random();
    std::vector<at::Tensor>& results = tensors_.start(index);
    stack_.clear();
    for (const Binding::Slot& slot : binding->slots) {
      // In Python, None asks for the schema's default, which for randint's dtype is not None.
      const bool is_given =
          slot.param && !std::holds_alternative<None>(step.arguments[*slot.param]);
      stack_.push_back(is_given ? marshal(step.arguments[*slot.param], slot, tensors_)
                                : slot.fallback);
    }
    try {
      const c10::WarningUtils::WarningHandlerGuard quiet(&no_warnings_);
      const AllocationBudget budget(budget_);
      if (binding->handle) {
        binding->handle->callBoxed(stack_);
      } else if (at::Tensor result = binding->lowering(step, tensors_); result.defined()) {
        stack_.emplace_back(std::move(result));
      }
    } catch (const OverBudget& request) {
      return Outcome::raised(std::string(kOverBudget), fmt::format("{} bytes", request.nbytes));
    } catch (const c10::Error& error) {
      return Outcome::raised(python_class(error), python_text(error.what_without_backtrace()));
    } catch (const std::invalid_argument&) {
      throw;
    } catch (const std::exception& error) {
      return Outcome::raised("RuntimeError", error.what());
    }
    return collect(results);
  }

  TensorInfo inspect(Ref ref) const override {
    const at::Tensor& tensor = tensors_[ref];
    // An int below -2^62 makes a tensor symbolic, after which it answers nothing.
    if (tensor.unsafeGetTensorImpl()->has_symbolic_sizes_strides()) return {.offset = -1};
    const c10::Storage& storage = tensor.storage();
    return {
        .dtype = *from_torch(tensor.scalar_type()),
        .sizes = tensor.sizes(),
        .strides = tensor.strides(),
        .offset = tensor.storage_offset(),
        .conj = tensor.is_conj(),
        .neg = tensor.is_neg(),
        .contiguity = {tensor.is_contiguous(), tensor.is_contiguous(at::MemoryFormat::ChannelsLast),
                       tensor.is_contiguous(at::MemoryFormat::ChannelsLast3d)},
        .identity = tensor.unsafeGetTensorImpl(),
        .storage_identity = storage.unsafeGetStorageImpl(),
        .storage = {static_cast<std::byte*>(storage.mutable_data()), storage.nbytes()}};
  }

  void release(Ref ref) override { tensors_.release(ref); }
  void reset() override {
    tensors_.clear();
    if (std::exchange(has_drawn_, false)) seed_libtorch(kFirstSeed);
  }

 private:
  /// Warnings depend on what the process did before, so they are neither compared nor shown.
  struct NoWarnings final : c10::WarningHandler {
    void process(const c10::Warning& /*warning*/) override {}
  };

  Outcome collect(std::vector<at::Tensor>& results) {
    Outcome outcome;
    for (c10::IValue& value : stack_) {
      if (value.isTensor()) {
        results.push_back(std::move(value).toTensor());
      } else if (value.isTensorList()) {
        results = value.toTensorVector();
      } else if (!value.isNone()) {
        outcome.number = from_torch(value.toScalar());
      }
    }
    stack_.clear();
    for (const at::Tensor& result : results) {
      if (from_torch(result.scalar_type())) continue;
      return Outcome::raised(std::string(kUnknownDType), c10::toString(result.scalar_type()));
    }
    outcome.tensors = static_cast<int32_t>(results.size());
    return outcome;
  }

  std::optional<size_t> budget_;
  std::vector<std::optional<Binding>> bindings_;
  TorchTensors tensors_;
  std::vector<c10::IValue> stack_;
  NoWarnings no_warnings_;
  /// Seeding takes as long as several views, so it is left out while nothing needs it.
  bool has_drawn_ = false;
};

bool aliases_an_operand(const c10::OperatorHandle& handle) {
  const auto is_view = [](const c10::Argument& result) {
    return result.alias_info() && !result.alias_info()->isWrite();
  };
  return std::ranges::any_of(handle.schema().returns(), is_view) ||
         handle.hasTag(at::Tag::inplace_view);
}

}  // namespace

std::unique_ptr<Backend> make_libtorch_backend(std::optional<size_t> budget) {
  return std::make_unique<LibTorchBackend>(budget);
}

std::vector<std::string> aten_aliasing_overloads() {
  constexpr std::string_view kNamespace = "aten::";
  std::vector<std::string> overloads;
  for (const c10::OperatorName& name : c10::Dispatcher::singleton().getAllOpNames()) {
    const auto handle = c10::Dispatcher::singleton().findSchema(name);
    if (!name.name.starts_with(kNamespace) || !handle || !aliases_an_operand(*handle)) continue;
    overloads.push_back(c10::toString(name).substr(kNamespace.size()));
  }
  std::ranges::sort(overloads);
  return overloads;
}

}  // namespace stridecheck
