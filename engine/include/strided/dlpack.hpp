#pragma once

// Exchange with other libraries through DLPack 1.x, without copying. All of it is inline, so the
// engine builds without dlpack.h. A copy of that header included earlier, such as ATen's, serves.
#ifndef DLPACK_MAJOR_VERSION
#include <dlpack/dlpack.h>
#endif
#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <utility>

#include "strided/error.hpp"
#include "strided/ops/borrow.hpp"
#include "strided/tensor.hpp"

namespace strided {
namespace detail {

inline DLDataType to_dlpack_dtype(ScalarType dtype) {
  uint8_t code = kDLInt;
  if (dtype == kBool) code = kDLBool;
  if (dtype == kByte) code = kDLUInt;
  if (isFloatingType(dtype)) code = dtype == kBFloat16 ? kDLBfloat : kDLFloat;
  if (isComplexType(dtype)) code = kDLComplex;
  return {code, static_cast<uint8_t>(8 * elementSize(dtype)), 1};
}

inline ScalarType from_dlpack_dtype(DLDataType foreign) {
  for (int code = 0; code <= static_cast<int>(kComplexDouble); ++code) {
    const DLDataType ours = to_dlpack_dtype(static_cast<ScalarType>(code));
    if (ours.code == foreign.code && ours.bits == foreign.bits && ours.lanes == foreign.lanes) {
      return static_cast<ScalarType>(code);
    }
  }
  throw RuntimeError(fmt::format("no dtype matches DLPack's type code {} with {} bits and {} lanes",
                                 foreign.code, foreign.bits, foreign.lanes));
}

template <class Managed>
Managed* lend(const Tensor& tensor) {
  if (tensor.is_conj() || tensor.is_neg()) {
    throw RuntimeError(
        "DLPack cannot express the conj and neg bits: call resolve_conj() and resolve_neg() first");
  }
  // The layout is a copy, since an in-place op may change the tensor's own.
  struct Loan {
    Storage storage;
    Layout layout;
    Managed managed{};  // NOLINT(bugprone-invalid-enum-default-initialization): filled in below.
  };
  auto* loan = new Loan{tensor.storage(), tensor.geometry()};
  pin(loan->storage);
  loan->managed.dl_tensor = {.data = tensor.data_ptr(),
                             .device = {kDLCPU, 0},
                             .ndim = static_cast<int32_t>(tensor.dim()),
                             .dtype = to_dlpack_dtype(tensor.scalar_type()),
                             .shape = loan->layout.sizes.data(),
                             .strides = loan->layout.strides.data(),
                             .byte_offset = 0};
  loan->managed.manager_ctx = loan;
  loan->managed.deleter = [](Managed* self) { delete static_cast<Loan*>(self->manager_ctx); };
  return &loan->managed;
}

template <class Managed>
Tensor borrow(Managed* managed) {
  const DLTensor& foreign = managed->dl_tensor;
  const DLDeviceType device = foreign.device.device_type;
  // Pinned memory is the CPU's too.
  if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost) {
    throw RuntimeError(fmt::format("the DLPack tensor is on device type {}, not on the CPU",
                                   static_cast<int>(device)));
  }
  if (foreign.ndim < 0 || (foreign.ndim > 0 && foreign.shape == nullptr)) {
    throw RuntimeError(fmt::format("the DLPack tensor of rank {} has no shape", foreign.ndim));
  }
  const ScalarType dtype = from_dlpack_dtype(foreign.dtype);
  const IntArrayRef sizes(foreign.shape, static_cast<size_t>(foreign.ndim));
  void* data = foreign.data ? static_cast<std::byte*>(foreign.data) + foreign.byte_offset : nullptr;
  const auto give_back = [managed](void*) {
    if (managed->deleter) managed->deleter(managed);
  };
  if (foreign.strides == nullptr) return from_blob(data, sizes, give_back, dtype);

  // A reversed NumPy array with one element or none has a negative stride that addresses nothing.
  Layout layout{DimVector(sizes), DimVector(IntArrayRef(foreign.strides, sizes.size()))};
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (layout.strides[d] < 0 && (sizes[d] == 1 || layout.numel() == 0)) layout.strides[d] = 1;
  }
  return from_blob(data, sizes, layout.strides, give_back, dtype);
}

}  // namespace detail

/// Lends the tensor's elements. They stay alive until the receiver calls the result's deleter, and
/// from now on the storage cannot grow. Throws RuntimeError if the conj or neg bit is set.
inline DLManagedTensor* toDLPack(const Tensor& tensor) {
  return detail::lend<DLManagedTensor>(tensor);
}
inline DLManagedTensorVersioned* toDLPackVersioned(const Tensor& tensor) {
  auto* managed = detail::lend<DLManagedTensorVersioned>(tensor);
  managed->version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  return managed;
}

/// Takes `managed` over, and calls its deleter when the last view goes. Throws RuntimeError for
/// another device, an unknown dtype, negative strides or misaligned data; `managed` is then still
/// the caller's to delete.
inline Tensor fromDLPack(DLManagedTensor* managed) {
  if (managed == nullptr) throw RuntimeError("the DLPack tensor is null");
  return detail::borrow(managed);
}
/// The same. Also refuses another major version, and read-only memory: any tensor can be written.
inline Tensor fromDLPackVersioned(DLManagedTensorVersioned* managed) {
  if (managed == nullptr) throw RuntimeError("the DLPack tensor is null");
  if (managed->version.major != DLPACK_MAJOR_VERSION) {
    throw RuntimeError(fmt::format("DLPack version {}.{} is not supported, only {}.x",
                                   managed->version.major, managed->version.minor,
                                   DLPACK_MAJOR_VERSION));
  }
  if ((managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0) {
    throw RuntimeError("the DLPack tensor is read-only, which a tensor cannot be: export a copy");
  }
  return detail::borrow(managed);
}

}  // namespace strided
