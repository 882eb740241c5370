// Ops that work on each line along one dim.
#include <algorithm>
#include <array>

#include "kernels/lines.hpp"
#include "kernels/running_sums.hpp"
#include "ops/reducing.hpp"
#include "strided/ops/shapes.hpp"

namespace strided {
namespace {

using kernels::LineLoop;
using ValuesAndIndices = std::tuple<Tensor, Tensor>;

// What an element costs, in moves of its bytes.
constexpr int64_t kSoftmaxWeight = 2;
constexpr int64_t kSortWeight = 8;
/// Up to this length, lines are best taken side by side.
constexpr int64_t kShortLine = 32;
constexpr int64_t kLeastSoftmaxColumns = 24;
/// A lone line this long is searched in pieces.
constexpr int64_t kLongLine = int64_t{1} << 15;
constexpr int64_t kLinePiece = 2048;

/// Runs `loop` from the lines of `source` to those of the results, which have its rank. A tensor of
/// rank 0 is one line.
void run_along(const Tensor& source, int64_t dim, const Tensor& values, const Tensor* indices,
               ScalarType as, const LineLoop& loop) {
  if (values.numel() == 0) return;
  static constexpr std::array<int64_t, 1> kOne{1};
  const auto or_one = [](IntArrayRef items) { return items.empty() ? IntArrayRef(kOne) : items; };
  const auto elements = [&](const Tensor& tensor) {
    return elements_of(tensor, or_one(tensor.strides()));
  };
  kernels::along(
      or_one(source.sizes()), dim,
      {elements(source), elements(values),
       indices ? std::optional(elements(*indices)) : std::nullopt, or_one(values.sizes())[dim]},
      as, loop);
}

/// As `run_along`, into a new contiguous tensor of `dtype`.
Tensor transformed(const Tensor& source, int64_t dim, ScalarType dtype, ScalarType as,
                   const LineLoop& loop) {
  Tensor result = allocate_contiguous(source.sizes(), dtype);
  const bool is_done =
      result.numel() > 0 && kernels::along_columns(source.sizes(), dim, elements_of(source),
                                                   elements_of(result), as, loop);
  if (!is_done) run_along(source, dim, result, nullptr, as, loop);
  return result;
}

/// Fills new tensors of these sizes and strides, by a loop that orders elements.
ValuesAndIndices ordered(const Tensor& self, int64_t dim, IntArrayRef sizes,
                         const DimVector& strides, const LineLoop& loop) {
  Tensor values = allocate(sizes, DimVector(strides), self.scalar_type());
  Tensor indices = allocate(sizes, DimVector(strides), kLong);
  run_along(self, dim, values, &indices, kernels::ordered_dtype(self.scalar_type()), loop);
  return {std::move(values), std::move(indices)};
}

/// Where the piece of a long vector starts that holds its first extreme. A reduction finds that on
/// every thread, and needs no dense copy.
int64_t start_of_extreme_piece(const Tensor& line, bool largest) {
  const auto tops_of = [&](const Tensor& part) {
    const Tensor pieces = part.unfold(0, kLinePiece, kLinePiece);
    return largest ? pieces.amax(1) : pieces.amin(1);
  };
  const int64_t last = line.numel() - kLinePiece;
  const Tensor tops = cat({tops_of(line), tops_of(line.slice(0, last))});
  const Tensor piece = std::get<1>(largest ? tops.max(0) : tops.min(0));
  return std::min(*piece.const_data_ptr<int64_t>() * kLinePiece, last);
}

/// The first extremes along `dim`, which are `kept`, as contiguous tensors of the sizes `result`.
ValuesAndIndices first_extremes(const Tensor& self, int64_t dim, IntArrayRef kept,
                                IntArrayRef result, bool largest) {
  if (self.numel() >= kLongLine && self.numel() == self.size(dim)) {
    const int64_t start = start_of_extreme_piece(self.flatten(), largest);
    auto found = first_extremes(self.narrow(dim, start, kLinePiece), dim, kept, result, largest);
    *std::get<1>(found).data_ptr<int64_t>() += start;
    return found;
  }
  const auto find = [&](const auto& tile) { kernels::first_extremes(tile, largest); };
  auto [values, indices] =
      ordered(plain_values(self), dim, kept, contiguous_strides(kept), {find, find, kShortLine, 1});
  for (const Tensor* tensor : {&values, &indices}) {
    tensor->unsafe_rebind(tensor->storage(), {DimVector(result), contiguous_strides(result)});
  }
  return {std::move(values), std::move(indices)};
}

ValuesAndIndices extremes_along(const Tensor& self, int64_t dim, bool keepdim, bool largest) {
  const std::string_view op = largest ? "max" : "min";
  dim = wrap_dim(dim, self.dim());
  require_elements_along(self, dim, op);
  require(!self.is_complex(), "{}(): does not support complex input", op);
  const ReducedShape shape(self.sizes(), IntArrayRef(dim), keepdim);
  return first_extremes(self, dim, shape.kept, shape.result, largest);
}

Tensor index_of_extreme(const Tensor& self, std::optional<int64_t> dim, bool keepdim,
                        bool largest) {
  const std::string_view op = largest ? "argmax" : "argmin";
  require(!self.is_complex(), "{}(): does not support complex input", op);
  require(self.scalar_type() != kBool, "{}(): does not support bool input", op);
  if (dim) {
    require_elements_along(self, wrap_dim(*dim, self.dim()), op);
    return std::get<1>(extremes_along(self, *dim, keepdim, largest));
  }
  require<IndexError>(self.numel() != 0,
                      "{}(): Expected reduction dim to be specified for input.numel() == 0.", op);
  const DimVector result(keepdim ? self.dim() : 0, 1);
  return std::get<1>(first_extremes(self.reshape({-1}), 0, {1}, result, largest));
}

/// The dtype in which the loops read the terms of a running sum.
ScalarType running_dtype(ScalarType dtype) {
  return isIntegralType(dtype, true) ? kLong : kernels::ordered_dtype(dtype);
}

}  // namespace

ValuesAndIndices Tensor::max(int64_t dim, bool keepdim) const {
  return extremes_along(*this, dim, keepdim, /*largest=*/true);
}

ValuesAndIndices Tensor::min(int64_t dim, bool keepdim) const {
  return extremes_along(*this, dim, keepdim, /*largest=*/false);
}

Tensor Tensor::argmax(std::optional<int64_t> dim, bool keepdim) const {
  return index_of_extreme(*this, dim, keepdim, /*largest=*/true);
}

Tensor Tensor::argmin(std::optional<int64_t> dim, bool keepdim) const {
  return index_of_extreme(*this, dim, keepdim, /*largest=*/false);
}

Tensor Tensor::cumsum(int64_t dim, std::optional<ScalarType> dtype) const {
  dim = wrap_dim(dim, this->dim());
  const ScalarType type = total_dtype(*this, dtype);
  if (this->dim() == 0) return plain_values(*this, type).clone();
  require_kernel(type != kBool || numel() == 0, "cumsum_out_cpu", type);
  // PyTorch keeps a running sum of float32 in double, and one of 16-bit floats in float32.
  const bool widens = type == kFloat;
  const Tensor terms = terms_of(*this, type);
  if (terms.scalar_type() == type && type == running_dtype(type) && numel() > 0 &&
      kernels::suits_one_pass(sizes(), dim, elements_of(terms))) {
    Tensor result = allocate_contiguous(sizes(), type);
    kernels::sum_in_one_pass(sizes(), dim, elements_of(terms), elements_of(result), widens);
    return result;
  }
  const auto add = [&](const auto& tile) { kernels::running_sums(tile, widens); };
  // A dense line is summed where it lies, however short.
  const int64_t short_length = stride(dim) == 1 ? 0 : 2 * kShortLine;
  return transformed(terms, dim, type, running_dtype(type), {add, add, short_length, 1});
}

Tensor Tensor::softmax(int64_t dim, std::optional<ScalarType> dtype) const {
  dim = wrap_dim(dim, this->dim());
  const ScalarType type = dtype.value_or(scalar_type());
  require_kernel(isFloatingType(type) || numel() == 0,
                 dim >= this->dim() - 1 ? "softmax_lastdim_kernel_impl" : "softmax_kernel_impl",
                 type);
  const auto normalise = [](const auto& tile) { kernels::softmax(tile); };
  return transformed(plain_values(*this, type), dim, type, kernels::ordered_dtype(type),
                     {.lines = normalise,
                      .columns = normalise,
                      .short_length = kShortLine,
                      .weight = kSoftmaxWeight,
                      .least_columns = kLeastSoftmaxColumns});
}

ValuesAndIndices Tensor::sort(int64_t dim, bool descending) const {
  dim = wrap_dim(dim, this->dim());
  require(!is_complex(), " Sort does not support complex dtypes on CPU");
  const auto order = [&](const auto& tile) { kernels::sort(tile, descending); };
  return ordered(plain_values(*this), dim, sizes(), copy_strides(geometry(), std::nullopt),
                 {order, order, kernels::kMostRanked, kSortWeight});
}

ValuesAndIndices Tensor::sort(std::optional<bool> /*stable*/, int64_t dim, bool descending) const {
  return sort(dim, descending);
}

Tensor Tensor::argsort(int64_t dim, bool descending) const {
  return std::get<1>(sort(dim, descending));
}

ValuesAndIndices Tensor::topk(int64_t k, int64_t dim, bool largest, bool /*sorted*/) const {
  dim = wrap_dim(dim, this->dim());
  DimVector kept(sizes());
  require(k >= 0 && k <= (kept.empty() ? 1 : kept[dim]), "selected index k out of range");
  require(!is_complex(), " topk does not support complex dtypes on CPU");
  require(scalar_type() != kBool, "topk does not support bool dtypes on CPU");
  if (!kept.empty()) kept[dim] = k;
  const auto order = [&](const auto& tile) { kernels::sort(tile, largest); };
  // A small share of a line is picked out faster than all of it is ranked.
  const int64_t short_length =
      std::clamp(8 * std::min(k, kernels::kMostRanked), kShortLine / 2, kernels::kMostRanked);
  return ordered(plain_values(*this), dim, kept, contiguous_strides(kept),
                 {order, order, short_length, 2});
}

}  // namespace strided
