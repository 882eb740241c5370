// Members of Tensor that make a new tensor from this one's elements, shape or dtype.

/// The elements reversed along each of `dims`, laid out as `clone` would.
Tensor flip(IntArrayRef dims) const;
/// Moves the elements `shifts` along `dims`, round from the end to the start. With no dims, as if
/// flattened.
Tensor roll(IntArrayRef shifts, IntArrayRef dims = {}) const;
/// `k` quarter turns, from the first of `dims` towards the second.
Tensor rot90(int64_t k = 1, IntArrayRef dims = {0, 1}) const;

/// The whole tensor `repeats[d]` times along each dimension. Further repeats add leading ones.
Tensor repeat(IntArrayRef repeats) const;
/// As `repeat`, but leading dimensions may be left out.
Tensor tile(IntArrayRef dims) const;
/// Each slice along `dim` several times in a row; with no dim, each element. A tensor of repeats
/// has one count, or one for each slice. `output_size`, if given, must be their sum.
Tensor repeat_interleave(int64_t repeats, std::optional<int64_t> dim = std::nullopt,
                         std::optional<int64_t> output_size = std::nullopt) const;
Tensor repeat_interleave(const Tensor& repeats, std::optional<int64_t> dim = std::nullopt,
                         std::optional<int64_t> output_size = std::nullopt) const;

/// Each matrix with zeros above (`tril`) or below (`triu`) the diagonal that is `diagonal` above
/// the main one.
Tensor tril(int64_t diagonal = 0) const;
Tensor triu(int64_t diagonal = 0) const;
/// Of a vector, `diag_embed`; of a matrix, a copy of that diagonal.
Tensor diag(int64_t diagonal = 0) const;
/// Zeros in square matrices, of which `diagonal(offset, dim1, dim2)` is this tensor.
Tensor diag_embed(int64_t offset = 0, int64_t dim1 = -2, int64_t dim2 = -1) const;

/// A contiguous copy of `narrow`.
Tensor narrow_copy(int64_t dim, int64_t start, int64_t length) const;

/// A copy in which the view of that name holds `src`, which has the view's shape. As in PyTorch,
/// the whole storage is copied, and strides and offset stay unless this tensor is expanded.
Tensor slice_scatter(const Tensor& src, int64_t dim = 0,
                     std::optional<int64_t> start = std::nullopt,
                     std::optional<int64_t> end = std::nullopt, int64_t step = 1) const;
Tensor select_scatter(const Tensor& src, int64_t dim, int64_t index) const;
Tensor diagonal_scatter(const Tensor& src, int64_t offset = 0, int64_t dim1 = 0,
                        int64_t dim2 = 1) const;
Tensor as_strided_scatter(const Tensor& src, IntArrayRef size, IntArrayRef stride,
                          std::optional<int64_t> storage_offset = std::nullopt) const;

/// The factories of these names, with this tensor's dtype unless `options` name another.
Tensor new_empty(IntArrayRef size, TensorOptions options = {}) const;
Tensor new_empty_strided(IntArrayRef size, IntArrayRef stride, TensorOptions options = {}) const;
Tensor new_zeros(IntArrayRef size, TensorOptions options = {}) const;
Tensor new_ones(IntArrayRef size, TensorOptions options = {}) const;
Tensor new_full(IntArrayRef size, const Scalar& fill_value, TensorOptions options = {}) const;
