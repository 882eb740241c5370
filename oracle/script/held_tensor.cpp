#include "oracle/script/held_tensor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "strided/error.hpp"
#include "strided/print.hpp"

namespace stridecheck::script {
namespace {

bool is_readable(const TensorInfo& info) {
  const auto is_negative = [](int64_t value) { return value < 0; };
  if (std::ranges::any_of(info.sizes, is_negative)) return false;
  if (std::ranges::count(info.sizes, 0) > 0) return true;
  if (info.offset < 0 || std::ranges::any_of(info.strides, is_negative)) return false;
  const auto capacity = static_cast<int64_t>(info.storage.size()) / element_size(info.dtype);
  int64_t count = 1;
  Integer last = info.offset;
  for (size_t dim = 0; dim < info.sizes.size() && last < capacity; ++dim) {
    if (__builtin_mul_overflow(count, info.sizes[dim], &count)) return false;
    last += Integer{info.sizes[dim] - 1} * info.strides[dim];
  }
  return last < capacity;
}

/// An engine tensor on the same bytes.
strided::Tensor borrow(const TensorInfo& info) {
  if (!is_readable(info)) {
    refuse(
        fmt::format("cannot read a tensor whose layout is broken: sizes {}, strides {} and offset "
                    "{} on {} bytes",
                    info.sizes, info.strides, info.offset, info.storage.size()));
  }
  const auto copied = [](std::span<const int64_t> items) {
    return strided::DimVector(strided::IntArrayRef(items.data(), items.size()));
  };
  return {strided::Storage(info.storage.data(), info.storage.size(), nullptr),
          {copied(info.sizes), copied(info.strides), info.offset},
          {static_cast<strided::ScalarType>(info.dtype), info.conj, info.neg}};
}

Object element_of(const strided::Tensor& tensor) {
  return make_number(tensor.item().visit([](auto value) { return Number(value); }));
}

Object nested_lists(const strided::Tensor& tensor) {
  if (tensor.dim() == 0) return element_of(tensor);
  std::vector<Object> items;
  items.reserve(tensor.size(0));
  for (int64_t i = 0; i < tensor.size(0); ++i) items.push_back(nested_lists(tensor.select(0, i)));
  return make_sequence(Sequence::Kind::kList, std::move(items));
}

}  // namespace

int64_t HeldTensor::numel() const {
  // Unsigned, because the sizes ahead of a 0 may overflow.
  uint64_t count = 1;
  for (const int64_t size : info().sizes) count *= static_cast<uint64_t>(size);
  return static_cast<int64_t>(count);
}

size_t HeldTensor::axis(int64_t dim) const {
  const auto rank = std::ssize(info().sizes);
  if (rank == 0) {
    raise("IndexError", fmt::format("Dimension specified as {} but tensor has no dimensions", dim));
  }
  if (dim < -rank || dim >= rank) {
    raise("IndexError",
          fmt::format("Dimension out of range (expected to be in range of [{}, {}], but got {})",
                      -rank, rank - 1, dim));
  }
  return dim < 0 ? dim + rank : dim;
}

std::string HeldTensor::text() const {
  try {
    return strided::to_string(borrow(info()));
  } catch (const strided::Error& error) {
    refuse(error.what());
  }
}

Object HeldTensor::to_list() const {
  strided::Tensor tensor = borrow(info());
  require_within_depth(tensor.dim());
  Integer lists = 1;
  Integer total = 0;
  for (const int64_t size : tensor.sizes()) require_within_limit(total += lists *= size);
  if (tensor.numel() == 0) {
    // An empty tensor's strides address nothing, and stepping by them could overflow.
    tensor = tensor.as_strided(tensor.sizes(), strided::DimVector(tensor.dim()), 0);
  }
  return nested_lists(tensor);
}

Object HeldTensor::only_element() const {
  if (numel() != 1) {
    raise("ValueError", "only one element tensors can be converted to Python scalars");
  }
  return element_of(borrow(info()));
}

}  // namespace stridecheck::script
