#include <limits>

#include "kernels/reduce.hpp"
#include "ops/reducing.hpp"

namespace strided {
namespace {

using kernels::Combine;

/// For the ops to which an empty list means every dim.
std::optional<IntArrayRef> all_if_empty(std::optional<IntArrayRef> dims) {
  return dims && dims->empty() ? std::nullopt : dims;
}

/// LibTorch takes `dim=None` for a list of all dims, and a list limits the rank.
void limit_rank_if_none(const Tensor& self, std::optional<IntArrayRef> dims) {
  if (!dims) dim_set({}, self.dim());
}

/// The dtype in which elements that are `stored` so go into a total of `dtype`.
ScalarType read_as(ScalarType stored, ScalarType dtype, bool averages) {
  // A 16-bit mean of wider elements must not round them as it reads them.
  if (averages && stored != dtype) return kFloat;
  // Integers wrap to the same total whenever they are converted.
  return isIntegralType(stored, true) && isIntegralType(dtype, false) ? stored : dtype;
}

/// Combines `source` into a new tensor of `dtype`. If it has no elements, the
/// result is filled with `of_nothing`.
Tensor reduced(const Tensor& source, const ReducedShape& shape, Combine combine, ScalarType dtype,
               const Scalar& of_nothing, bool averages = false) {
  Tensor result = allocate_contiguous(shape.result, dtype);
  if (result.numel() == 0) return result;
  if (source.numel() == 0) return result.fill_(of_nothing);
  const int64_t divisor = averages ? source.numel() / result.numel() : 1;
  kernels::reduce(source.sizes(), shape.kept, elements_of(result, contiguous_strides(shape.kept)),
                  elements_of(source),
                  kernels::fold_for(combine, read_as(source.scalar_type(), dtype, averages)),
                  static_cast<double>(divisor));
  return result;
}

/// `any` is the largest of some bools, and `all` the smallest.
Tensor truth(const Tensor& self, const ReducedShape& shape, Combine combine) {
  return reduced(self, shape, combine, kBool, combine == Combine::Smallest);
}

Tensor any_or_all(const Tensor& self, std::optional<IntArrayRef> dims, bool keepdim,
                  Combine combine) {
  const ReducedShape shape(self.sizes(), dims, keepdim);
  limit_rank_if_none(self, dims);
  const Tensor result = truth(self, shape, combine);
  return self.scalar_type() == kByte ? result.view(kByte) : result;
}

Tensor total(const Tensor& self, std::optional<IntArrayRef> dims, bool keepdim,
             std::optional<ScalarType> given, Combine combine) {
  const ReducedShape shape(self.sizes(), all_if_empty(dims), keepdim);
  const ScalarType dtype = total_dtype(self, given);
  const bool adds = combine == Combine::Sum;
  if (dtype == kBool) return truth(self, shape, adds ? Combine::Largest : Combine::Smallest);
  return reduced(terms_of(self, dtype), shape, combine, dtype, adds ? 0 : 1);
}

/// An op that finds a largest or smallest element, and what LibTorch's messages call it.
struct Extreme {
  Combine combine;
  std::string_view op;
  std::string_view kernel;
};

Tensor extreme(const Tensor& self, IntArrayRef dims, bool keepdim, const Extreme& wanted) {
  if (self.numel() == 0) {
    require(!dims.empty(),
            "{}(): Expected reduction dim to be specified for input.numel() == 0. Specify the "
            "reduction dim with the 'dim' argument.",
            wanted.op);
    for (const int64_t dim : dims) require_elements_along(self, dim, wanted.op);
  }
  const ReducedShape shape(self.sizes(), all_if_empty(dims), keepdim);
  require_kernel(!self.is_complex() || self.numel() == 0, wanted.kernel, self.scalar_type());
  return reduced(plain_values(self), shape, wanted.combine, self.scalar_type(), 0);
}

}  // namespace

Tensor Tensor::sum(std::optional<ScalarType> dtype) const {
  return total(*this, std::nullopt, false, dtype, Combine::Sum);
}

Tensor Tensor::sum(OptionalIntArrayRef dim, bool keepdim, std::optional<ScalarType> dtype) const {
  limit_rank_if_none(*this, dim);
  return total(*this, dim, keepdim, dtype, Combine::Sum);
}

Tensor Tensor::mean(std::optional<ScalarType> dtype) const {
  return mean(IntArrayRef(), false, dtype);
}

Tensor Tensor::mean(OptionalIntArrayRef dim, bool keepdim, std::optional<ScalarType> dtype) const {
  const ScalarType type = dtype.value_or(scalar_type());
  require(!isIntegralType(type, true),
          "mean(): could not infer output dtype. {} dtype must be either a floating point or "
          "complex dtype. Got: {}",
          dtype ? "Optional" : "Input", type);
  limit_rank_if_none(*this, dim);
  const ReducedShape shape(sizes(), all_if_empty(dim), keepdim);
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  const Scalar of_nothing = isComplexType(type) ? Scalar(std::complex(kNaN, kNaN)) : Scalar(kNaN);
  // For a 16-bit mean, PyTorch takes the elements to float32 and rounds only the result.
  const bool is_narrow = type == kHalf || type == kBFloat16;
  const Tensor terms = is_narrow ? resolve_neg() : plain_values(*this, type);
  return reduced(terms, shape, Combine::Sum, type, of_nothing, /*averages=*/true);
}

Tensor Tensor::prod(std::optional<ScalarType> dtype) const {
  return total(*this, std::nullopt, false, dtype, Combine::Product);
}

Tensor Tensor::prod(int64_t dim, bool keepdim, std::optional<ScalarType> dtype) const {
  return total(*this, IntArrayRef(dim), keepdim, dtype, Combine::Product);
}

Tensor Tensor::amax(IntArrayRef dim, bool keepdim) const {
  return extreme(*this, dim, keepdim, {Combine::Largest, "amax", "max_values_cpu"});
}

Tensor Tensor::amin(IntArrayRef dim, bool keepdim) const {
  return extreme(*this, dim, keepdim, {Combine::Smallest, "amin", "min_values_cpu"});
}

Tensor Tensor::max() const {
  return extreme(*this, {}, false, {Combine::Largest, "max", "max_all"});
}

Tensor Tensor::min() const {
  return extreme(*this, {}, false, {Combine::Smallest, "min", "min_all"});
}

Tensor Tensor::any() const { return any(std::nullopt); }

Tensor Tensor::any(int64_t dim, bool keepdim) const { return any(IntArrayRef(dim), keepdim); }

Tensor Tensor::any(OptionalIntArrayRef dim, bool keepdim) const {
  return any_or_all(*this, dim, keepdim, Combine::Largest);
}

Tensor Tensor::all() const { return all(std::nullopt); }

Tensor Tensor::all(int64_t dim, bool keepdim) const { return all(IntArrayRef(dim), keepdim); }

Tensor Tensor::all(OptionalIntArrayRef dim, bool keepdim) const {
  return any_or_all(*this, dim, keepdim, Combine::Smallest);
}

}  // namespace strided
