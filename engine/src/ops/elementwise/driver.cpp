#include "ops/elementwise/driver.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <complex>
#include <cstring>
#include <forward_list>
#include <span>

#include "core/convert.hpp"
#include "core/require.hpp"
#include "kernels/map.hpp"
#include "kernels/short_run.hpp"
#include "layout/broadcast.hpp"
#include "layout/dense.hpp"
#include "layout/elementwise.hpp"
#include "layout/extent.hpp"
#include "ops/shared.hpp"
#include "strided/promotion.hpp"

namespace strided::elementwise {
namespace {

constexpr size_t kMostInputs = kernels::kMostOperands - 1;

/// PyTorch works on a copy of such a tensor, with the bit resolved.
bool is_flipped(const Tensor& tensor) { return tensor.is_conj() || tensor.is_neg(); }

kernels::Flips flips_of(const Tensor& tensor) { return {tensor.is_conj(), tensor.is_neg()}; }

using Element = std::array<std::byte, sizeof(std::complex<double>)>;

/// As `data_ptr`, for a tensor that is known to have elements.
std::byte* start_of(const Tensor& tensor) {
  return static_cast<std::byte*>(tensor.storage().mutable_data()) +
         tensor.storage_offset() * tensor.element_size();
}

/// Whether two dense runs of `count` elements are the same memory, or have none in common.
bool coincide_or_are_apart(const Tensor& first, const Tensor& second, int64_t count) {
  const auto a = reinterpret_cast<uintptr_t>(start_of(first));
  const auto b = reinterpret_cast<uintptr_t>(start_of(second));
  if (a == b) return first.element_size() == second.element_size();
  return a + count * first.element_size() <= b || b + count * second.element_size() <= a;
}

/// Whether writing `output` element by element could change an element of `input` that is still to
/// be read. `strides` broadcast the input.
bool is_clobbered(const Tensor& input, IntArrayRef strides, const Tensor& output) {
  if (!input.is_same(output)) {
    if (!may_overlap(output, input)) return false;
    if (input.data_ptr() != output.data_ptr() || input.element_size() != output.element_size()) {
      return true;
    }
    for (size_t d = 0; d < strides.size(); ++d) {
      if (output.sizes()[d] > 1 && strides[d] != output.strides()[d]) return true;
    }
  }
  return !output.is_contiguous() &&
         kernels::Plan(output.sizes(), {elements_of(output)}).target_may_share_cells();
}

/// As a cast of a tensor would, it lets the number overflow.
void store_number(const Scalar& number, ScalarType via, ScalarType as, std::byte* element) {
  dispatch(via, [&]<class T>(std::type_identity<T>) {
    const T rounded = number.visit([](auto value) { return convert<T>(value); });
    if (as != via) return Scalar(rounded).store(as, element);
    std::memcpy(element, &rounded, sizeof rounded);
  });
}

/// Whether any integer's low bits, as many as `mask` has, are all 0.
bool holds_zero(const Tensor& integers, uint64_t mask) {
  constexpr int64_t kLongRow = 16;
  std::atomic<bool> found = false;
  const kernels::Plan plan(kernels::distinct_sizes(integers.sizes(), integers.strides()),
                           {elements_of(integers)});
  dispatch(integers.scalar_type(), [&]<class T>(std::type_identity<T>) {
    if constexpr (std::is_integral_v<T>) {
      using Bits = std::make_unsigned_t<std::conditional_t<sizeof(T) == 1, uint8_t, T>>;
      const auto search = [&](const kernels::Block& block) {
        const uint64_t kept_bits = mask;
        const int64_t count = block.inner.size;
        const int64_t step = block.inner.steps[0];
        for (int64_t row = 0; row < block.outer.size; ++row) {
          const std::byte* const start = block.at(0, row);
          if (step == sizeof(T) && count >= kLongRow) {
            // Only 0 sets the top bit of this, which any vectors can compute.
            const auto* run = reinterpret_cast<const Bits*>(start);
            Bits any = 0;
#pragma omp simd reduction(| : any)
            for (int64_t i = 0; i < count; ++i) any |= (run[i] - 1) & ~run[i];
            if (std::countl_one(any) > 0) found = true;
            continue;
          }
#pragma GCC unroll 4
          for (int64_t i = 0; i < count; ++i) {
            // Only a 0-dim tensor is ever cut to fewer bits.
            if ((load_element<Bits>(start + i * step) & kept_bits) == 0) found = true;
          }
        }
      };
      plan.run_parallel(search, {plan.axis(0).steps[0] == sizeof(T) ? 1 : 8 / int64_t{sizeof(T)}});
    }
  });
  return found;
}

}  // namespace

ScalarType common_dtype(std::initializer_list<const Operand*> inputs) {
  ResultType result;
  for (const Operand* input : inputs) {
    input->tensor() ? result.add(*input->tensor()) : result.add(input->number());
  }
  return result.get();
}

Call::Call(const Destination& to, std::initializer_list<const Operand*> inputs, ScalarType common,
           Prepares prepares)
    : to_(to), common_(common), prepares_(prepares) {
  const bool converts_early = prepares == Prepares::kInputs || prepares == Prepares::kBranches;
  for (const Operand* operand : inputs) {
    const ScalarType via = prepares == Prepares::kBranches && input_count_ == 0 ? kBool : common;
    const Tensor* tensor = operand->tensor();
    const bool converted = tensor && tensor->scalar_type() != via;
    const bool flipped = tensor && is_flipped(*tensor);
    inputs_[input_count_++] = {operand, via, flipped || converted,
                               flipped || (converted && converts_early)};
  }
  if (find_common_run()) return;
  if (to.out) require_no_overlap();
  bool output_is_input = to.in_place;
  for (const Input& input : std::span(inputs_).first(input_count_)) {
    const Tensor* tensor = input.operand->tensor();
    if (!tensor) continue;
    if (sizes_.empty()) {
      sizes_ = tensor->geometry().sizes;
    } else if (tensor->sizes() != sizes_) {
      sizes_ = broadcast_sizes(sizes_, tensor->sizes());
    }
    output_is_input |= to.out && tensor->is_same(*to.out) && !input.is_copied_early;
  }
  if (output_is_input) {
    require(to.out->sizes() == sizes_, "output with shape {} doesn't match the broadcast shape {}",
            to.out->sizes(), sizes_);
  }
}

bool Call::find_common_run() {
  if (prepares_ == Prepares::kOutput || (to_.out && is_flipped(*to_.out))) return false;
  const Layout* common = nullptr;
  int64_t length = 0;
  const auto has_common_layout = [&](const Tensor& tensor) {
    const Layout& layout = tensor.geometry();
    return &layout == common ||
           (layout.sizes == common->sizes && layout.strides == common->strides);
  };
  for (const Input& input : std::span(inputs_).first(input_count_)) {
    const Tensor* tensor = input.operand->tensor();
    if (!tensor) continue;
    if (!common) {
      common = &tensor->geometry();
      length = dense_length(common->sizes, common->strides);
      if (length == 0 || (to_.out && !has_common_layout(*to_.out))) return false;
    }
    if (is_flipped(*tensor) || !has_common_layout(*tensor)) return false;
    if (to_.out && !tensor->is_same(*to_.out) && !coincide_or_are_apart(*tensor, *to_.out, length))
      return false;
  }
  if (!common) return false;
  sizes_ = common->sizes;
  common_run_ = common;
  run_length_ = length;
  return true;
}

void Call::require_no_overlap() const {
  const Tensor& out = *to_.out;
  const auto inputs = std::span(inputs_).first(input_count_);
  const bool is_replaced =
      is_flipped(out) ||
      (prepares_ == Prepares::kOutput && out.sizes() != inputs.back().operand->tensor()->sizes());
  if (is_replaced) return;
  require_no_internal_overlap(out);
  for (const Input& input : inputs) {
    const Tensor* tensor = input.operand->tensor();
    if (tensor && !tensor->is_same(out) && !input.is_copied_early) {
      require_no_partial_overlap(out, *tensor);
    }
  }
}

void Call::require_castable() const {
  if (!to_.out) return;
  require(canCast(common_, to_.out->scalar_type()),
          "result type {} can't be cast to the desired output type {}", common_,
          to_.out->scalar_type());
}

void Call::require_same_dtype() const {
  if (!to_.out) return;
  require(to_.out->scalar_type() == common_, "Found dtype {} but expected {}",
          to_.out->scalar_type(), common_);
}

void Call::require_nonzero(size_t input) const {
  if (!isIntegralType(common_, false) || std::ranges::count(sizes_, 0) > 0) return;
  const Operand& divisor = *inputs_[input].operand;
  const uint64_t mask = ~uint64_t{0} >> (64 - 8 * elementSize(common_));
  require(divisor.tensor() ? !holds_zero(*divisor.tensor(), mask)
                           : (static_cast<uint64_t>(divisor.number().toLong()) & mask) != 0,
          "ZeroDivisionError");
}

bool Call::is_uniform(size_t input) const {
  const Tensor* tensor = inputs_[input].operand->tensor();
  if (!tensor || tensor->numel() == 1) return true;
  if (inputs_[input].is_copied) return false;
  for (int64_t d = 0; d < tensor->dim(); ++d) {
    if (tensor->sizes()[d] != 1 && tensor->strides()[d] != 0) return false;
  }
  return true;
}

void Call::add_parameter(const Operand& number, ScalarType via) {
  inputs_[input_count_ + parameter_count_++] = {&number, via, false, false};
}

DimVector Call::result_strides() const {
  if (prepares_ == Prepares::kOutput || (to_.out && is_flipped(*to_.out)))
    return contiguous_strides(sizes_);
  static const Layout kNumber;
  std::array<const Layout*, kMostInputs> layouts{};
  std::forward_list<Layout> copies;
  for (size_t k = 0; k < input_count_; ++k) {
    const Tensor* tensor = inputs_[k].operand->tensor();
    layouts[k] = tensor ? &tensor->geometry() : &kNumber;
    if (inputs_[k].is_copied && !tensor->is_non_overlapping_and_dense()) {
      copies.push_front({layouts[k]->sizes, copy_strides(*layouts[k], std::nullopt)});
      layouts[k] = &copies.front();
    }
  }
  return elementwise_strides(sizes_, {layouts.data(), input_count_});
}

Tensor Call::run(Kernel kernel, ScalarType result) {
  const auto [loop, computes_in] = kernels::loop_or_wider(kernel.math, common_);
  require<NotImplementedError>(static_cast<bool>(loop), "\"{}\" not implemented for '{}'",
                               kernel.name, common_);
  const Work work{loop.weighing(weight_of(kernel.math)), result, computes_in};
  if (!to_.out) {
    // The stride of a dim of size 1 has rules of its own.
    const bool is_run = common_run_ && std::ranges::count(sizes_, 1) == 0;
    Tensor output = is_run ? allocate(sizes_, common_run_->strides, result)
                           : allocate(sizes_, result_strides(), result);
    const bool lies_alike = is_run || (common_run_ && kernels::lie_alike(sizes_, output.strides(),
                                                                         common_run_->strides));
    lies_alike ? compute_runs(output, work) : compute(output, work);
    return output;
  }
  const Tensor& out = *to_.out;
  if (common_run_) {
    compute_runs(out, work);
    return {};
  }
  if (out.sizes() == sizes_) {
    if (is_flipped(out)) require_no_internal_overlap(out);
    compute(out, work);
    return {};
  }
  // `out` may be an input too, so it takes its new layout only after the inputs have been read.
  Layout layout{sizes_, result_strides(), out.storage_offset()};
  if (checked_numel(sizes_) > 0) {
    out.storage().reserve(dense_nbytes(sizes_, out.element_size(), layout.offset));
  }
  compute(view_of(out, Layout(layout)), work);
  out.unsafe_rebind(std::move(layout));
  return {};
}

ScalarType Call::read_as(const Input& input, const Work& work) const {
  return input.via == common_ ? work.computes_in : input.via;
}

ScalarType Call::written_as(const Work& work) const {
  return work.result == common_ ? work.computes_in : work.result;
}

void Call::compute_runs(const Tensor& output, const Work& work) const {
  static constexpr int64_t kDense = 1;
  static constexpr int64_t kRepeated = 0;
  const size_t count = input_count_ + parameter_count_;
  std::array<kernels::Mapped, kernels::kMostOperands> operands;
  alignas(16) std::array<Element, kMostInputs> numbers;
  operands[0] = {{start_of(output), kDense, output.scalar_type()}, written_as(work), work.result};
  for (size_t k = 0; k < count; ++k) {
    const Input& input = inputs_[k];
    const ScalarType as = read_as(input, work);
    if (const Tensor* tensor = input.operand->tensor()) {
      operands[k + 1] = {{start_of(*tensor), kDense, tensor->scalar_type()}, as, input.via};
    } else {
      store_number(input.operand->number(), input.via, as, numbers[k].data());
      operands[k + 1] = {{numbers[k].data(), kRepeated, as}, as, as};
    }
  }
  kernels::map_runs(run_length_, {operands.data(), count + 1}, work.loop);
}

void Call::compute(const Tensor& output, const Work& work) const {
  if (output.numel() == 0) return;
  struct Held {
    DimVector strides;
    Tensor copy;
    alignas(16) Element number;
  };
  std::array<Held, kMostInputs> held;
  const size_t count = input_count_ + parameter_count_;
  const kernels::Mapped target{elements_of(output), written_as(work), work.result,
                               flips_of(output)};
  const auto source = [&](size_t k) -> kernels::Mapped {
    if (k >= count) return {};
    const Input& input = inputs_[k];
    const ScalarType as = read_as(input, work);
    const Tensor* tensor = input.operand->tensor();
    if (!tensor) {
      store_number(input.operand->number(), input.via, as, held[k].number.data());
      held[k].strides.resize(sizes_.size());
      return {{held[k].number.data(), held[k].strides, as}, as, as};
    }
    const auto strides = [&]() -> IntArrayRef {
      if (tensor->sizes() == sizes_) return tensor->strides();
      return held[k].strides = broadcast_strides(tensor->geometry(), sizes_);
    };
    if (to_.out && is_clobbered(*tensor, strides(), output))
      tensor = &(held[k].copy = tensor->clone());
    return {elements_of(*tensor, strides()), as, input.via, flips_of(*tensor)};
  };
  const std::array operands{target, source(0), source(1), source(2)};
  kernels::map(sizes_, {operands.data(), count + 1}, work.loop);
}

}  // namespace strided::elementwise
