#include "strided/ops/factories.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/convert.hpp"
#include "core/require.hpp"
#include "kernels/cast.hpp"
#include "kernels/narrow.hpp"
#include "kernels/scratch.hpp"
#include "layout/arithmetic.hpp"
#include "layout/dense.hpp"
#include "layout/extent.hpp"
#include "ops/shared.hpp"
#include "strided/promotion.hpp"

namespace strided {
namespace {

/// The dtype that Python gives to numbers of this kind.
ScalarType default_dtype(ScalarType number) {
  if (isComplexType(number)) return kComplexFloat;
  if (isFloatingType(number)) return kFloat;
  return number == kBool ? kBool : kLong;
}

[[noreturn]] void throw_overflow(ScalarType dtype) {
  fail("value cannot be converted to type {} without overflow", python_name(dtype));
}

/// Unlike `Scalar::store`, Python's `tensor` takes a number to a float dtype through double, and
/// lets it overflow there.
template <class T>
T literal_element(const Scalar& number) {
  constexpr ScalarType kDType = kScalarTypeOf<T>;
  if constexpr (isIntegralType(kDType, false)) {
    require<TypeError>(!number.isComplex(), "'complex' object cannot be interpreted as an integer");
    if (!number.fits(kDType)) throw_overflow(kDType);
    return number.visit([](auto value) { return convert<T>(value); });
  } else {
    require<TypeError>(!isFloatingType(kDType) || !number.isComplex(),
                       "must be real number, not complex");
    return number.visit(
        [](auto value) { return convert<T>(convert<std::complex<double>>(value)); });
  }
}

/// As `literal_element`, for each element of a new tensor from an array of `type`.
void write_array(const Tensor& result, const std::byte* numbers, ScalarType type) {
  const ScalarType dtype = result.scalar_type();
  const int64_t count = result.numel();
  std::byte* const out = elements_of(result).data;
  if (type == dtype) return static_cast<void>(std::memcpy(out, numbers, result.nbytes()));
  if (isComplexType(type)) {
    // A dtype refuses all of them or none.
    dispatch(dtype, [&]<class T>(std::type_identity<T>) {
      literal_element<T>(Scalar::load(type, numbers));
    });
  }
  const bool narrows = isIntegralType(dtype, false) && promoteTypes(type, dtype) != dtype;
  const bool rounds_twice = type == kLong && !isIntegralType(dtype, true) && dtype != kDouble;
  if (!narrows && !rounds_twice) return kernels::cast_run(out, dtype, numbers, type, count);

  const ScalarType via = narrows && !isFloatingType(type) ? kLong : kDouble;
  constexpr int64_t kBatch = 512;
  alignas(kernels::kCacheLine) std::array<std::byte, kBatch * sizeof(double)> widened;
  const int64_t batch = via == type ? count : kBatch;
  for (int64_t done = 0; done < count; done += batch) {
    const int64_t part = std::min(batch, count - done);
    const std::byte* from = numbers + done * elementSize(type);
    std::byte* to = out + done * elementSize(dtype);
    if (via != type) {
      kernels::cast_run(widened.data(), via, from, type, part);
      from = widened.data();
    }
    if (!narrows) {
      kernels::cast_run(to, dtype, from, via, part);
    } else if (!kernels::narrow_run(to, dtype, from, via, part)) {
      throw_overflow(dtype);
    }
  }
}

}  // namespace

Literal::Literal(std::initializer_list<Literal> rows) {
  if (rows.size() > 0) sizes_ = rows.begin()->sizes_;
  for (const Literal& row : rows) {
    require<ValueError>(row.sizes_ == sizes_, "expected a row of shape {}, but got {}", sizes_,
                        row.sizes_);
    items_.insert(items_.end(), row.items_.begin(), row.items_.end());
  }
  sizes_.insert_at(0, std::ssize(rows));
}

Literal Literal::shaped(IntArrayRef sizes, std::vector<Scalar> items) {
  require_non_negative_sizes(sizes);
  require<ValueError>(checked_numel(sizes) == std::ssize(items), "{} numbers do not fill shape {}",
                      items.size(), sizes);
  Literal literal;
  literal.sizes_ = DimVector(sizes);
  literal.items_ = std::move(items);
  return literal;
}

Tensor allocate(IntArrayRef sizes, IntArrayRef strides, ScalarType dtype) {
  Storage storage(dense_nbytes(sizes, static_cast<int64_t>(elementSize(dtype))));
  return make_tensor(std::move(storage), {dtype}, /*is_view=*/false,
                     [&] { return Layout{DimVector(sizes), DimVector(strides)}; });
}

Tensor tensor(const Literal& data, TensorOptions options) {
  const std::vector<Scalar>& items = data.items();
  ScalarType widest = items.empty() ? kFloat : kBool;
  ScalarType narrowest = kComplexDouble;
  for (const Scalar& item : items) {
    widest = std::max(widest, item.type());
    narrowest = std::min(narrowest, item.type());
  }
  Tensor result = empty(data.sizes(), options.dtype_or(default_dtype(widest)));
  if (narrowest != widest) {
    dispatch(result.scalar_type(), [&]<class T>(std::type_identity<T>) {
      std::ranges::transform(items, result.data_ptr<T>(), literal_element<T>);
    });
    return result;
  }
  kernels::Scratch scratch;
  std::byte* const array =
      scratch.reserve(std::ssize(items), static_cast<int64_t>(elementSize(widest)));
  for (size_t i = 0; i < items.size(); ++i) {
    items[i].visit(
        [&](auto value) { std::memcpy(array + i * sizeof value, &value, sizeof value); });
  }
  write_array(result, array, widest);
  return result;
}

Tensor detail::tensor_of_array(const void* data, size_t count, ScalarType type,
                               TensorOptions options) {
  const ScalarType dtype = options.dtype_or(count == 0 ? kFloat : default_dtype(type));
  Tensor result = allocate(static_cast<int64_t>(count), 1, dtype);
  if (count > 0) write_array(result, static_cast<const std::byte*>(data), type);
  return result;
}

Tensor zeros(IntArrayRef size, TensorOptions options) {
  require(std::ranges::all_of(size, [](int64_t extent) { return extent >= 0; }),
          "zeros: Dimension size must be non-negative.");
  Tensor result = empty(size, options);
  result.zero_();
  return result;
}

Tensor ones(IntArrayRef size, TensorOptions options) {
  return full(size, 1, options.dtype_or(kFloat));
}

Tensor full(IntArrayRef size, const Scalar& fill_value, TensorOptions options) {
  Tensor result = empty(size, options.dtype_or(default_dtype(fill_value.type())));
  result.fill_(fill_value);
  return result;
}

Tensor empty(IntArrayRef size, TensorOptions options, std::optional<MemoryFormat> memory_format) {
  const ScalarType dtype = options.dtype_or(kFloat);
  require_non_negative_sizes(size);
  // Of the two overflows, PyTorch reports the size's first.
  dense_nbytes(size, static_cast<int64_t>(elementSize(dtype)));
  const DimVector row_major = contiguous_strides(size);
  if (!memory_format) return allocate(size, row_major, dtype);
  return allocate(size, format_strides(size, *memory_format), dtype);
}

Tensor empty_strided(IntArrayRef size, IntArrayRef stride, TensorOptions options) {
  const ScalarType dtype = options.dtype_or(kFloat);
  require_non_negative_sizes(size);
  require(size.size() == stride.size(),
          "dimensionality of sizes ({}) must match dimensionality of strides ({})", size.size(),
          stride.size());
  const int64_t nbytes = reached_nbytes(size, stride, static_cast<int64_t>(elementSize(dtype)));
  // A negative stride gets this far only where it addresses nothing, and becomes the row-major one.
  Layout layout{DimVector(size), DimVector(stride)};
  for (int64_t d = layout.rank() - 1; d >= 0; --d) {
    if (stride[d] >= 0) continue;
    layout.strides[d] = 1;
    require(d + 1 == layout.rank() ||
                !__builtin_mul_overflow(layout.strides[d + 1], std::max<int64_t>(size[d + 1], 1),
                                        &layout.strides[d]),
            "Stride calculation overflowed");
  }
  checked_numel(size);
  return {Storage(nbytes), std::move(layout), {dtype}};
}

}  // namespace strided
