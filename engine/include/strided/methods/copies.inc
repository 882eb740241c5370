// Members of Tensor that copy, convert, write or read out elements.

/// This tensor itself if it is contiguous in `memory_format`; otherwise a copy that is.
Tensor contiguous(MemoryFormat memory_format = MemoryFormat::Contiguous) const;
/// A copy on a storage of its own. By default it keeps the order of the dimensions in memory.
Tensor clone(std::optional<MemoryFormat> memory_format = std::nullopt) const;
/// The values in another dtype or format: this tensor itself if nothing changes, unless `copy`.
/// A float that an integer dtype cannot hold gives an unspecified value.
Tensor to(TensorOptions options = {}, bool non_blocking = false, bool copy = false,
          std::optional<MemoryFormat> memory_format = std::nullopt) const;
Tensor type_as(const Tensor& other) const { return to(other.scalar_type()); }
/// This tensor itself if the bit is clear; otherwise a copy that stores the values as they read.
Tensor resolve_conj() const;
Tensor resolve_neg() const;

/// Writes `src`, broadcast and converted, as if all of it had been read first. Throws where
/// PyTorch detects overlap: into an expanded tensor, or between dense tensors that partly coincide.
const Tensor& copy_(const Tensor& src, bool non_blocking = false) const;
/// Writes one value everywhere. Throws if the number does not fit the dtype.
const Tensor& fill_(const Scalar& value) const;
const Tensor& fill_(const Tensor& value) const;
const Tensor& zero_() const;

/// The only element. Throws if there is not exactly one, or if it does not fit T.
Scalar item() const;
template <class T>
T item() const {
  return item().to<T>();
}
