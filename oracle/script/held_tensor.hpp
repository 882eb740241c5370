#pragma once

#include <cstdint>
#include <string>

#include "oracle/program/backend.hpp"
#include "oracle/script/object.hpp"

namespace stridecheck::script {

/// A backend's tensor, for as long as the script holds it. Its elements are read from its bytes,
/// by the engine, so that looking at a tensor is no step of the program.
class HeldTensor {
 public:
  HeldTensor(Backend& backend, Ref ref) : backend_(backend), ref_(ref) {}
  HeldTensor(const HeldTensor&) = delete;
  HeldTensor& operator=(const HeldTensor&) = delete;
  ~HeldTensor() { backend_.release(ref_); }

  Ref ref() const { return ref_; }
  TensorInfo info() const { return backend_.inspect(ref_); }
  int64_t numel() const;
  /// The position of `dim`, which may count from the end. Raises IndexError as `size(dim)` does.
  size_t axis(int64_t dim) const;

  /// These refuse a tensor whose layout is broken, as LibTorch's can be.
  std::string text() const;
  Object to_list() const;
  /// Raises ValueError unless there is exactly one.
  Object only_element() const;

 private:
  Backend& backend_;
  Ref ref_;
};

}  // namespace stridecheck::script
