#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "strided/array_ref.hpp"
#include "strided/detail/counted.hpp"
#include "strided/layout.hpp"
#include "strided/ops/elementwise_lists.hpp"
#include "strided/scalar.hpp"
#include "strided/storage.hpp"
#include "strided/tensor_options.hpp"

namespace strided {

class Operand;
class Tensor;
using TensorList = ArrayRef<Tensor>;

namespace indexing {
class TensorIndex;
}

/// How a tensor reads the bytes of one element.
struct Encoding {
  ScalarType dtype;
  bool conj = false;  ///< The value is the conjugate of what is stored.
  bool neg = false;   ///< The value is the negative of what is stored.

  bool operator==(const Encoding&) const = default;
};

namespace detail {

struct TensorImpl {
  References references;
  Encoding encoding;
  bool is_view;
  Storage storage;
  Layout layout;

  static void destroy(TensorImpl* tensor) noexcept;
};

[[noreturn]] void throw_undefined_tensor();

}  // namespace detail

/// A counted handle to a layout on a storage. As in PyTorch, a copy of the handle is the same
/// tensor (after `y = x; y.t_()`, `x` is transposed too), and `const` does not protect elements.
/// Negative dims count from the last. Each op throws what PyTorch raises for the same call.
class Tensor {
 public:
  /// No tensor: `defined()` is false, and any other use throws RuntimeError.
  Tensor() = default;
  /// Unchecked: `layout` must keep Layout's invariants on `storage`. See `from_blob`, `as_strided`.
  Tensor(Storage storage, Layout&& layout, Encoding encoding, bool is_view = false);
  explicit Tensor(detail::Counted<detail::TensorImpl> impl) : impl_(std::move(impl)) {}
  Tensor(const Tensor&) = default;
  Tensor(Tensor&&) = default;

  /// Assigning to a variable makes it a handle to the other tensor.
  Tensor& operator=(const Tensor&) & = default;
  Tensor& operator=(Tensor&&) & = default;
  /// As in ATen, assigning to a temporary writes its elements: `x[0] = y` is `x[0].copy_(y)`.
  const Tensor& operator=(const Tensor& src) && { return copy_(src); }
  const Tensor& operator=(const Scalar& value) && { return fill_(value); }

  /// Lets go of the tensor, after which `defined()` is false.
  void reset() { impl_ = {}; }
  bool defined() const { return impl_.get() != nullptr; }
  /// Whether both handles are to one tensor: Python's `is`.
  bool is_same(const Tensor& other) const { return identity() == other.identity(); }
  /// Whether both use one storage, whether or not they have an element in common.
  bool is_alias_of(const Tensor& other) const { return storage().is_alias_of(other.storage()); }
  /// Whether a view op made it. As in PyTorch, `detach` and `view(dtype)` do not count.
  bool is_view() const { return impl().is_view; }
  /// The same for all handles to one tensor, and for no other that is alive.
  const void* identity() const { return impl_.get(); }

  /// References into the tensor, valid until it goes or an in-place op changes its layout.
  const Layout& geometry() const { return impl().layout; }
  const Storage& storage() const { return impl().storage; }
  IntArrayRef sizes() const { return geometry().sizes; }
  IntArrayRef strides() const { return geometry().strides; }

  /// Both throw IndexError if there is no such dimension. Strides and offsets count elements.
  int64_t size(int64_t dim) const;
  int64_t stride(int64_t dim) const;
  int64_t storage_offset() const { return geometry().offset; }
  int64_t dim() const { return geometry().rank(); }
  int64_t ndimension() const { return dim(); }
  int64_t numel() const { return geometry().numel(); }
  /// As Layout defines them.
  bool is_contiguous(MemoryFormat format = MemoryFormat::Contiguous) const {
    return geometry().is_contiguous(format);
  }
  bool is_non_overlapping_and_dense() const { return geometry().is_non_overlapping_and_dense(); }

  /// The element type, and how stored bytes are read.
  Encoding encoding() const { return impl().encoding; }
  ScalarType scalar_type() const { return encoding().dtype; }
  ScalarType dtype() const { return scalar_type(); }
  TensorOptions options() const { return scalar_type(); }
  int64_t element_size() const { return static_cast<int64_t>(elementSize(scalar_type())); }
  bool is_floating_point() const { return isFloatingType(scalar_type()); }
  bool is_complex() const { return isComplexType(scalar_type()); }
  bool is_conj() const { return encoding().conj; }
  bool is_neg() const { return encoding().neg; }

  /// The address of element (0, 0, ...), or null if there are no elements.
  void* data_ptr() const {
    if (numel() == 0) return nullptr;
    return static_cast<std::byte*>(storage().mutable_data()) + storage_offset() * element_size();
  }
  /// The same, typed. Throws RuntimeError unless T is the element type.
  template <class T>
  T* data_ptr() const {
    require_dtype(kScalarTypeOf<std::remove_const_t<T>>);
    return static_cast<T*>(data_ptr());
  }

  /// Unchecked, as the constructor is: makes this tensor, under every handle, another one.
  void unsafe_rebind(Storage storage, Layout&& layout) const;
  void unsafe_rebind(Layout&& layout) const { impl().layout = std::move(layout); }

#include "strided/methods/access.inc"
#include "strided/methods/copies.inc"
#include "strided/methods/elementwise.inc"
#include "strided/methods/indexing.inc"
#include "strided/methods/matmul.inc"
#include "strided/methods/reductions.inc"
#include "strided/methods/shapes.inc"
#include "strided/methods/subscripts.inc"
#include "strided/methods/views.inc"

 private:
  detail::TensorImpl& impl() const {
    if (!defined()) [[unlikely]] {
      detail::throw_undefined_tensor();
    }
    return *impl_.get();
  }
  void require_dtype(ScalarType dtype) const;

  detail::Counted<detail::TensorImpl> impl_;
};

}  // namespace strided
